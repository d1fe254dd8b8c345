"""The hooks. Each only returns things to register, which recipes find by their `name`."""

from collections.abc import Callable, Iterable
from typing import Any

import pluggy

API_VERSION = 1
"""A plugin may set `SRLFW_API` to the version that it was written for."""

hookspec = pluggy.HookspecMarker("srlfw")
hookimpl = pluggy.HookimplMarker("srlfw")
"""The decorator that marks a plugin's function as one of the hooks."""

HOOKS = {
    "layer": "srlfw_layers",
    "template": "srlfw_templates",
    "learner": "srlfw_learners",
    "strategy": "srlfw_strategies",
    "unit": "srlfw_units",
    "stage": "srlfw_stages",
    "language": "srlfw_languages",
    "format": "srlfw_formats",
    "corpus": "srlfw_corpora",
    "metric": "srlfw_metrics",
    "model": "srlfw_models",
}


@hookspec
def srlfw_layers() -> Iterable[type]:
    """`Layer` classes."""


@hookspec
def srlfw_templates() -> Iterable[Any]:
    """`TemplateGroup` classes, and functions marked with `template` or `unit_template`."""


@hookspec
def srlfw_learners() -> Iterable[type]:
    """`Learner` classes."""


@hookspec
def srlfw_strategies() -> Iterable[type]:
    """`Strategy` classes, and stages that are made of strategies."""


@hookspec
def srlfw_units() -> Iterable[type]:
    """`UnitKind` classes: what a role labeling strategy steps over."""


@hookspec
def srlfw_stages() -> Iterable[type]:
    """`Stage` classes that are no strategy, such as a parser."""


@hookspec
def srlfw_languages() -> Iterable[type]:
    """`Language` classes."""


@hookspec
def srlfw_formats() -> Iterable[type]:
    """`Format` classes."""


@hookspec
def srlfw_corpora() -> Iterable[type]:
    """`CorpusReader` classes."""


@hookspec
def srlfw_metrics() -> Iterable[type]:
    """`Metric` classes."""


@hookspec
def srlfw_models() -> Iterable[type]:
    """`ReadyModel` classes."""


@hookspec
def srlfw_migrations() -> Iterable[Callable[[dict[str, Any], int], None]]:
    """Functions that bring a model's content up to date in place, given its older format version."""
