"""The perceptron's options. It shares its weights and its updates with the structured SVM."""

from typing import Literal

from pydantic import Field

from srlfw import Examples, Ints, Learner, LearnerContext, Scorer, State
from srlfw_svm.continuing import passes
from srlfw_svm.schedule import Schedule


class Perceptron(Learner):
    """An averaged perceptron over pairs of features, with a margin around each whole sequence."""

    name = "perceptron"
    structures = frozenset({"independent", "chain", "segments"})
    tunable = ("c", "epochs")

    c: float = Field(0.5, gt=0, description="What one update adds to a typical score, against a margin of 1")
    epochs: int = Field(6, ge=1, description="Passes over the data")
    min_count: int = Field(1, ge=1, description="Features seen fewer times are dropped")
    max_table_bits: int = Field(24, ge=10, le=30, description="It keeps at most 2^this weights")
    weight_bits: Literal[8, 16] = Field(16, description="The size of a stored weight; 8 halves the model")

    @property
    def meaning_of_effects(self) -> str:
        return "an effect is the weight of the feature's pairs for the label, less that for the runner-up"

    def cannot_continue(self) -> None:
        return None

    def fit(self, examples: Examples, answers: Ints, context: LearnerContext) -> State:
        from srlfw_svm.polynomial import PairModel

        model = PairModel(
            examples, context.earlier, self.min_count, self.max_table_bits, weight_bits=self.weight_bits
        )
        schedule = Schedule(self.c, passes(self.epochs, examples, context), regularized=False)
        return model.fit_sequences(answers, schedule, context)

    def load(self, state: State) -> Scorer:
        from srlfw_svm.polynomial import PolynomialScorer

        return PolynomialScorer(state)
