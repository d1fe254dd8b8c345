"""The corpora that srlfw knows by name."""

from srlfw import Files, hookimpl
from srlfw_corpora.bundled import Sample
from srlfw_corpora.sinica import Sinica


@hookimpl
def srlfw_corpora() -> list[type]:
    return [Sample, Sinica, Files]
