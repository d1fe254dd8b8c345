"""What the core itself registers. It is loaded as any other plugin is."""

from srlfw.pipeline.saved import Saved
from srlfw.plugins.hookspecs import hookimpl
from srlfw.reading.user_corpus import Files
from srlfw.sentences.layers import BUILT_IN


@hookimpl
def srlfw_layers() -> list[type]:
    return list(BUILT_IN.values())


@hookimpl
def srlfw_stages() -> list[type]:
    return [Saved]


@hookimpl
def srlfw_corpora() -> list[type]:
    return [Files]
