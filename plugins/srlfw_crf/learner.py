"""The CRF's options, and its scorer. Only training needs CRFsuite."""

from typing import Literal, Self

from pydantic import Field, model_validator

from srlfw import Examples, Ints, Learner, LearnerContext, Scorer, Scores, SrlfwError, State


class Crf(Learner):
    """A linear-chain conditional random field; over independent units, logistic regression."""

    name = "crf"

    algorithm: Literal["lbfgs", "l2sgd", "ap", "pa", "arow"] = Field(
        "lbfgs", description="L-BFGS, SGD, averaged perceptron, passive-aggressive, or AROW"
    )
    c1: float | None = Field(None, ge=0, description="The L1 penalty, for `lbfgs`: 0 unless given")
    c2: float | None = Field(
        None, ge=0, description="The L2 penalty, for `lbfgs` and `l2sgd`: 0.3 unless given"
    )
    epochs: int | None = Field(
        None, ge=1, description="The most passes over the data: 100 for `lbfgs`, else 10"
    )
    min_count: int = Field(1, ge=1, description="Features seen fewer times are dropped")

    @model_validator(mode="after")
    def _check_penalties(self) -> Self:
        for penalty, algorithms in ("c1", ("lbfgs",)), ("c2", ("lbfgs", "l2sgd")):
            if getattr(self, penalty) is not None and self.algorithm not in algorithms:
                raise SrlfwError(
                    f"{penalty} is a penalty of {' and '.join(algorithms)}, not of {self.algorithm}"
                )
        if self.algorithm == "l2sgd" and self.c2 == 0:
            raise SrlfwError("l2sgd takes its step size from c2, which must be above 0")
        return self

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
