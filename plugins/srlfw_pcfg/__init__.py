"""A PCFG parser with latent annotations, and head recognition over its trees or another parser's."""

from srlfw import hookimpl
from srlfw_pcfg.flat import FlatTrees
from srlfw_pcfg.head_templates import TEMPLATES
from srlfw_pcfg.heads import HeadRecognition
from srlfw_pcfg.stage import Pcfg


@hookimpl
def srlfw_stages() -> list[type]:
    return [Pcfg, FlatTrees]


@hookimpl
def srlfw_strategies() -> list[type]:
    return [HeadRecognition]


@hookimpl
def srlfw_templates() -> list[object]:
    return [*TEMPLATES]
