"""Spelling out the characters that a format keeps for itself, as `-LRB-`, or a space as `-U0020-`."""

import re
from collections.abc import Sequence

from srlfw import Sentence
from srlfw.sentences import PLACEHOLDER

_TREEBANK_NAMES = {"(": "-LRB-", ")": "-RRB-"}
_WHITE_SPACE = " \t\n\r\v\f\x1c\x1d\x1e\x1f\ufeff"


class Escapes:
    """The spelling of some characters, and always of white space."""

    def __init__(self, characters: str = "") -> None:
        characters += _WHITE_SPACE
        names = {c: _TREEBANK_NAMES.get(c, f"-U{ord(c):04X}-") for c in characters}
        self._table = str.maketrans(names)
        self._characters = {name: character for character, name in names.items()}
        self._raw = re.compile(f"[{re.escape(characters)}]")
        self._spelled = re.compile("|".join(self._characters))

    def spell(self, text: str) -> str:
        return text.translate(self._table) or PLACEHOLDER

    def restore(self, text: str) -> str:
        return self._spelled.sub(lambda name: self._characters[name[0]], text) if "-" in text else text

    # One search of a whole column is much faster than one for each cell, and nearly always finds nothing.

    def spell_all(self, texts: Sequence[str]) -> Sequence[str]:
        return list(map(self.spell, texts)) if "" in texts or self._raw.search("".join(texts)) else texts

    def restore_all(self, texts: Sequence[str]) -> list[str]:
        return list(map(self.restore, texts) if self._spelled.search("".join(texts)) else texts)


SPACES = Escapes()


def tags_to_write(sentence: Sentence, escapes: Escapes = SPACES) -> Sequence[str]:
    return escapes.spell_all(sentence.pos or [PLACEHOLDER] * len(sentence.words))


def tags_read(cells: Sequence[str], escapes: Escapes = SPACES) -> list[str] | None:
    """The tags, unless all are placeholders."""
    return None if cells.count(PLACEHOLDER) == len(cells) else escapes.restore_all(cells)
