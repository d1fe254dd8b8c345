"""PropBank's standoff lines, and the words that their pointers mean."""

import re
from itertools import accumulate
from typing import NamedTuple

from srlfw import Argument, RecordError, Sentence, Tree
from srlfw.sentences import CONTINUATION, REFERENCE

EMPTY_ELEMENT = "-NONE-"
_ARGUMENT = re.compile(r"(\d{1,9}:\d{1,9}(?:[*,;]\d{1,9}:\d{1,9})*+)-(.+)")
_SHAPE = "a line is like: chtb_001.fid 0 2 gold 提供.01 ----- 0:1-ARG0 2:0-rel"


class Standoff(NamedTuple):
    """One proposition. Its numbers start at 0, and empty elements count as terminals."""

    file: str
    sentence: int
    terminal: int
    frameset: str
    arguments: list[tuple[str, str]]  # each pointer with its label

    @staticmethod
    def parse(line: str) -> "Standoff":
        fields = line.split()
        if len(fields) < 7 or not all(re.fullmatch(r"\d{1,9}", number) for number in fields[1:3]):
            raise RecordError(_SHAPE)
        arguments = []
        for field in fields[6:]:
            if not (match := _ARGUMENT.fullmatch(field)):
                raise RecordError(f"cannot read the argument {field[:40]!r}; {_SHAPE}")
            arguments.append((match[1], match[2]))
        return Standoff(fields[0], int(fields[1]), int(fields[2]), fields[4], arguments)


class Terminals:
    """A tree with its empty elements, which pointers count and sentences lack."""

    def __init__(self, full: Sentence) -> None:
        self.tags = full.pos or []
        self._words_before = list(accumulate((tag != EMPTY_ELEMENT for tag in self.tags), initial=0))
        self._above: list[list[Tree]] = [[] for _ in self.tags]  # each terminal's phrases, from the root
        for phrase in full.tree.phrases() if full.tree else ():
            for terminal in range(phrase.start, phrase.end):
                self._above[terminal].append(phrase)

    def word(self, terminal: int) -> int | None:
        is_word = terminal < len(self.tags) and self.tags[terminal] != EMPTY_ELEMENT
        return self._words_before[terminal] if is_word else None

    def pieces(self, pointer: str, role: str) -> list[Argument]:
        """The overt words of an argument. Raise `IndexError` if the tree has no such node.

        Of a trace chain the overt member is kept. Any further one, such as a relative pronoun, is `R-`.
        """
        members = [
            overt
            for member in pointer.split("*")
            if (
                overt := sorted(
                    node for node in map(self._node, set(re.split("[,;]", member))) if node[0] < node[1]
                )
            )
        ]
        members.sort(key=lambda nodes: nodes[0][2].startswith("WH"))
        pieces: dict[tuple[int, int], Argument] = {}
        for place, nodes in enumerate(members):
            own = REFERENCE + role if place else role
            for number, (start, end, _) in enumerate(nodes):
                pieces.setdefault((start, end), Argument(start, end, CONTINUATION + own if number else own))
        return list(pieces.values())

    def _node(self, pointer: str) -> tuple[int, int, str]:
        """`t:h` is the node h levels above terminal t's tag."""
        terminal, height = map(int, pointer.split(":"))
        start, end, label = terminal, terminal + 1, self.tags[terminal]
        if height:
            phrase = self._above[terminal][-height]
            start, end, label = phrase.start, phrase.end, phrase.label
        return self._words_before[start], self._words_before[end], label
