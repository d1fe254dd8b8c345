"""A user's terms, which stay whole whatever the model would make of them."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from srlfw.files import PathLike, read_lines
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import UNSPACED
from srlfw.text.characters import Folding, pieces_of
from srlfw.text.language import Language

_FREQUENCY_AND_TAG = re.compile(r"(.+?)(?:\s+(\d+))?(?:\s+([A-Za-z]\w{0,7}))?", re.ASCII)
_JIEBA_TAG = re.compile("n[rstwxz]?|nrt|nrfg|[av][dn]?|eng|[bdijlmstxz]")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def read_terms(terms: PathLike | Iterable[str]) -> list[str]:
    """The terms of a file, which has one on each line, or the terms themselves."""
    if not isinstance(terms, str | os.PathLike):
        return list(terms)
    lines = (" ".join(line.strip().partition("\t")[0].split()) for line in read_lines(terms))
    return [term for line in lines if line for term in _readings(line)]


def _readings(line: str) -> list[str]:
    """A jieba dictionary has a frequency, a tag or both after a term. But `小米 14` may be all term."""
    term, frequency, tag = _FREQUENCY_AND_TAG.fullmatch(line).groups()  # type: ignore[union-attr]
    is_jiebas = tag and _JIEBA_TAG.fullmatch(tag)
    if frequency and is_jiebas:
        return [term]
    return [term, line] if frequency or is_jiebas or (tag and _UNSPACED.search(term)) else [line]


class Dictionary:
    """Terms match in any script, width and letter case, but not inside a number or a run of letters."""

    def __init__(self, terms: Iterable[str], language: Language) -> None:
        self._fold = Folding(lambda character: language.normalize(character).lower())
        self._language = language
        self._terms = {self._fold(" ".join(term.split())) for term in terms} - {""}
        lengths = defaultdict(set)
        for term in self._terms:
            lengths[term[0]].add(len(term))
        self._lengths = {first: sorted(own, reverse=True) for first, own in lengths.items()}

    def find(
        self, text: str, allows: Callable[[int, int], bool] = lambda start, end: True
    ) -> Iterator[tuple[int, int]]:
        """From left to right, the longest term that starts at each place, of those that `allows` allows."""
        folded, reached = self._fold(text), 0
        edges = dict.fromkeys(accumulate(map(len, pieces_of(folded)), initial=0))
        for start in edges:
            for length in self._lengths.get(folded[start : start + 1], ()) if start >= reached else ():
                end = start + length
                if end in edges and folded[start:end] in self._terms and allows(start, end):
                    yield start, (reached := end)
                    break

    def masked(self, folded: str) -> str:
        """The text with each term as a character under accents, which is one piece of the same length."""
        parts, reached = list[str](), 0
        for start, end in self.find(folded):
            parts += folded[reached:start], "字".ljust(end - start, "\N{COMBINING ACUTE ACCENT}")
            reached = end
        return "".join(parts) + folded[reached:]

    def impose(self, sentence: Sentence) -> None:
        """Make each term a word, unless that breaks a word of the language and strands a part of it.

        So 中国 is not forced on 其中/国有. What a term leaves of another word is a word too.
        """
        if sentence.offsets is None:
            return
        words = _Words(self._fold(sentence.text or ""), sentence.offsets, self._language.is_word)
        if not (terms := list(self.find(sentence.text or "", words.allow))):
            return
        text = f" {sentence.text} "  # so the character before a place is at it, and the one after is next
        inside = {place for start, end in terms for place in range(start + 1, end)}
        cuts = {cut for span in (*sentence.offsets, *terms) for cut in span} - inside
        starts = sorted(cut for cut in cuts if not text[cut + 1].isspace())
        ends = sorted(cut for cut in cuts if not text[cut].isspace())
        sentence.take_offsets(list(zip(starts, ends, strict=True)))


@dataclass(frozen=True)
class _Words:
    """The words that a model found in a text."""

    text: str
    offsets: list[tuple[int, int]]
    is_word: Callable[[str], bool]

    def allow(self, start: int, end: int) -> bool:
        return self._may_cut(start, -1) and self._may_cut(end, 1)

    def _may_cut(self, place: int, side: int) -> bool:
        """A real word may be cut if the part on that side is a word, alone or with its neighbor."""
        number = bisect_left(self.offsets, (place,)) - 1
        start, end = self.offsets[number]
        if not (start < place < end and self.is_word(self.text[start:end])):
            return True
        neighbor = self.offsets[min(max(number + side, 0), len(self.offsets) - 1)]
        edges = (start, neighbor[0]) if side < 0 else (end, neighbor[1])
        return any(self.is_word(self.text[min(place, edge) : max(place, edge)]) for edge in edges)
