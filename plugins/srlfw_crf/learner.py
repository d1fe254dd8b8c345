"""The CRF learner. Only training needs CRFsuite."""

from srlfw import Examples, Ints, Learner, LearnerContext, Scorer, Scores, State
from srlfw_crf.options import CrfOptions


class Crf(CrfOptions, Learner):
    """A linear-chain conditional random field; over independent units, logistic regression."""

    name = "crf"

    @property
    def meaning_of_effects(self) -> str:
        return "an effect is the feature's weight for the label, less that for the runner-up"

    def fit(self, examples: Examples, answers: Ints, context: LearnerContext) -> State:
        from srlfw_crf.crfsuite import fit

        return fit(self, examples, answers, context)

    def load(self, state: State) -> Scorer:
        from srlfw.kernels import LinearWeights

        weights = LinearWeights(state["weights"])
        return lambda examples: Scores(weights.scores(examples.features), state["transitions"])
