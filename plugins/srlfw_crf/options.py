"""The CRF's options."""

from typing import Literal, Self

from pydantic import Field, model_validator

from srlfw import SrlfwError
from srlfw.plugins import Options


class CrfOptions(Options):
    """How CRFsuite is to train."""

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
