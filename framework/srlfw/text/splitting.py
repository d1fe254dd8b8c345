"""Cutting raw text into the sentences, or the clauses, that a model was trained on."""

from collections.abc import Collection, Iterator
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
MAX_QUOTATION = 60  # characters; a longer one is cut into its own sentences

# In folded text, the full-width marks are these too.
_SENTENCE_STOPS = "。!?."
_CLAUSE_STOPS = ",;:…"
STOP_WORDS = frozenset([*_SENTENCE_STOPS, *_CLAUSE_STOPS, *"！？．，；：", "……", "..."])

_TITLE = r"《[^《》\n]{1,40}》"
# German and French close a quotation with marks that open one elsewhere.
_CLOSING = r"""[\p{Pe}\p{Pf}。!?.,;…~\p{So}]|(?<![,;:])["']|["'](?!\S)|(?:[“‘«]| »)(?![^\s,])"""
_ENCLOSED = regex.compile(r'“[^“”]*+”|"[^"]*+"|「[^「」]*+」|『[^『』]*+』|„[^„“"]*+[“"]|\([^()]*+\)')
_INITIALS = regex.compile(r"\p{Lu}|\p{L}{1,2}(?:\.\p{L})+")
_ITEM = regex.compile(r"\d+|\p{Lu}")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_UNSPACED_LETTER = regex.compile(rf"(?=\p{{L}})[{UNSPACED}]")
_LOWER_CASE_NEXT = regex.compile(r" +\p{Ll}")
_NEXT_WORD = regex.compile(r""" +["'(\[]*+(\p{L}++\.?|\d)""")
_CONTENT = regex.compile(r"[\p{L}\p{N}]")


class Splitter:
    """Cuts a text into sentences, or into clauses if that is what a model's corpus has.

    Args:
        conventions: What the model learned of its corpus.
        language: The model's language.
        dictionary: Terms that are never cut.
        abbreviations: More words whose period ends no sentence: those of the model's tokenizer.
    """

    def __init__(
        self,
        conventions: Conventions,
        language: Language,
        dictionary: Dictionary | None,
        abbreviations: Collection[str] = (),
    ) -> None:
        self._clauses = conventions["clauses"]
        stops = _SENTENCE_STOPS + _CLAUSE_STOPS * self._clauses
        self._scanner = regex.compile(
            rf"(?V1)(?P<whole>{WHOLE})|{_TITLE}|(?P<stop>[{stops}]){ATTACHED}(?:(?:{_CLOSING}){ATTACHED})*+"
        )
        self._limit = MAX_CLAUSE_PIECES if self._clauses else MAX_PIECES
        self._abbreviations = {*conventions["abbreviations"], *abbreviations}
        self._starters = {*conventions.get("starters", ()), *language.starters}
        self._goes_on = regex.compile(rf" +\p{{Ll}}|,|{language.after_quotation}")
        self._language = language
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
        enclosed = self._enclosed(line)
        for match in self._scanner.finditer(line):
            if match["whole"]:
                whole = match
            elif match["stop"] and (match.start() not in enclosed or self._ends_clause(match)):
                before = whole[0] if whole and whole.end() == match.start() else ""
                if content and content.start() < match.start():
                    if self._ends(line, match, before, content.start() == match.start() - len(before)):
                        stops.append(match.end())
                        content = _CONTENT.search(line, match.end())
                elif len(stops) > 1:
                    stops[-1] = match.end()
        return stops[1 : None if content else -1]

    def _enclosed(self, line: str) -> set[int]:
        """The places inside short quotations and brackets that their sentence goes on from."""
        places: set[int] = set()
        for match in _ENCLOSED.finditer(line):
            start, end = match.span()
            # With no colon or space before it, a quotation is a phrase: 喊着“加油！”跑过终点.
            is_phrase = start > 0 and _UNSPACED_LETTER.match(line, start - 1) and line[end - 2] != "。"
            if end - start <= MAX_QUOTATION and (is_phrase or self._goes_on.match(line, end)):
                places.update(range(start, end))
        return places

    def _ends_clause(self, stop: regex.Match) -> bool:
        return self._clauses and (stop["stop"] in _CLAUSE_STOPS or stop[0][-1] in ",;")

    def _ends(self, line: str, stop: regex.Match, before: str, is_first: bool) -> bool:
        """Whether a stop, with the marks after it, ends a sentence. `before` is the word that it touches."""
        marks, (start, end) = stop[0], stop.span()
        if marks[-1] in ",;":
            return self._clauses
        if marks == "." and not self._period_ends(before, is_first, _NEXT_WORD.match(line, end)):
            return False
        if stop["stop"] == "." and line[end : end + 1].strip():
            return bool(_UNSPACED.search(line, max(0, start - 1), end + 1))
        if stop["stop"] in _SENTENCE_STOPS and marks[-1] not in _SENTENCE_STOPS:  # "Stop!" he said.
            return not self._goes_on.match(line, end)
        return marks == "." or stop["stop"] not in ".!?" or not _LOWER_CASE_NEXT.match(line, end)

    def _period_ends(self, before: str, is_first: bool, next_word: regex.Match | None) -> bool:
        after = next_word[1] if next_word else ""
        if f"{before}." in self._language.titles or (is_first and _ITEM.fullmatch(before)):
            return False
        if f"{before}." in self._language.ambiguous_abbreviations:
            return not (after[:1].islower() or after.isdecimal())
        return not self._is_abbreviation(before) or after in self._starters

    def _is_abbreviation(self, word: str) -> bool:
        """Initials count. Where `10.` is an ordinal, so is the date `3.10.`."""
        last = word.rpartition(".")[2] if word[:1].isdecimal() else word
        return f"{last}." in self._abbreviations or bool(_INITIALS.fullmatch(word))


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
