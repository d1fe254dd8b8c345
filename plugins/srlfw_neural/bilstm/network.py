"""The network, and how examples are cut into blocks for it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from thinc.api import CupyOps, Linear, NumpyOps, Relu, chain, residual
from thinc.compat import has_cupy_gpu
from threadpoolctl import ThreadpoolController

from srlfw import Examples, Features, Ints, Scores, State, Units
from srlfw.arrays import Floats, rows_of
from srlfw.kernels import Vocabulary
from srlfw_neural.bilstm.layers import Input, Reader, beside_text, bilstm, dropout, each_unit, embed
from srlfw_neural.bilstm.learner import HIDDEN, Thinc

SCORING_UNITS = 1000


def equal_length_blocks(offsets: Ints, sequences: Ints, units: int) -> Iterator[Ints]:
    """The sequences' units, as [time, sequence] blocks of about `units`. Equal lengths need no padding."""
    lengths = offsets[sequences + 1] - offsets[sequences]
    for length in np.unique(lengths[lengths > 0]):
        starts = offsets[sequences[lengths == length]]
        for part in np.array_split(starts, min(len(starts), -(-len(starts) * length // units))):
            yield np.arange(length)[:, None] + part


class Network:
    def __init__(
        self,
        options: Thinc,
        vocabulary: Vocabulary,
        columns: int,
        labels: int,
        random: np.random.Generator,
        reader: Reader | None = None,
    ) -> None:
        def weights(*shape: int, spread: float) -> Floats:
            return random.standard_normal(shape, np.float32) * np.float32(spread)

        def dense(layer: Any, outputs: int, inputs: int) -> Any:
            made = layer(outputs, inputs)
            made.set_param("W", weights(outputs, inputs, spread=inputs**-0.5))
            made.set_param("b", np.zeros(outputs, np.float32))
            return each_unit(made)

        size = self.hidden = options.hidden or HIDDEN
        width = 2 * size
        forget_gates_open = np.tile(np.repeat(np.array([0, 1, 0, 0], np.float32), size), (2, 1, 1))
        first = embed(weights(max(1, len(vocabulary)), options.embedding, spread=0.2), columns)
        if reader:
            first = beside_text(first, reader, dropout(options.dropout, random))
        layers = [first, dense(Relu, width, columns * options.embedding + (reader.width if reader else 0))]
        for _ in range(options.depth):
            lstm = bilstm(
                weights(2, width, 4 * size, spread=width**-0.5),
                weights(2, size, 4 * size, spread=0.5 * size**-0.5),
                forget_gates_open.copy(),
            )
            layers.append(residual(chain(dropout(options.dropout, random), lstm)))
        self.model = chain(*layers, dropout(options.dropout, random), dense(Linear, labels, width))
        self.ops = CupyOps() if options.gpu and has_cupy_gpu else NumpyOps(use_blis=False)
        for node in self.model.walk():
            node.ops = self.ops
        self.set_parameters(self.parameters())
        self.vocabulary = vocabulary
        self.columns = columns
        self.reader = reader
        self.transitions = np.zeros((labels, labels), np.float32)
        # The matrices are small: more threads would only spin, and could change the sums' order.
        self.blas = ThreadpoolController().select(user_api="blas")

    @staticmethod
    def restored(options: Thinc, state: State, reader: Reader | None = None) -> Network:
        vocabulary, labels = Vocabulary(state["features"]), len(state["transitions"])
        options = options.model_copy(update={"hidden": options.hidden or state["hidden"]})
        network = Network(options, vocabulary, state["columns"], labels, np.random.default_rng(0), reader)
        network.set_parameters(state["parameters"])
        network.transitions = state["transitions"]
        return network

    def state(self) -> State:
        return {
            "features": self.vocabulary.hashes,
            "columns": self.columns,
            "hidden": self.hidden,
            "parameters": self.parameters(),
            "transitions": self.transitions.copy(),
            "reader": self.reader and self.reader.state(),
        }

    def _slots(self) -> list[tuple[Any, str]]:
        return [(node, name) for node in self.model.walk() for name in node.param_names]

    def parameters(self) -> list[Floats]:
        return [self.ops.to_numpy(node.get_param(name)).copy() for node, name in self._slots()]

    def set_parameters(self, values: list[Floats]) -> None:
        for (node, name), value in zip(self._slots(), values, strict=True):
            node.set_param(name, self.ops.asarray(value))

    def input(self, known: Features, units: Units, block: Ints) -> Input:
        """`known` has only features of the vocabulary."""
        rows = known.take(block.ravel())
        places = rows_of(rows.offsets) * self.columns + rows.columns
        return Input(units, block, self.vocabulary.numbers(rows.hashes), rows.values, places)  # type: ignore[arg-type]

    def emissions(self, known: Features, units: Units, sequences: Ints) -> Floats:
        emissions = np.zeros((len(known), len(self.transitions)), np.float32)
        with self.blas.limit(limits=1):
            for block in equal_length_blocks(units.offsets, sequences, SCORING_UNITS):
                emissions[block] = self.ops.to_numpy(self.model.predict(self.input(known, units, block)))
        return emissions

    def scores(self, examples: Examples) -> Scores:
        sequences = np.arange(len(examples.offsets) - 1)
        emissions = self.emissions(self.vocabulary.filter(examples.features), examples.units, sequences)
        return Scores(emissions, self.transitions)
