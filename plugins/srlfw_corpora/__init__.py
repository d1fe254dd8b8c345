"""The corpora that srlfw knows by name."""

from srlfw import hookimpl
from srlfw_corpora.bundled import Sample
from srlfw_corpora.cpb import Cpb
from srlfw_corpora.ewt import Ewt
from srlfw_corpora.nltk_data import Conll2000, Sinica
from srlfw_corpora.open_chinese import ZhOpen


@hookimpl
def srlfw_corpora() -> list[type]:
    return [Sample, ZhOpen, Sinica, Ewt, Conll2000, Cpb]
