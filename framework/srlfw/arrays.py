"""Array types, and the few operations on ragged arrays that everything else is built from.

A ragged array is a flat one with `offsets`: row i is `flat[offsets[i]:offsets[i + 1]]`.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

__all__ = ["Bools", "Floats", "Hashes", "Ints", "ints", "offsets_of", "ranges", "rows_of"]

Ints: TypeAlias = NDArray[np.int64]
"""An array of 64-bit integers."""
Floats: TypeAlias = NDArray[np.float32]
"""An array of 32-bit floats."""
Bools: TypeAlias = NDArray[np.bool_]
"""An array of truth values."""
Hashes: TypeAlias = NDArray[np.uint64]
"""An array of unsigned 64-bit hashes."""


def ints(values: Iterable[int]) -> Ints:
    """An array of the integers `values`."""
    return np.fromiter(values, np.int64)


def offsets_of(lengths: Ints | Bools) -> Ints:
    """The offsets of rows with these `lengths`: [2, 0, 3] gives [0, 2, 2, 5]."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


def rows_of(offsets: Ints) -> Ints:
    """The row of each item, by the rows' `offsets`: [0, 2, 2, 5] gives [0, 0, 2, 2, 2]."""
    return np.arange(len(offsets) - 1).repeat(offsets[1:] - offsets[:-1])


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The ranges from `starts` up to `ends` as one ragged array: its offsets and its items."""
    lengths = ends - starts
    offsets = offsets_of(lengths)
    return offsets, np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(lengths)
