"""Weights on pairs of features, found by hashing so that the pairs are never stored.

With a constant feature x_0 = 1 added, (x·y + 1)² = sum over i <= j of k_ij * x_i x_j * y_i y_j, where
k_ij is 1 for a square and 2 otherwise. So the kernel machine is a linear model over pairs:

    decision[output] = sum over i <= j of x_i x_j * table[slot(i, j) + output]
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srlfw import Features, Floats, Hashes, Ints
from srlfw.kernels import Vocabulary, kernel

Slots = NDArray[np.uint32]

CONSTANT = np.uint64(0xA0761D6478BD642F)
VECTOR_OUTPUTS = 12  # from here up, adding whole rows of weights beats summing each output apart


class Rows(NamedTuple):
    """Each unit's known features. Their hashes are odd, so a product of two loses nothing."""

    offsets: Ints
    hashes: Hashes
    values: Floats


class Scratch(NamedTuple):
    """Room for one unit's features, and for their pairs."""

    hashes: Hashes
    values: Floats
    slots: Slots
    products: Floats


def known_rows(features: Features, vocabulary: Vocabulary) -> Rows:
    known = vocabulary.filter(features)
    return Rows(known.offsets, known.hashes, known.values)


def scratch_for(rows: Rows, history: int) -> Scratch:
    width = int(np.diff(rows.offsets).max(initial=0)) + history + 1
    pairs = width * (width + 1) // 2
    return Scratch(
        np.empty(width, np.uint64),
        np.empty(width, np.float32),
        np.empty(pairs, np.uint32),
        np.empty(pairs, np.float32),
    )


@kernel
def expand(rows: Rows, unit: int, extra: Hashes, only_extra: bool, shift: np.uint64, scratch: Scratch) -> int:
    """Fill `scratch` with the pairs of a unit's features and some `extra` ones, and count them.

    With `only_extra`, the pairs that have no extra feature are left out.
    """
    hashes, values, slots, products = scratch
    start, own = rows.offsets[unit], rows.offsets[unit + 1] - rows.offsets[unit] + 1
    hashes[0], values[0] = CONSTANT, 1
    for i in range(1, own):
        hashes[i], values[i] = rows.hashes[start + i - 1], rows.values[start + i - 1]
    for i in range(len(extra)):
        hashes[own + i], values[own + i] = extra[i], 1
    count = np.uint64(0)  # unsigned indices spare Numba's check for negative ones, so loops vectorize
    for i in range(own if only_extra else 0, own + len(extra)):
        first, value = hashes[i], values[i]
        for j in range(np.uint64(i + 1)):
            slots[count + j] = (first * hashes[j]) >> shift
            products[count + j] = value * values[j]
        count += np.uint64(i + 1)
    return np.int64(count)  # type: ignore[return-value]


@kernel
def decision(table: Floats, scratch: Scratch, pairs: int, output: int) -> float:
    total, shifted = np.float32(0), table[output:]
    for pair in range(pairs):
        total += scratch.products[pair] * np.float32(shifted[scratch.slots[pair]])
    return total  # type: ignore[return-value]


@kernel
def decisions(table: Floats, scratch: Scratch, pairs: int, out: Floats) -> None:
    if len(out) < VECTOR_OUTPUTS:
        for output in range(len(out)):
            out[output] = decision(table, scratch, pairs, output)
        return
    out[:] = 0
    for pair in range(pairs):
        slot, product = np.uint64(scratch.slots[pair]), scratch.products[pair]
        for output in range(np.uint64(len(out))):
            out[output] += product * np.float32(table[slot + output])


@kernel
def add_example(table: Floats, scratch: Scratch, pairs: int, output: int, amount: float) -> None:
    """Add `amount` times the kernel's image of the unit whose pairs are all in `scratch`."""
    shifted, square, run = table[output:], 0, 1
    for pair in range(pairs):
        shifted[scratch.slots[pair]] += np.float32(2 * amount) * scratch.products[pair]
    while square < pairs:  # each run of pairs ends in a square, whose k is only 1
        shifted[scratch.slots[square]] -= np.float32(amount) * scratch.products[square]
        run += 1
        square += run


@kernel
def score_units(
    table: Floats, shift: np.uint64, rows: Rows, units: Ints, extra: Hashes, scratch: Scratch, out: Floats
) -> None:
    """The decision values of the units' own pairs or, given `extra` features, of those that they add."""
    for row, unit in enumerate(units):
        pairs = expand(rows, unit, extra[row], extra.shape[1] > 0, shift, scratch)
        decisions(table, scratch, pairs, out[row])
