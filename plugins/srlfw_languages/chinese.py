"""What all Chinese tag sets share."""

import unicodedata
from functools import cache, lru_cache

from opencc import OpenCC

from srlfw import Language

# Taiwan writes these where the mainland writes the others, though neither is a simplification.
_VARIANTS = str.maketrans("著妳牠", "着你它")


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")


@lru_cache(maxsize=1 << 15)
def _simplify(character: str) -> str:
    if character < "\u2e80" or not character.isalpha():  # OpenCC refuses half a surrogate pair
        return character
    return str(_converter().convert(character)).translate(_VARIANTS)


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """One spelling for both scripts and both widths. Each character folds alone, whatever its word."""
    return "".join(map(_simplify, unicodedata.normalize("NFKC", word)))


class Chinese(Language):
    def normalize(self, word: str) -> str:
        return fold(word)
