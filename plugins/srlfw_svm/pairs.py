"""Weights on pairs of features, found by hashing so that the pairs are never stored.

With a constant feature x_0 = 1 added, (x·y + 1)² = sum over i <= j of k_ij * x_i x_j * y_i y_j, where
k_ij is 1 for a square and 2 otherwise. So the kernel machine is a linear model over pairs:

    decision[output] = sum over i <= j of x_i x_j * table[slot(i, j) + output]
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srlfw import Features, Ints
from srlfw.arrays import Floats, Hashes
from srlfw.kernels import kernel

CONSTANT = np.uint64(0xA0761D6478BD642F)
LANES = 4  # a table has this many weights to spare at its end
VECTOR_OUTPUTS = 13  # from here up, adding whole rows of weights beats summing four outputs at a time


class Pairs(NamedTuple):
    """The features of many units, and room to expand one unit's into pairs."""

    offsets: Ints
    hashes: Hashes  # odd, so that a product of two loses nothing
    values: Floats
    shift: np.uint64  # a pair's slot is the top bits of that product
    unit_hashes: Hashes
    unit_values: Floats
    slots: NDArray[np.uint32]
    products: Floats


def most_pairs(features: Features, extra: int) -> int:
    width = int(np.diff(features.offsets).max(initial=0)) + extra + 1
    return width * (width + 1) // 2


def pairs_of(features: Features, extra: int, bits: int) -> Pairs:
    room = most_pairs(features, extra)
    return Pairs(
        features.offsets, features.hashes, features.values, np.uint64(64 - bits),
        np.empty(room, np.uint64), np.empty(room, np.float32),
        np.empty(room, np.uint32), np.empty(room, np.float32),
    )  # fmt: skip


@kernel
def expand(pairs: Pairs, unit: int, extra: Hashes, only_extra: bool) -> int:
    """Lay out the pairs of a unit's features and some `extra` ones, and count them.

    With `only_extra`, the pairs that have no extra feature are left out.
    """
    hashes, values, slots, products = pairs.unit_hashes, pairs.unit_values, pairs.slots, pairs.products
    start, own = pairs.offsets[unit], pairs.offsets[unit + 1] - pairs.offsets[unit] + 1
    hashes[0], values[0] = CONSTANT, 1
    for i in range(1, own):
        hashes[i], values[i] = pairs.hashes[start + i - 1], pairs.values[start + i - 1]
    for i in range(len(extra)):
        hashes[own + i], values[own + i] = extra[i], 1
    count = np.uint64(0)  # unsigned indices spare Numba's check for negative ones, so loops vectorize
    for i in range(own if only_extra else 0, own + len(extra)):
        first, value = hashes[i], values[i]
        for j in range(np.uint64(i + 1)):
            slots[count + j] = (first * hashes[j]) >> pairs.shift
            products[count + j] = value * values[j]
        count += np.uint64(i + 1)
    return np.int64(count)  # type: ignore[return-value]


@kernel
def decision(table: Floats, pairs: Pairs, count: int, output: int) -> float:
    total, shifted = np.float32(0), table[output:]
    for pair in range(count):
        total += pairs.products[pair] * np.float32(shifted[pairs.slots[pair]])
    return total  # type: ignore[return-value]


@kernel
def _four_decisions(table: Floats, pairs: Pairs, count: int) -> tuple[float, float, float, float]:
    """Sums that stay in registers, of weights that share a cache line."""
    a = b = c = d = np.float32(0)
    for pair in range(count):
        slot, product = pairs.slots[pair], pairs.products[pair]
        a += product * np.float32(table[slot])
        b += product * np.float32(table[slot + 1])
        c += product * np.float32(table[slot + 2])
        d += product * np.float32(table[slot + 3])
    return a, b, c, d  # type: ignore[return-value]


@kernel
def decisions(table: Floats, pairs: Pairs, count: int, out: Floats) -> None:
    if len(out) < VECTOR_OUTPUTS:
        for first in range(0, len(out), LANES):
            sums = _four_decisions(table[first:], pairs, count)
            for lane in range(min(LANES, len(out) - first)):
                out[first + lane] = sums[lane]
        return
    out[:] = 0
    slots, products = pairs.slots, pairs.products
    for pair in range(0, count - 3, 4):  # four rows at a time, so that their cache misses overlap
        a, b, c, d = slots[pair], slots[pair + 1], slots[pair + 2], slots[pair + 3]
        p, q, r, s = products[pair], products[pair + 1], products[pair + 2], products[pair + 3]
        for output in range(np.uint64(len(out))):
            out[output] += (p * np.float32(table[a + output]) + q * np.float32(table[b + output])) + (
                r * np.float32(table[c + output]) + s * np.float32(table[d + output])
            )
    for pair in range(count - count % 4, count):
        slot, product = slots[pair], products[pair]
        for output in range(np.uint64(len(out))):
            out[output] += product * np.float32(table[slot + output])


@kernel
def add_example(table: Floats, pairs: Pairs, count: int, output: int, amount: float) -> None:
    """Add `amount` times the kernel's image of the unit whose pairs are all laid out."""
    shifted, square, run = table[output:], 0, 1
    for pair in range(count):
        shifted[pairs.slots[pair]] += np.float32(2 * amount) * pairs.products[pair]
    while square < count:  # each run of pairs ends in a square, whose k is only 1
        shifted[pairs.slots[square]] -= np.float32(amount) * pairs.products[square]
        run += 1
        square += run


@kernel
def score_units(table: Floats, pairs: Pairs, units: Ints, extra: Hashes, out: Floats) -> None:
    """The decision values of the units' own pairs or, given `extra` features, of those that they add."""
    for row, unit in enumerate(units):
        decisions(table, pairs, expand(pairs, unit, extra[row], extra.shape[1] > 0), out[row])
