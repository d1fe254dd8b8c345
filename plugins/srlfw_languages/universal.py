"""The tags of Universal Dependencies, in any language."""

from collections.abc import Sequence

from srlfw_languages.chinese import Chinese

# CONJ is version 1's name for CCONJ.
TAGS = "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


class Universal(Chinese):  # which it may be
    """Any language with Universal Dependencies' tags (NOUN, VERB, ADP, ...)."""

    name = "universal"
    spaced = True
    scripts = ()
    mark_tag = "PUNCT"

    def has_tag(self, tag: str) -> bool:
        return tag in TAGS.split()

    def is_verb(self, tag: str) -> bool:
        return tag in ("VERB", "AUX")

    def is_ordinary_verb(self, tag: str) -> bool:
        return tag == "VERB"

    def is_noun(self, tag: str) -> bool:
        return tag in ("NOUN", "PROPN", "PRON")

    def has_marker(self, role: str, words: Sequence[str], tags: Sequence[str]) -> bool:
        return tags[0] == "ADP" and self.is_core_role(role)

    def coarse_tag(self, tag: str) -> str:
        return tag


class UniversalChinese(Universal):
    """Chinese with Universal Dependencies' tags, and no spaces between words. A corpus TOML must name it."""

    name = "zh_universal"
    spaced = False
