"""What all Chinese tag sets share: one spelling for both scripts and both widths."""

import unicodedata
from functools import cache, cached_property
from typing import Any, Self

from pydantic import Field

from srlfw import Language

# Taiwan writes these where the mainland writes the others, though neither is a simplification.
_VARIANTS = str.maketrans("著妳牠", "着你它")
_HAN = range(0x2E80, 0xD800), range(0xF900, 0xFB00), range(0x20000, 0x33480)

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

    def is_word(self, word: str) -> bool:
        """By rjieba's dictionary. One character is no evidence, since nearly each can be a word."""
        return len(word) > 1 and word.isalpha() and not word.isascii() and _jieba().cut(word, False) == [word]

    def normalize(self, word: str) -> str:
        return unicodedata.normalize("NFKC", word).translate(self._table)
