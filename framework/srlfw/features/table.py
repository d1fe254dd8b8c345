"""The features of many units as one table, which is what a learner gets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from srlfw.arrays import Floats, Hashes, Ints, offsets_of, ranges
from srlfw.features.columns import Bag, Column, hash_texts, mix


@dataclass(frozen=True)
class Features:
    """The features of many units, as a ragged table.

    Attributes:
        names: The names of the templates' columns.
        offsets: Unit u has the features from `offsets[u]` up to `offsets[u + 1]`.
        hashes: For each feature, a hash of its column's name and its value, which is never 0.
        values: For each feature 1, or the number that a numeric template gave.
        columns: For each feature, the place of its column among `names`.
    """

    names: Sequence[str]
    offsets: Ints
    hashes: Hashes
    values: Floats
    columns: NDArray[np.int16]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @staticmethod
    def of(names: Sequence[str], columns: Iterable[Column | Bag], rows: int) -> Features:
        """The table of `columns`, which have these `names` and this many `rows`."""
        plain = np.empty((len(names), rows), np.uint64)
        plain_numbers: list[int] = []
        bags: dict[int, Bag] = {}
        for number, column in enumerate(columns):
            if isinstance(column, Bag):
                bags[number] = column
            else:
                plain[len(plain_numbers)] = feature_hashes(names[number], column.hashes)
                plain_numbers.append(number)
        width = len(plain_numbers)
        hashes = plain[:width].T.ravel()
        del plain  # before the other arrays are made, since a corpus's can take gigabytes
        table = Features(
            names,
            np.arange(rows + 1) * width,
            hashes,
            np.ones(rows * width, np.float32),
            np.tile(np.array(plain_numbers, np.int16), rows),
        )
        return table._with_bags(bags) if bags else table

    def _with_bags(self, bags: dict[int, Bag]) -> Features:
        parts = [(self.offsets, self.hashes, self.values, self.columns)] + [
            (bag.offsets, feature_hashes(self.names[n], bag.items.hashes), bag.weights, np.int16(n))
            for n, bag in bags.items()
        ]
        offsets = np.sum([part[0] for part in parts], axis=0)
        size = offsets[-1]
        merged = np.empty(size, np.uint64), np.empty(size, np.float32), np.empty(size, np.int16)
        filled = offsets[:-1]
        for part_offsets, *fields in parts:
            starts, filled = filled, filled + np.diff(part_offsets)
            places = ranges(starts, filled)[1]
            for whole, field in zip(merged, fields, strict=True):
                whole[places] = field
        return Features(self.names, offsets, *merged)

    def without(self, column: int | None) -> Features:
        kept = self.columns != column
        offsets = offsets_of(kept.astype(np.int64))[self.offsets]
        return Features(self.names, offsets, self.hashes[kept], self.values[kept], self.columns[kept])

    def take(self, units: Ints) -> Features:
        """The table of these `units` alone."""
        offsets, items = ranges(self.offsets[units], self.offsets[units + 1])
        return Features(self.names, offsets, self.hashes[items], self.values[items], self.columns[items])


def feature_hashes(column: str, values: Hashes) -> Hashes:
    """The hashes that `Features` has for these `values` of the `column` of this name."""
    hashes = mix(values, hash_texts([column])[0])
    hashes |= np.uint64(1)
    return hashes
