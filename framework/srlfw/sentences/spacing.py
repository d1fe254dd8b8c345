"""Joining words into running text, and finding them in it."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

Offsets: TypeAlias = list[tuple[int, int]]

UNSPACED = (
    "\u0e00-\u109f\u1780-\u17ff\u2e80-\u312f\u3190-\ua4cf\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
)
"""The characters of scripts that put no space between words: Chinese, Japanese, Thai and their neighbors."""

_UNSPACED = re.compile(f"[{UNSPACED}]")
_LATIN = re.compile("[A-Za-z]")
_NEEDLESS_GAP = re.compile("(?<![A-Za-z])\n|\n(?![A-Za-z])")


def running_text(words: Sequence[str]) -> str:
    """The words as someone would type them, so that Chinese shows no trace of its segmentation."""
    text = "\n".join(words)
    return (_NEEDLESS_GAP.sub("", text) if _UNSPACED.search(text) else text).replace("\n", " ")


def squeezed(text: str) -> str:
    """The text without its white space."""
    return "".join(text.split())


def offsets_in(text: str, words: Sequence[str]) -> Offsets:
    """Where each word starts and ends in a text that spells the words, whatever its white space."""
    places = [place for place, character in enumerate(text) if not character.isspace()] + [len(text)]
    offsets, start = [], 0
    for length in map(len, map(squeezed, words)):
        offsets.append((places[start], places[start + length - 1] + 1 if length else places[start]))
        start += length
    return offsets


def joiner(words: Sequence[str]) -> Callable[[Sequence[str]], str]:
    """A function that joins any part of these words into running text. Most need only a plain join."""
    text = "".join(words)
    if text.isascii() or not _UNSPACED.search(text):
        return " ".join
    return running_text if _LATIN.search(text) else "".join
