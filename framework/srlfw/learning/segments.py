"""The candidates of a strategy that labels segments: runs of units, which must not overlap."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from srlfw.arrays import Bools, Ints, offsets_of, ranges, rows_of
from srlfw.features.table import Features
from srlfw.features.units import Units

BLOCK_CANDIDATES = 30_000


class Block(NamedTuple):
    """The candidates of some whole sequences, in the sequences' order."""

    sequences: Ints
    features: Features


@dataclass(frozen=True)
class Segments:
    """The runs of units that may be labeled as segments.

    There can be many millions, so their features are built a block at a time.

    Attributes:
        units: The units that they are made of.
        offsets: Candidate `offsets[u] + n` ends at unit u, and starts n units before it.
        describe: Gives the features of candidates, which it gets as units.
    """

    units: Units
    offsets: Ints
    describe: Callable[[Units], Features]

    @staticmethod
    def within(units: Units, free: Bools, max_length: int, describe: Callable[[Units], Features]) -> Segments:
        """Every run of up to `max_length` of `units` that are `free`, with `describe` for their features."""
        places = np.arange(len(units))
        barriers = np.where(free, units.offsets[units.sequence], places + 1)
        reach = np.minimum(places + 1 - np.maximum.accumulate(barriers), max_length)
        return Segments(units, offsets_of(reach), describe)

    def blocks(self, sequences: Ints | None = None) -> Iterator[Block]:
        """The features of the candidates of these `sequences`, or of all, a block at a time."""
        bounds = self.offsets[self.units.offsets]
        sequences = np.arange(len(bounds) - 1) if sequences is None else sequences
        block_of = offsets_of(bounds[sequences + 1] - bounds[sequences])[:-1] // BLOCK_CANDIDATES
        for start, end in pairwise([*np.unique(block_of, return_index=True)[1].tolist(), len(sequences)]):
            yield Block(sequences[start:end], self.describe(self._as_units(sequences[start:end])))

    def _as_units(self, sequences: Ints) -> Units:
        units = self.units
        unit_offsets, lasts = ranges(units.offsets[sequences], units.offsets[sequences + 1])
        offsets = offsets_of(self.offsets[lasts + 1] - self.offsets[lasts])
        rows = rows_of(offsets)
        last = lasts[rows]
        first = last - (np.arange(len(rows)) - offsets[rows])
        predicates = None if units.predicates is None else units.predicates[sequences]
        return Units(units.batch, offsets[unit_offsets], units.start[first], units.end[last], predicates)
