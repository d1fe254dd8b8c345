"""The standard metrics."""

from srlfw import hookimpl
from srlfw_metrics import arguments, trees, words
from srlfw_metrics.semantic import Semantic


@hookimpl
def srlfw_metrics() -> list[type]:
    return [*arguments.METRICS, Semantic, *trees.METRICS, *words.METRICS]
