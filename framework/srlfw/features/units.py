"""Units: the things that a strategy has labeled, laid out as sequences over a batch."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from srlfw.arrays import Ints, ranges, rows_of
from srlfw.features.batch import Batch, Cached
from srlfw.features.columns import Bag, Column
from srlfw.plugins.component import Component
from srlfw.sentences.sentence import Sentence

Values = TypeVar("Values", Column, Bag, Column | Bag)


class Unit(NamedTuple):
    """One unit, as a plain Python template sees it. Its numbers count the sentence's words."""

    sentence: Sentence
    start: int
    end: int
    predicate: int | None

    @property
    def words(self) -> list[str]:
        return self.sentence.words[self.start : self.end]

    @property
    def tags(self) -> list[str]:
        return (self.sentence.pos or [])[self.start : self.end]


@dataclass
class Units(Cached):
    """Spans of a batch's words. Sequence s is the units from `offsets[s]` up to `offsets[s + 1]`."""

    batch: Batch
    offsets: Ints
    start: Ints
    end: Ints
    predicates: Ints | None = None  # each sequence's predicate, if it has one

    @staticmethod
    def of_words(batch: Batch) -> Units:
        """Each sentence as a sequence of its words."""
        words = np.arange(len(batch))
        return Units(batch, batch.offsets, words, words + 1)

    @staticmethod
    def around_predicates(batch: Batch) -> Units:
        """For each predicate, its sentence as a sequence of words."""
        sentences = batch.sentence_of_word[batch.predicates]
        offsets, words = ranges(batch.offsets[sentences], batch.offsets[sentences + 1])
        return Units(batch, offsets, words, words + 1, batch.predicates)

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def sequence(self) -> Ints:
        return rows_of(self.offsets)

    @cached_property
    def sentence(self) -> Ints:
        return self.batch.sentence_of_word[self.start]

    @cached_property
    def sentence_start(self) -> Ints:
        return self.batch.offsets[self.sentence]

    @cached_property
    def sentence_end(self) -> Ints:
        return self.batch.offsets[self.sentence + 1]

    @cached_property
    def last(self) -> Ints:
        return self.end - 1

    @cached_property
    def predicate(self) -> Ints:
        """The word that is each unit's predicate."""
        assert self.predicates is not None, "a template that reads this must need 'predicate'"
        return self.predicates[self.sequence]

    def at(self, column: Column, words: Ints) -> Column:
        """A column of the batch's words, read at one word for each unit: nothing outside its sentence."""
        return column[words].where((words >= self.sentence_start) & (words < self.sentence_end))

    def word(self, words: Ints) -> Column:
        return self.at(self.batch.words, words)

    def tag(self, words: Ints) -> Column:
        return self.at(self.batch.tags, words)

    def shift(self, values: Values, by: int) -> Values:
        """For each unit, the value of the unit `by` places later in its sequence."""
        rows = np.arange(by, len(self) + by)
        return values[rows].where((rows >= self._bounds[0]) & (rows < self._bounds[1]))

    @cached_property
    def _bounds(self) -> tuple[Ints, Ints]:
        return self.offsets[self.sequence], self.offsets[self.sequence + 1]

    def each(self) -> list[Unit]:
        base = self.sentence_start
        sentences = map(self.batch.sentences.__getitem__, self.sentence.tolist())
        predicates = [None] * len(self) if self.predicates is None else (self.predicate - base).tolist()
        return list(
            map(Unit, sentences, (self.start - base).tolist(), (self.end - base).tolist(), predicates)
        )


class UnitKind(Component):
    """How a role labeling strategy cuts the sentence around each predicate."""

    kind = "unit"
    needs: ClassVar[Collection[str]] = ()  # the layers that it reads

    def units(self, batch: Batch) -> Units:
        """A sequence for each of `batch.props`, covering its sentence. The predicate is a unit."""
        raise NotImplementedError
