"""Chunks, propositions and arguments. Spans count words from 0, and exclude `end`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from srlfw.sentences.roles import marks_predicate

MAX_SENTENCE_WORDS = 1000
"""The most words that a sentence may have."""
PLACEHOLDER = "_"
"""What stands for a word or a tag that a file does not give."""


# Chunks and arguments are made by the million: a Struct is built, and written as JSON, in compiled code.
class Chunk(Struct, gc=False, omit_defaults=True):
    """A labeled span of words.

    Attributes:
        start: Its first word, counted from 0.
        end: The word after its last.
        label: Its type, such as `NP`.
        extra: Other keys of its JSON record, which pass through.
    """

    start: int
    end: int
    label: str
    extra: dict[str, Any] | None = None


class Argument(Struct, gc=False, omit_defaults=True):
    """An argument of a predicate, or one piece of a split argument.

    Attributes:
        start: Its first word, counted from 0.
        end: The word after its last.
        role: Its role. The later pieces of an argument X have the role `C-X`.
        confidence: The probability that it is right, if a model predicted it.
        extra: Other keys of its JSON record, which pass through.
    """

    start: int
    end: int
    role: str
    confidence: float | None = None
    extra: dict[str, Any] | None = None


@dataclass(slots=True)
class Proposition:
    """A predicate with its sense and its arguments.

    Attributes:
        predicate: The number of the predicate's word, counted from 0.
        args: Its arguments, or None if they are unknown.
        lemma: The predicate's dictionary form.
        roleset: Its sense, such as `give_up.07`.
        particles: The other words of a predicate such as "break down".
        extra: Other keys of its JSON record, which pass through.
    """

    predicate: int
    args: list[Argument] | None = None
    lemma: str | None = None
    roleset: str | None = None
    particles: list[int] | None = None
    extra: dict[str, Any] | None = None

    def take_spans(self, spans: Iterable[Argument]) -> Proposition:
        """Set the arguments from `spans`, among which the predicate's own may be, and return itself."""
        self.args = []
        for span in spans:
            if not marks_predicate(span.role):
                self.args.append(span)
            # `check` refuses a span that is out of range, so only its start need be held.
            elif others := set(range(span.start, span.end)[: MAX_SENTENCE_WORDS + 1]) - {self.predicate}:
                self.particles = sorted(others.union(self.particles or ()))
        return self
