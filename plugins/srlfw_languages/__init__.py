"""The rules of each treebank's tag set: verbs, heads and chunks."""

from srlfw import hookimpl
from srlfw_languages.chinese import Chinese
from srlfw_languages.chinese_treebank import ChineseTreebank
from srlfw_languages.english import English
from srlfw_languages.sinica import Sinica
from srlfw_languages.tsinghua import Tsinghua
from srlfw_languages.universal import Universal, UniversalChinese


class Generic(Chinese):  # which it may be; other scripts are not folded
    """Any other tag set: V... is a verb, N... a noun, and a phrase's last child its head."""

    name = "generic"


@hookimpl
def srlfw_languages() -> list[type]:
    return [ChineseTreebank, Sinica, Tsinghua, English, Universal, UniversalChinese, Generic]
