"""Numbering the features that training saw, for learners that keep a weight for each."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from srlfw.arrays import Hashes
from srlfw.features.table import Features
from srlfw.jit import in_place_kernel, subroutine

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
        _look_up(self._slots, self._shift, hashes, numbers := np.empty(len(hashes), np.int32))
        return numbers

    def filter(self, features: Features) -> Features:
        """The table `features` without those that are not in the vocabulary."""
        return features.where(self.numbers(features.hashes) >= 0)

    def matrix(self, features: Features) -> csr_array:
        """`features` as a SciPy sparse matrix with a row for each unit and a column for each number."""
        from scipy.sparse import csr_array

        known = self.filter(features)
        arrays = known.values, self.numbers(known.hashes), known.offsets.astype(np.int32)
        return csr_array(arrays, shape=(len(features), len(self)))


@subroutine
def _find(slots: Hashes, shift: np.uint64, key: np.uint64) -> int:
    slot = np.int64(key >> shift)
    while slots[slot, 0] != key and slots[slot, 0] != 0:
        slot = (slot + 1) & (len(slots) - 1)
    return slot  # type: ignore[return-value]


@in_place_kernel
def _insert(slots: Hashes, shift: np.uint64, hashes: Hashes) -> None:
    for number in range(len(hashes)):
        slot = _find(slots, shift, hashes[number])
        slots[slot, 0], slots[slot, 1] = hashes[number], number


@in_place_kernel
def _look_up(slots: Hashes, shift: np.uint64, hashes: Hashes, numbers: Numbers) -> None:
    for item in range(len(hashes)):
        slot = _find(slots, shift, hashes[item])
        numbers[item] = np.int32(slots[slot, 1]) if slots[slot, 0] == hashes[item] else -1
