"""Support vector machines (section 6.1.2 of the role labeling paper)."""

from srlfw import hookimpl
from srlfw_svm.learner import Svm


@hookimpl
def srlfw_learners() -> list[type]:
    return [Svm]
