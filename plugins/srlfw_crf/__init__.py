"""A linear-chain conditional random field, trained by CRFsuite."""

from srlfw import hookimpl
from srlfw_crf.learner import Crf


@hookimpl
def srlfw_learners() -> list[type]:
    return [Crf]
