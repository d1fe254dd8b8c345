"""The standard metrics."""

from srlfw import hookimpl
from srlfw_metrics import arguments, trees, words


@hookimpl
def srlfw_metrics() -> list[type]:
    return [*arguments.METRICS, *trees.METRICS, *words.METRICS]
