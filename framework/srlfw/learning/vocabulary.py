"""Numbering the features that training saw, for learners that keep a weight for each."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from srlfw.arrays import Floats, Hashes, Ints
from srlfw.features.table import Features
from srlfw.learning.jit import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Numbers = NDArray[np.int32]

SORTED_AT_ONCE = 1 << 22  # sorting copies, and a corpus's hashes can take gigabytes


class Vocabulary:
    """Numbers the features that training saw. `Vocabulary(hashes)` restores one from a model's state.

    Attributes:
        hashes: The features, in the order of their numbers.
    """

    def __init__(self, hashes: Hashes) -> None:
        self.hashes = hashes
        bits = (2 * len(hashes) + 1).bit_length()
        self._slots = np.zeros((1 << bits, 2), np.uint64)  # open addressing: a hash, then its number
        self._shift = np.uint64(64 - bits)
        _insert(self._slots, self._shift, hashes)

    @staticmethod
    def of(features: Features, min_count: int = 1) -> Vocabulary:
        """The vocabulary of those `features` that occur at least `min_count` times."""
        blocks = np.array_split(features.hashes, 1 + len(features.hashes) // SORTED_AT_ONCE)
        found, counts = zip(*(np.unique(block, return_counts=True) for block in blocks), strict=True)
        hashes, numbers = np.unique(np.concatenate(found), return_inverse=True)
        return Vocabulary(hashes[np.bincount(numbers, np.concatenate(counts)) >= min_count])

    def __len__(self) -> int:
        return len(self.hashes)

    def numbers(self, hashes: Hashes) -> Numbers:
        """The number of each of `hashes`, or -1 for one that is not in the vocabulary."""
        return _look_up(self._slots, self._shift, hashes)

    def filter(self, features: Features) -> Features:
        """The table `features` without those that are not in the vocabulary."""
        f = features
        return Features(f.names, *_keep(f.offsets, f.hashes, f.values, f.columns, self.numbers(f.hashes)))

    def matrix(self, features: Features) -> csr_array:
        """`features` as a SciPy sparse matrix with a row for each unit and a column for each number."""
        from scipy.sparse import csr_array

        known = self.filter(features)
        arrays = known.values, self.numbers(known.hashes), known.offsets.astype(np.int32)
        return csr_array(arrays, shape=(len(features), len(self)))


@kernel
def _find(slots: Hashes, shift: np.uint64, key: np.uint64) -> int:
    slot = np.int64(key >> shift)
    while slots[slot, 0] != key and slots[slot, 0] != 0:
        slot = (slot + 1) & (len(slots) - 1)
    return slot  # type: ignore[return-value]


@kernel
def _insert(slots: Hashes, shift: np.uint64, hashes: Hashes) -> None:
    for number, key in enumerate(hashes):
        slot = _find(slots, shift, key)
        slots[slot, 0], slots[slot, 1] = key, number


@kernel
def _look_up(slots: Hashes, shift: np.uint64, hashes: Hashes) -> Numbers:
    numbers = np.empty(len(hashes), np.int32)
    for item, key in enumerate(hashes):
        slot = _find(slots, shift, key)
        numbers[item] = np.int32(slots[slot, 1]) if slots[slot, 0] == key else -1
    return numbers


@kernel
def _keep(
    offsets: Ints, hashes: Hashes, values: Floats, columns: NDArray[np.int16], numbers: Numbers
) -> tuple[Ints, Hashes, Floats, NDArray[np.int16]]:
    new_offsets = np.zeros_like(offsets)
    new_hashes, new_values, new_columns = np.empty_like(hashes), np.empty_like(values), np.empty_like(columns)
    kept = 0
    for unit in range(len(offsets) - 1):
        for item in range(offsets[unit], offsets[unit + 1]):
            new_hashes[kept], new_values[kept], new_columns[kept] = hashes[item], values[item], columns[item]
            kept += numbers[item] >= 0
        new_offsets[unit + 1] = kept
    return new_offsets, new_hashes[:kept], new_values[:kept], new_columns[:kept]
