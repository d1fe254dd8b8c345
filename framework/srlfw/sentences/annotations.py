"""Chunks, propositions and arguments. Spans count words from 0, and exclude `end`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from srlfw.sentences.roles import marks_predicate

MAX_SENTENCE_WORDS = 1000
PLACEHOLDER = "_"  # stands for a word or a tag that a file does not give


# Chunks and arguments are made by the million: a Struct is built, and written as JSON, in compiled code.
class Chunk(Struct, gc=False, omit_defaults=True):
    """A labeled span of words, from `start` up to but not including `end`."""

    start: int
    end: int
    label: str
    extra: dict[str, Any] | None = None


class Argument(Struct, gc=False, omit_defaults=True):
    """One argument, or one piece of a split argument: later pieces have the role `C-X`."""

    start: int
    end: int
    role: str
    confidence: float | None = None
    extra: dict[str, Any] | None = None


@dataclass(slots=True)
class Proposition:
    """A predicate, which is a word's index, with its sense (`roleset`) and its arguments."""

    predicate: int
    args: list[Argument] | None = None
    lemma: str | None = None
    roleset: str | None = None
    particles: list[int] | None = None  # the other words of a predicate such as "break down"
    extra: dict[str, Any] | None = None

    def take_spans(self, spans: Iterable[Argument]) -> Proposition:
        """Set the arguments from a file's spans, among which the predicate's own may be."""
        self.args = []
        for span in spans:
            if not marks_predicate(span.role):
                self.args.append(span)
            # `check` refuses a span that is out of range, so only its start need be held.
            elif others := set(range(span.start, span.end)[: MAX_SENTENCE_WORDS + 1]) - {self.predicate}:
                self.particles = sorted(others.union(self.particles or ()))
        return self
