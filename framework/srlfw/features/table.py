"""The features of many units as one table, which is what a learner gets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from srlfw import features
from srlfw.arrays import Bools, Floats, Hashes, Ints, offsets_of, ranges
from srlfw.features.columns import Bag, Column, hash_texts, mix

Terms: TypeAlias = Sequence[tuple[int, int]]
"""The terms of a conjunction: for each, the number of its source column and its shift."""
Shift: TypeAlias = Callable[[Column | Bag, int], Column | Bag]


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
        layout = Layout(names, [[(number, 0)] for number in range(len(names))])
        return layout.table(columns, np.array([0, rows]), lambda column, _: column)

    def where(self, kept: Bools) -> Features:
        offsets = offsets_of(kept)[self.offsets]
        return Features(self.names, offsets, self.hashes[kept], self.values[kept], self.columns[kept])

    def without(self, column: int | None) -> Features:
        return self.where(self.columns != column)

    def take(self, units: Ints) -> Features:
        """The table of these `units` alone."""
        offsets, items = ranges(self.offsets[units], self.offsets[units + 1])
        return Features(self.names, offsets, self.hashes[items], self.values[items], self.columns[items])


class Layout:
    """How each column of a table is made: as a conjunction of source columns, some of them shifted."""

    def __init__(self, names: Sequence[str], conjunctions: Sequence[Terms]) -> None:
        self._names, self._name_hashes = names, hash_texts(names)
        self._conjunctions = conjunctions
        terms = [(column, *term) for column, terms in enumerate(conjunctions) for term in terms]
        self._terms = np.array(terms, np.int64).reshape(-1, 3)
        self._sources = int(self._terms[:, 1].max(initial=-1)) + 1
        self._splits: dict[tuple[int, ...], tuple[Ints, list[int]]] = {}

    def table(self, sources: Iterable[Column | Bag], sequences: Ints, shift: Shift) -> Features:
        """The table of these `sources`, for units whose sequences begin at `sequences`."""
        rows = int(sequences[-1])
        plain, bags = np.empty((self._sources, rows), np.uint64), {}
        for number, source in enumerate(sources):
            if isinstance(source, Bag):
                bags[number] = source
            else:
                plain[number] = source.hashes
        terms, with_bags = self._split(tuple(bags))
        joined = self._join(with_bags, plain, bags, shift)
        width = len(self._names) - len(joined)
        offsets = sum((bag.offsets for bag in joined.values()), np.arange(rows + 1) * width)
        hashes, columns = np.empty(offsets[-1], np.uint64), np.empty(offsets[-1], np.int16)
        if rows and width:
            features.conjoining.conjoin(plain, sequences, terms, self._name_hashes, offsets, hashes, columns)
        del plain  # before the values are made, since a corpus's table can take gigabytes
        values, starts = np.ones(len(hashes), np.float32), offsets[:-1] + width
        for column, bag in joined.items():
            places = ranges(starts, starts := starts + bag.offsets[1:] - bag.offsets[:-1])[1]
            hashes[places] = feature_hashes(self._names[column], bag.items.hashes)
            values[places], columns[places] = bag.weights, column
        return Features(self._names, offsets, hashes, values, columns)

    def _join(self, columns: list[int], plain: Hashes, bags: dict[int, Bag], shift: Shift) -> dict[int, Bag]:
        def source(number: int) -> Column | Bag:
            return bags[number] if number in bags else Column(plain[number], str)

        return {each: cast(Bag, conjunction(self._conjunctions[each], source, shift)) for each in columns}

    def _split(self, bags: tuple[int, ...]) -> tuple[Ints, list[int]]:
        """The terms of the columns that have none of these sources, and the other columns."""
        if bags not in self._splits:
            columns, sources, _ = self._terms.T
            with_bags = sorted(set(columns[np.isin(sources, bags)].tolist()))
            self._splits[bags] = self._terms[~np.isin(columns, with_bags)], with_bags
        return self._splits[bags]


def conjunction(terms: Terms, source: Callable[[int], Column | Bag], shift: Shift) -> Column | Bag:
    return reduce(and_, (shift(source(number), by) if by else source(number) for number, by in terms))


def feature_hashes(column: str, values: Hashes) -> Hashes:
    """The hashes that `Features` has for these `values` of the `column` of this name."""
    hashes = mix(values, hash_texts([column])[0])
    hashes |= np.uint64(1)
    return hashes
