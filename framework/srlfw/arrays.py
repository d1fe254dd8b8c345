"""Array types, and the few operations on ragged arrays that everything else is built from.

A ragged array is a flat one with `offsets`: row i is `flat[offsets[i]:offsets[i + 1]]`.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Bools: TypeAlias = NDArray[np.bool_]
Hashes: TypeAlias = NDArray[np.uint64]


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def offsets_of(lengths: Ints) -> Ints:
    """[2, 0, 3] -> [0, 2, 2, 5]"""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def rows_of(offsets: Ints) -> Ints:
    """The row of each item: [0, 2, 2, 5] -> [0, 0, 2, 2, 2]"""
    return np.arange(len(offsets) - 1).repeat(offsets[1:] - offsets[:-1])


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every `range(start, end)` as one ragged array: its offsets and its items."""
    lengths = ends - starts
    offsets = offsets_of(lengths)
    return offsets, np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(lengths)
