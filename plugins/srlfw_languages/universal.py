"""The tags of Universal Dependencies, in any language."""

from srlfw import Language
from srlfw_languages.chinese import Chinese, fold

# CONJ is version 1's name for CCONJ.
TAGS = "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


class Universal(Language):
    """Any language with Universal Dependencies' tags (NOUN, VERB, ADP, ...)."""

    name = "universal"
    spaced = True
    mark_tag = "PUNCT"

    def has_tag(self, tag: str) -> bool:
        return tag in TAGS.split()

    def is_verb(self, tag: str) -> bool:
        return tag in ("VERB", "AUX")

    def is_ordinary_verb(self, tag: str) -> bool:
        return tag == "VERB"

    def is_noun(self, tag: str) -> bool:
        return tag in ("NOUN", "PROPN", "PRON")

    def coarse_tag(self, tag: str) -> str:
        return tag

    def normalize(self, word: str) -> str:
        """The language may be Chinese. Other scripts are not touched."""
        return fold(word)


class UniversalChinese(Chinese, Universal):
    """Chinese with Universal Dependencies' tags, and no spaces between words. A corpus TOML must name it."""

    name = "zh_universal"
    spaced = False
