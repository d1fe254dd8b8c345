"""The SVM's options, and which solver they choose."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from srlfw import Examples, Ints, Learner, LearnerContext, Scorer, SrlfwError, State
from srlfw.learning import Structure
from srlfw_svm.continuing import MARGIN, NEGLIGIBLE, passes
from srlfw_svm.schedule import Schedule

SEQUENCE_COST = 8  # C for each unit of `c`, so that the same values of `c` suit the perceptron


class Svm(Learner):
    """A support vector machine, linear or with the degree-2 polynomial kernel."""

    name = "svm"
    tunable = ("c", "beam", "epochs")

    kernel: Literal["linear", "poly2"] = Field("poly2", description="`poly2` is (x·y + 1)²")
    loss: Literal["unit", "sequence"] = Field(
        "unit",
        description="A margin around each unit's label, or each sequence: a structured SVM",
    )
    multiclass: Literal["one_vs_all", "pairwise"] = Field(
        "one_vs_all", description="`pairwise` (under `poly2`) has every two labels vote, as in the paper"
    )
    c: float | None = Field(
        None, gt=0, description="The cost of errors: 0.1 if linear, 0.002 under `poly2`, 0.5 for sequences"
    )
    history: int = Field(
        2, ge=0, le=8, description="How many previous labels are features, under `unit` loss"
    )
    beam: int = Field(4, ge=1, le=256, description="How many hypotheses decoding keeps; 1 is greedy")
    epochs: int = Field(6, ge=1, description="Passes over the data under `poly2`, or when training goes on")
    min_count: int = Field(1, ge=1, description="Features seen fewer times are dropped")
    min_weight: float = Field(
        NEGLIGIBLE,
        ge=0,
        description="`linear` drops smaller weights, against a margin of 1, for a smaller model",
    )
    max_table_bits: int = Field(24, ge=10, le=30, description="`poly2` keeps at most 2^this weights")

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.kernel == "linear" and self.multiclass == "pairwise":
            raise SrlfwError('multiclass = "pairwise" needs kernel = "poly2"')
        if self.loss == "sequence" and (self.kernel, self.multiclass) != ("poly2", "one_vs_all"):
            raise SrlfwError('loss = "sequence" needs kernel = "poly2" and multiclass = "one_vs_all"')
        return self

    @property
    def cost(self) -> float:
        return self.c or (0.1 if self.kernel == "linear" else 0.002 if self.loss == "unit" else 0.5)

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        return [{}, {"kernel": "linear"}, {"multiclass": "pairwise"}, {"loss": "sequence"}]

    @property
    def meaning_of_effects(self) -> str:
        if self.multiclass == "pairwise":
            return "an effect is the votes that the label gains on the runner-up by the feature"
        weight = (
            "the feature's weight" if self.kernel == "linear" else "the weight of all pairs with the feature"
        )
        return f"an effect is {weight} for the label, less that for the runner-up"

    def refusal(self, structure: Structure) -> str | None:
        if structure == "segments" and self.loss != "sequence":
            return 'segments need loss = "sequence", or the learner perceptron'
        return None

    def cannot_continue(self) -> str | None:
        if self.multiclass == "pairwise":
            return "a pairwise SVM needs examples of both labels for each of its classifiers"
        return None

    def fit(self, examples: Examples, answers: Ints, context: LearnerContext) -> State:
        history = self.history if examples.structure == "chain" and self.loss == "unit" else 0
        cost = self.cost / MARGIN if context.earlier else self.cost  # or a gross error would only shrink
        epochs = passes(self.epochs, examples, context)
        if self.kernel == "linear":
            from srlfw_svm.linear import continue_linear, fit_linear

            if context.earlier:
                return continue_linear(examples, answers, cost, epochs, context.earlier, context)
            return fit_linear(examples, answers, cost, history, self.min_count, self.min_weight, context)
        from srlfw_svm.polynomial import PairModel

        model = PairModel(
            examples, context.earlier, self.min_count, self.max_table_bits, history, self.multiclass
        )
        if self.loss == "unit":
            return model.fit_units(answers, cost, epochs, context)
        return model.fit_sequences(answers, Schedule(SEQUENCE_COST * cost, epochs, regularized=True), context)

    def load(self, state: State) -> Scorer:
        if self.kernel == "linear":
            from srlfw_svm.linear import LinearScorer

            return LinearScorer(state, self.beam)
        from srlfw_svm.polynomial import PolynomialScorer

        return PolynomialScorer(state, self.multiclass, self.beam)
