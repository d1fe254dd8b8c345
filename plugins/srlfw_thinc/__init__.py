"""A neural sequence learner, built on thinc."""

from srlfw import hookimpl
from srlfw_thinc.learner import Thinc


@hookimpl
def srlfw_learners() -> list[type]:
    return [Thinc]
