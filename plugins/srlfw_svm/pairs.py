"""Weights on pairs of features, found by hashing so that the pairs are never stored.

With a constant feature x_0 = 1 added, (x·y + 1)² = sum over i <= j of k_ij * x_i x_j * y_i y_j, where
k_ij is 1 for a square and 2 otherwise. So the kernel machine is a linear model over pairs:

    decision[output] = sum over i <= j of x_i x_j * table[slot(i, j) + output]
"""

from typing import Any, NamedTuple

import numpy as np

from srlfw import Features, Ints
from srlfw.arrays import Floats, Hashes
from srlfw.kernels import in_place_kernel, subroutine
from srlfw_svm.lanes import plus_row, store, zeros

CONSTANT = np.uint64(0xA0761D6478BD642F)
SPARE = 4  # a table has this many more weights at its end, so that a row can be read past its last output


class Pairs(NamedTuple):
    """The features of many units, and room to gather one unit's."""

    offsets: Ints
    hashes: Hashes  # odd, so that a product of two loses nothing
    values: Floats
    shift: np.uint64  # a pair's slot is the top bits of that product
    unit_hashes: Hashes
    unit_values: Floats


def most_features(features: Features, extra: int) -> int:
    """The most that a unit has, with the constant and this many `extra` ones."""
    return int((features.offsets[1:] - features.offsets[:-1]).max(initial=0)) + extra + 1


def pairs_of(features: Features, values: Floats, extra: int, bits: int) -> Pairs:
    """A feature whose entry in `values` is 0 is left out."""
    room = most_features(features, extra)
    return Pairs(
        features.offsets, features.hashes, values, np.uint64(64 - bits),
        np.empty(room, np.uint64), np.empty(room, np.float32),
    )  # fmt: skip


@subroutine
def gather(pairs: Pairs, unit: int, extra: Hashes) -> int:
    """Lay out the constant, a unit's features and some `extra` ones, and count them."""
    hashes, values, size = pairs.unit_hashes, pairs.unit_values, 1
    hashes[0], values[0] = CONSTANT, 1
    for item in range(pairs.offsets[unit], pairs.offsets[unit + 1]):
        hashes[size], values[size] = pairs.hashes[item], pairs.values[item]
        size += pairs.values[item] != 0
    for item in range(len(extra)):
        hashes[size + item], values[size + item] = extra[item], 1
    return size + len(extra)


@subroutine
def _sum_rows(sums: Any, table: Floats, pairs: Pairs, start: int, size: int) -> Any:
    hashes, values = pairs.unit_hashes, pairs.unit_values
    for i in range(np.uint64(start), np.uint64(size)):  # unsigned indices spare a check for negative ones
        for j in range(i + np.uint64(1)):
            sums = plus_row(sums, values[i] * values[j], table, (hashes[i] * hashes[j]) >> pairs.shift)
    return sums


@subroutine
def decisions(table: Floats, pairs: Pairs, start: int, size: int, out: Floats) -> None:
    """The decision values of the gathered features' pairs, less those among the first `start` features."""
    done, room = 0, len(out) + SPARE
    while done < len(out):  # the last lanes may overlap those before
        if len(out) - done > 16 and room >= 32:
            first = done if done + 32 <= room else room - 32
            store(_sum_rows(zeros(32), table[first:], pairs, start, size), out, first)
            done = first + 32
        elif len(out) - done > 4 and room >= 16:
            first = done if done + 16 <= room else room - 16
            store(_sum_rows(zeros(16), table[first:], pairs, start, size), out, first)
            done = first + 16
        else:
            store(_sum_rows(zeros(4), table[done:], pairs, start, size), out, done)
            done += 4


@subroutine
def add_example(table: Floats, pairs: Pairs, size: int, output: int, amount: float) -> None:
    """Add `amount` times the kernel's image of the gathered features."""
    hashes, values, shifted = pairs.unit_hashes, pairs.unit_values, table[output:]
    for i in range(np.uint64(size)):
        step = np.float32(amount) * values[i]
        for j in range(i):
            shifted[(hashes[i] * hashes[j]) >> pairs.shift] += (step + step) * values[j]
        shifted[(hashes[i] * hashes[i]) >> pairs.shift] += step * values[i]


@in_place_kernel
def score_units(table: Floats, pairs: Pairs, units: Ints, extra: Hashes, out: Floats) -> None:
    """The decision values of the units' own pairs or, given `extra` features, of those that they add."""
    for row in range(len(units)):
        size = gather(pairs, units[row], extra[row])
        decisions(table, pairs, size - extra.shape[1] if extra.shape[1] else 0, size, out[row])
