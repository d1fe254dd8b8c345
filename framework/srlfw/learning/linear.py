"""A linear model's weights, stored sparsely, whichever library found them."""

import numpy as np
from numpy.typing import NDArray

from srlfw.arrays import Floats, Hashes, Ints, ranges
from srlfw.features.table import Features
from srlfw.jit import in_place_kernel
from srlfw.learning.learner import LAST_RESORT, State
from srlfw.learning.vocabulary import Numbers, Vocabulary

FULL_ROW = 4  # a feature with weights for a quarter of the outputs keeps them all, to add as one vector


class LinearWeights:
    """score[unit, output] = bias[output] + sum over its features of value * weight[feature, output]"""

    def __init__(self, state: State) -> None:
        self._state = state
        self._vocabulary = Vocabulary(state["hashes"])

    @staticmethod
    def pack(hashes: Hashes, outputs: Ints, weights: Floats, bias: Floats, seen: Ints) -> State:
        """The state from which `LinearWeights(state)` is made.

        Args:
            hashes: The feature of each weight.
            outputs: The output of each weight.
            weights: The weights.
            bias: The bias of each output.
            seen: The outputs that training had. Any other becomes a last resort.
        """
        distinct, rows, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        is_full = counts * FULL_ROW >= len(bias)
        sizes = np.where(is_full, len(bias), counts)
        offsets, places = ranges(np.zeros_like(sizes), sizes)
        order = np.argsort(rows, kind="stable")
        rank = np.empty_like(order)
        rank[order] = ranges(np.zeros_like(counts), counts)[1]
        entries = offsets[rows] + np.where(is_full[rows], outputs, rank)
        values = np.zeros(len(places), np.float32)
        places[entries], values[entries] = outputs, weights
        return {
            "hashes": distinct,
            "offsets": offsets.astype(np.uint32),
            "outputs": places.astype(np.uint16),
            "weights": values,
            "bias": np.where(np.isin(np.arange(len(bias)), seen), bias, LAST_RESORT).astype(np.float32),
        }

    def unpack(self) -> tuple[Hashes, Ints, Floats]:
        """The list of weights that `pack` took, perhaps with zeros added."""
        state = self._state
        hashes = state["hashes"].repeat(np.diff(state["offsets"]))
        return hashes, state["outputs"].astype(np.int64), state["weights"]

    def scores(self, features: Features) -> Floats:
        """The scores of `features`, of shape [units, outputs]."""
        state = self._state
        scores = state["bias"][None].repeat(len(features), axis=0)
        numbers = self._vocabulary.numbers(features.hashes)
        _add(
            features.offsets,
            numbers,
            features.values,
            state["offsets"],
            state["outputs"],
            state["weights"],
            scores,
        )
        return scores


@in_place_kernel
def _add(
    unit_offsets: Ints, numbers: Numbers, values: Floats,
    offsets: Ints, outputs: NDArray[np.uint16], weights: Floats, scores: Floats,
) -> None:  # fmt: skip
    for unit in range(len(scores)):
        row = scores[unit]
        for item in range(unit_offsets[unit], unit_offsets[unit + 1]):
            feature, value = numbers[item], values[item]
            if feature < 0:
                continue
            start, end = np.uint64(offsets[feature]), np.uint64(offsets[feature + 1])
            if end - start == len(row):
                for output in range(np.uint64(len(row))):
                    row[output] += value * weights[start + output]
            else:
                for entry in range(start, end):
                    row[outputs[entry]] += value * weights[entry]
