"""A linear model's weights, stored sparsely, whichever library found them."""

import numpy as np
from numpy.typing import NDArray

from srlfw.arrays import Floats, Hashes, Ints
from srlfw.features.table import Features
from srlfw.learning.jit import kernel
from srlfw.learning.learner import State
from srlfw.learning.vocabulary import Numbers, Vocabulary

LAST_RESORT = -1e3


class LinearWeights:
    """score[unit, output] = bias[output] + sum over its features of value * weight[feature, output]"""

    def __init__(self, state: State) -> None:
        self._state = state
        self._vocabulary = Vocabulary(state["hashes"])

    @staticmethod
    def pack(hashes: Hashes, outputs: Ints, weights: Floats, bias: Floats, seen: Ints) -> State:
        """The state for a list of weights, each with its feature's hash and its output.

        An output that is not among those `seen` in training becomes a last resort.
        """
        order = np.argsort(hashes, kind="stable")
        distinct, starts = np.unique(hashes[order], return_index=True)
        return {
            "hashes": distinct,
            "offsets": np.append(starts, len(order)),
            "outputs": outputs[order].astype(np.uint16),
            "weights": weights[order].astype(np.float32),
            "bias": np.where(np.isin(np.arange(len(bias)), seen), bias, LAST_RESORT).astype(np.float32),
        }

    def scores(self, features: Features) -> Floats:
        state = self._state
        scores = np.tile(state["bias"], (len(features), 1))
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


@kernel
def _add(
    unit_offsets: Ints, numbers: Numbers, values: Floats,
    offsets: Ints, outputs: NDArray[np.uint16], weights: Floats, scores: Floats,
) -> None:  # fmt: skip
    for unit, row in enumerate(scores):
        for item in range(unit_offsets[unit], unit_offsets[unit + 1]):
            feature, value = numbers[item], values[item]
            if feature >= 0:
                for entry in range(np.uint64(offsets[feature]), np.uint64(offsets[feature + 1])):
                    row[outputs[entry]] += value * weights[entry]
