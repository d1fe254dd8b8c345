"""The Chinese PropBank's lines, which only point into a treebank."""

import re
from collections.abc import Sequence

from srlfw import Format, RecordError, Sentence
from srlfw.reading import most

_LINE = re.compile(r"\S+\s+\d+\s+\d+\s+\S+\s+\S+\s+\S+\s+\d+:\d+\S*-[A-Za-z]")


class Cpb(Format):
    """Standoff propositions, which the corpus reader `cpb` reads together with their trees."""

    name = "cpb"

    def recognizes(self, lines: Sequence[str]) -> bool:
        return most(_LINE.match, lines)

    def parse(self, text: str) -> Sentence:
        raise RecordError(
            "these propositions point into a treebank, so they cannot be read alone. Give a corpus TOML "
            'with format = "cpb", trees = "FOLDER", propositions = "FILE" and frames = "FOLDER"'
        )
