"""What all Chinese tag sets share: one spelling for both scripts and both widths."""

import unicodedata
from functools import cache, cached_property
from typing import Any, Self

from pydantic import Field

from srlfw import Language

# Taiwan writes these where the mainland writes the others, though neither is a simplification.
_VARIANTS = str.maketrans("著妳牠", "着你它")
_HAN = range(0x2E80, 0xD800), range(0xF900, 0xFB00), range(0x20000, 0x33480)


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

    simplified: str | None = Field(
        None, description="Each traditional character, then its simplified one. Training takes OpenCC's"
    )

    def pinned(self) -> Self:
        return self if self.simplified is not None else type(self)(simplified=_all_pairs())

    @cached_property
    def _table(self) -> dict[int, Any]:
        pairs = self.simplified
        return _Installed() if pairs is None else str.maketrans(pairs[::2], pairs[1::2])

    def normalize(self, word: str) -> str:
        return unicodedata.normalize("NFKC", word).translate(self._table)
