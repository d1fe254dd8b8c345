"""What all Chinese tag sets share: one spelling for both scripts and both widths."""

import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, ClassVar, Self

from pydantic import Field

from srlfw import Language

# Taiwan writes these where the mainland writes the others, though neither is a simplification.
_VARIANTS = str.maketrans("著妳牠", "着你它")
_HAN = range(0x2E80, 0xD800), range(0xF900, 0xFB00), range(0x20000, 0x33480)

AGENTS = frozenset(["ARG0", "agent", "causer", "experiencer"])
AGENT_MARKERS = frozenset(["被", "由", "让", "叫", "给", "遭", "受", "为"])
MODIFIER_MARKERS = frozenset("对与和跟同在")  # these also open phrases that modify a noun
OTHER_MARKERS = MODIFIER_MARKERS.union("把将给向为从自至到于往")

_AFTER_QUOTATION = (
    # Words that start no sentence: “走吧！”就出了门, “加油！”的喊声.
    "[的之]|等(?![一到等了我你他她])|就(?![这在是算连])|便(?![宜利])|(?:[以然]?后|时)[,就便才]|地(?![上下面方铁震区球图点板])"
    "|[这那]句|[一二两三四五几]个字"
    # Who spoke: “走吧！”她小声说。
    r"|\p{Han}{1,12}?(?:(?<![小学传])说|[问喊答嚷叫]|(?<![知味街报难频轨通])道)着?(?:。|$|,(?![“「\"]))"
)


@cache
def _jieba() -> Any:
    from rjieba import Jieba

    return Jieba()


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def _simplify(text: str) -> str:
    return str(_converter().convert(text)).translate(_VARIANTS)


@cache
def _all_pairs() -> str:
    characters = [chr(code) for block in _HAN for code in block]
    pairs = zip(characters, _simplify("\n".join(characters)).split("\n"), strict=True)
    return "".join(old + new for old, new in pairs if old != new and unicodedata.is_normalized("NFKC", old))


class _Installed(dict[int, str]):
    """A table for `str.translate`, which asks the installed OpenCC about each character once."""

    def __missing__(self, code: int) -> str:
        self[code] = _simplify(chr(code)) if any(code in block for block in _HAN) else chr(code)
        return self[code]


class Chinese(Language):
    """Folds traditional characters to simplified ones, each alone, and leaves other scripts as they are."""

    scripts: ClassVar[tuple[str, ...]] = ("Chinese",)
    after_quotation = _AFTER_QUOTATION

    simplified: str | None = Field(
        None, description="Each traditional character, then its simplified one. Training takes OpenCC's"
    )

    def pinned(self) -> Self:
        return self if self.simplified is not None else type(self)(simplified=_all_pairs())

    @cached_property
    def _table(self) -> dict[int, Any]:
        pairs = self.simplified
        return _Installed() if pairs is None else str.maketrans(pairs[::2], pairs[1::2])

    def has_marker(self, role: str, words: Sequence[str], tags: Sequence[str]) -> bool:
        """Not where the word opens a clause or a modifier, as in 把书还他, 被盗的车 and 对经济的影响."""
        marker, rest = self.normalize(words[0]), words[1:]
        markers = AGENT_MARKERS if role in AGENTS else OTHER_MARKERS
        if not self.is_core_role(role) or marker not in markers or self.is_noun(tags[0]):
            return False
        # In 向受灾的县, the verb's clause starts after the marker, which so belongs to the noun.
        if verbs := [place for place, tag in enumerate(tags[1:]) if self.is_verb(tag)]:
            return verbs[0] == 0 and "的" in rest and verbs[-1] < rest.index("的")
        return "的" not in rest or marker not in MODIFIER_MARKERS

    def is_word(self, word: str) -> bool:
        """By rjieba's dictionary. One character is no evidence, since nearly each can be a word."""
        return len(word) > 1 and word.isalpha() and not word.isascii() and _jieba().cut(word, False) == [word]

    def normalize(self, word: str) -> str:
        return unicodedata.normalize("NFKC", word).translate(self._table)
