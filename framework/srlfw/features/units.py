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
    """One unit, as a function marked with `unit_template` gets it.

    Attributes:
        sentence: The sentence that it is in.
        start: The number of its first word in that sentence.
        end: The number of the word after its last.
        predicate: The number of its predicate's word, if it has one.
    """

    sentence: Sentence
    start: int
    end: int
    predicate: int | None

    @property
    def words(self) -> list[str]:
        """The unit's words."""
        return self.sentence.words[self.start : self.end]

    @property
    def tags(self) -> list[str]:
        """Their parts of speech."""
        return (self.sentence.pos or [])[self.start : self.end]


@dataclass
class Units(Cached):
    """The spans of words that a strategy labels, in sequences. Numbers count the words of the whole batch.

    Attributes:
        batch: The batch that they are in.
        offsets: Sequence s has the units from `offsets[s]` up to `offsets[s + 1]`.
        start: Each unit's first word.
        end: The word after each unit's last.
        predicates: Each sequence's predicate, if sequences have one.
    """

    batch: Batch
    offsets: Ints
    start: Ints
    end: Ints
    predicates: Ints | None = None

    @staticmethod
    def of_words(batch: Batch) -> Units:
        """Each sentence of `batch` as a sequence of its words."""
        words = np.arange(len(batch))
        return Units(batch, batch.offsets, words, words + 1)

    @staticmethod
    def around_predicates(batch: Batch) -> Units:
        """For each predicate of `batch`, its sentence as a sequence of words."""
        sentences = batch.sentence_of_word[batch.predicates]
        offsets, words = ranges(batch.offsets[sentences], batch.offsets[sentences + 1])
        return Units(batch, offsets, words, words + 1, batch.predicates)

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def sequence(self) -> Ints:
        """The sequence that each unit is in."""
        return rows_of(self.offsets)

    @cached_property
    def sentence(self) -> Ints:
        """The sentence that each unit is in."""
        return self.batch.sentence_of_word[self.start]

    @cached_property
    def sentence_start(self) -> Ints:
        """The first word of each unit's sentence."""
        return self.batch.offsets[self.sentence]

    @cached_property
    def sentence_end(self) -> Ints:
        """The word after the last of each unit's sentence."""
        return self.batch.offsets[self.sentence + 1]

    @cached_property
    def last(self) -> Ints:
        """Each unit's last word."""
        return self.end - 1

    @cached_property
    def predicate(self) -> Ints:
        """The word that is each unit's predicate."""
        assert self.predicates is not None, "a template that reads this must need 'predicate'"
        return self.predicates[self.sequence]

    @cached_property
    def proposition(self) -> Ints:
        """The number of each unit's proposition among `batch.props`, of which the units may be only some."""
        return self.batch.proposition_of_word[self.predicate]

    def at(self, column: Column, words: Ints) -> Column:
        """The value of `column` at `words`, one for each unit. It is empty outside the unit's sentence."""
        return column[words].where((words >= self.sentence_start) & (words < self.sentence_end))

    def word(self, words: Ints) -> Column:
        """The word at each of `words`, as `at` reads it."""
        return self.at(self.batch.words, words)

    def tag(self, words: Ints) -> Column:
        """The tag at each of `words`, as `at` reads it."""
        return self.at(self.batch.tags, words)

    def shift(self, values: Values, by: int) -> Values:
        """For each unit, the entry in `values` of the unit `by` places later in its sequence."""
        rows = np.arange(by, len(self) + by)
        return values[rows].where((rows >= self._bounds[0]) & (rows < self._bounds[1]))

    @cached_property
    def _bounds(self) -> tuple[Ints, Ints]:
        return self.offsets[self.sequence], self.offsets[self.sequence + 1]

    def each(self) -> list[Unit]:
        """The units one by one."""
        base = self.sentence_start
        sentences = map(self.batch.sentences.__getitem__, self.sentence.tolist())
        predicates = [None] * len(self) if self.predicates is None else (self.predicate - base).tolist()
        return list(
            map(Unit, sentences, (self.start - base).tolist(), (self.end - base).tolist(), predicates)
        )


class UnitKind(Component):
    """A way to cut the sentence around each predicate into the units that get roles.

    Attributes:
        needs: The layers that it reads.
    """

    kind = "unit"
    needs: ClassVar[Collection[str]] = ()

    def units(self, batch: Batch) -> Units:
        """A sequence for each of `batch.props`, which covers its sentence. The predicate is a unit."""
        raise NotImplementedError
