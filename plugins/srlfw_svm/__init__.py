"""Support vector machines (section 6.1.2 of the role labeling paper), and the perceptron."""

from collections.abc import Callable

from srlfw import hookimpl
from srlfw_svm.migration import name_perceptrons
from srlfw_svm.perceptron import Perceptron
from srlfw_svm.svm import Svm


@hookimpl
def srlfw_learners() -> list[type]:
    return [Svm, Perceptron]


@hookimpl
def srlfw_migrations() -> list[Callable[..., None]]:
    return [name_perceptrons]
