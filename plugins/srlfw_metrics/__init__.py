"""The standard metrics."""

from srlfw import hookimpl
from srlfw_metrics import arguments, words


@hookimpl
def srlfw_metrics() -> list[type]:
    return [*arguments.METRICS, *words.METRICS]
