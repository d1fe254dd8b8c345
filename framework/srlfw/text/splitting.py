"""Cutting raw text into the sentences, or the clauses, that a model was trained on."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import regex

from srlfw.sentences.annotations import MAX_SENTENCE_WORDS
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import UNSPACED
from srlfw.text.characters import ATTACHED, WHOLE, Folding, pieces_of
from srlfw.text.conventions import Conventions
from srlfw.text.dictionary import Dictionary
from srlfw.text.language import Language

# Roles cost the square of a sentence's length, so one that goes on and on is cut.
MAX_PIECES = 250
MAX_CLAUSE_PIECES = 100
MAX_CHARACTERS = MAX_SENTENCE_WORDS

# In folded text, the full-width marks are these too.
_SENTENCE_STOPS = "。!?."
_CLAUSE_STOPS = ",;:…"
STOP_WORDS = frozenset([*_SENTENCE_STOPS, *_CLAUSE_STOPS, *"！？．，；：", "……", "..."])

_TITLE = r"《[^《》\n]{1,40}》"
_CLOSING = r"""[\p{Pe}\p{Pf}。!?.,;…~\p{So}]|(?<![,;:])["']|["'](?!\S)"""
_INITIALS = regex.compile(r"\p{Lu}|\p{L}{1,2}(?:\.\p{L})+")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_LOWER_CASE_NEXT = regex.compile(r" +\p{Ll}")
_CONTENT = regex.compile(r"[\p{L}\p{N}]")


class Splitter:
    def __init__(self, conventions: Conventions, language: Language, dictionary: Dictionary | None) -> None:
        stops = _SENTENCE_STOPS + _CLAUSE_STOPS * conventions["clauses"]
        self._scanner = regex.compile(
            rf"(?V1)(?P<whole>{WHOLE})|{_TITLE}|(?P<stop>[{stops}]){ATTACHED}(?:(?:{_CLOSING}){ATTACHED})*+"
        )
        self._limit = MAX_CLAUSE_PIECES if conventions["clauses"] else MAX_PIECES
        self._abbreviations = set(conventions["abbreviations"])
        self._fold = Folding.of(language)
        self._dictionary = dictionary

    def __call__(self, raw: Sentence) -> Iterator[Sentence]:
        """Each part has all else of the record, and its place in it. Only white space is left out."""
        text = raw.text or ""
        folded, base = self._fold(text), raw.input_start or 0
        if self._dictionary:
            folded = self._dictionary.masked(folded)
        line_start = 0
        for line in folded.split("\n"):
            for start, end in pairwise([0, *self._cuts(line)]):
                start, end = end - len(line[start:end].lstrip()), start + len(line[start:end].rstrip())
                if start < end:
                    own = text[line_start + start : line_start + end]
                    part = replace(raw, words=[], text=own, input_start=base + line_start + start)
                    if len(own) > MAX_CHARACTERS:  # one endless piece, which no tokenizer need try
                        part.take_offsets([(0, len(own))])
                    yield part
            line_start += len(line) + 1

    def _cuts(self, line: str) -> Iterator[int]:
        for start, end in pairwise([0, *self._stops(line), len(line)]):
            if end - start > self._limit:
                yield from _forced_cuts(line[start:end], start, self._limit)
            yield end

    def _stops(self, line: str) -> list[int]:
        """Marks that are left over between two stops, or after the last, stay with the words before them."""
        stops, whole = [0], None
        content = _CONTENT.search(line)  # the first of the sentence that is being read
        for match in self._scanner.finditer(line):
            if match["whole"]:
                whole = match
            elif match["stop"]:
                before = whole[0] if whole and whole.end() == match.start() else ""
                if content and content.start() < match.start():
                    is_item = before.isdecimal() and content.start() == match.start() - len(before)
                    if self._ends(line, match, before, is_item):
                        stops.append(match.end())
                        content = _CONTENT.search(line, match.end())
                elif len(stops) > 1:
                    stops[-1] = match.end()
        return stops[1 : None if content else -1]

    def _ends(self, line: str, stop: regex.Match, before: str, is_item: bool) -> bool:
        start, end = stop.span()
        if stop[0] == "." and (is_item or f"{before}." in self._abbreviations or _INITIALS.fullmatch(before)):
            return False
        if stop["stop"] == "." and line[end : end + 1].strip():
            return bool(_UNSPACED.search(line, max(0, start - 1), end + 1))
        # "Stop!" he said.
        return stop[0] == "." or stop["stop"] not in ".!?" or not _LOWER_CASE_NEXT.match(line, end)


def _forced_cuts(text: str, base: int, limit: int) -> Iterator[int]:
    """Where a limit is reached: after the last comma, or else space, of the later half, or else there."""
    start, held = base, list[tuple[int, int]]()  # after each piece, how good a cut is, and where
    for piece in pieces_of(text):
        if piece.isspace():
            base += len(piece)
            if held:
                held[-1] = max(held[-1][0], 1), base
            continue
        while held and (len(held) == limit or base + len(piece) - start > MAX_CHARACTERS):
            start = max(held[len(held) // 2 :])[1]
            held = [cut for cut in held if cut[1] > start]
            yield start
        base += len(piece)
        held.append((2 * (piece in _CLAUSE_STOPS), base))
