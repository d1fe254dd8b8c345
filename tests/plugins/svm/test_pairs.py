"""The sums over pairs of features, against the formula written out."""

from itertools import combinations_with_replacement

import numpy as np
import pytest

from srlfw_svm.pairs import CONSTANT, SPARE, pairs_of, score_units
from support import examples_of

BITS = 6


@pytest.mark.parametrize("weight_type", [np.int8, np.int16])
def test_decisions_for_any_number_of_outputs(weight_type):
    random = np.random.default_rng(0)
    features = examples_of(random.integers(4, size=(3, 4)), [3], ["O"], numbers=random.random(3)).features
    values = features.values * (random.random(len(features.values)) < 0.8)
    pairs = pairs_of(features, values, 0, BITS)
    for outputs in range(1, 100):
        table = random.integers(-127, 128, (1 << BITS) + outputs + SPARE).astype(weight_type)
        expected = np.zeros((4, outputs))  # the last row must be left alone
        for unit in range(3):
            own = slice(*features.offsets[unit : unit + 2])
            items = [(int(CONSTANT), 1.0), *zip(features.hashes[own].tolist(), values[own], strict=True)]
            for (first, x), (second, y) in combinations_with_replacement(items, 2):
                expected[unit] += x * y * table[first * second % 2**64 >> 64 - BITS :][:outputs]
        found = np.zeros((4, outputs), np.float32)
        score_units(table, pairs, np.arange(3), np.empty((3, 0), np.uint64), found)
        assert found == pytest.approx(expected, abs=1e-3)
