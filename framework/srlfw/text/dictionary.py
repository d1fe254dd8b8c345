"""A user's terms, which stay whole whatever the model would make of them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from srlfw.files import PathLike, read_lines
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import UNSPACED
from srlfw.text.characters import Folding, pieces_of
from srlfw.text.language import Language

# What jieba's dictionaries have after a term: its frequency, its tag, or both.
_JIEBA_ENTRY = re.compile(rf"(?=\S*[{UNSPACED}])(\S+)\s+(?:\d+|[a-z]{{1,4}}|\d+\s+[a-z]+)")


def read_terms(terms: PathLike | Iterable[str]) -> list[str]:
    """The terms of a file, which has one on each line, or the terms themselves."""
    if not isinstance(terms, str | os.PathLike):
        return list(terms)
    lines = [line.strip().partition("\t")[0] for line in read_lines(terms)]
    return [entry[1] if (entry := _JIEBA_ENTRY.fullmatch(line)) else line for line in lines]


class Dictionary:
    """Terms match in any script, width and letter case, but not inside a number or a run of letters."""

    def __init__(self, terms: Iterable[str], language: Language) -> None:
        self._fold = Folding(lambda character: language.normalize(character).lower())
        self._terms = {self._fold(" ".join(term.split())) for term in terms} - {""}
        lengths = defaultdict(set)
        for term in self._terms:
            lengths[term[0]].add(len(term))
        self._lengths = {first: sorted(own, reverse=True) for first, own in lengths.items()}

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """From left to right, the longest term that starts at each place."""
        folded, reached = self._fold(text), 0
        edges = dict.fromkeys(accumulate(map(len, pieces_of(folded)), initial=0))
        for start in edges:
            for length in self._lengths.get(folded[start : start + 1], ()) if start >= reached else ():
                if start + length in edges and folded[start : start + length] in self._terms:
                    yield start, (reached := start + length)
                    break

    def masked(self, folded: str) -> str:
        """The text with each term as a character under accents, which is one piece of the same length."""
        parts, reached = list[str](), 0
        for start, end in self.find(folded):
            parts += folded[reached:start], "字".ljust(end - start, "\N{COMBINING ACUTE ACCENT}")
            reached = end
        return "".join(parts) + folded[reached:]

    def impose(self, sentence: Sentence) -> None:
        """Make each term a word. What it leaves of another word is a word too."""
        terms = list(self.find(sentence.text or ""))
        if not terms or sentence.offsets is None:
            return
        text = f" {sentence.text} "  # so the character before a place is at it, and the one after is next
        inside = {place for start, end in terms for place in range(start + 1, end)}
        cuts = {cut for span in (*sentence.offsets, *terms) for cut in span} - inside
        starts = sorted(cut for cut in cuts if not text[cut + 1].isspace())
        ends = sorted(cut for cut in cuts if not text[cut].isspace())
        sentence.take_offsets(list(zip(starts, ends, strict=True)))
