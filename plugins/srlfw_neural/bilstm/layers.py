"""The layers that thinc lacks, gets wrong, or draws from a global random generator.

Arrays are [time, sequence, width].
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from thinc.api import Model

from srlfw import Ints, State, Units
from srlfw.arrays import Floats

Layer: TypeAlias = Model[Any, Any]
Forward = tuple[Any, Callable[[Any], Any]]


class Input(NamedTuple):
    """The features of a block of equally long sequences."""

    units: Units
    block: Ints  # [time, sequence] of units
    numbers: Ints
    values: Floats
    places: Ints  # unit * columns + column


def embed(vectors: Floats, columns: int) -> Layer:
    """Each column's vector, side by side. That of a bag is the weighted sum of its items'."""

    def forward(model: Layer, given: Input, is_train: bool) -> Forward:
        ops, table = model.ops, model.get_param("E")
        numbers, places = ops.asarray1i(given.numbers), ops.asarray1i(given.places)
        values = ops.asarray1f(given.values)[:, None]
        output = ops.alloc2f(given.block.size * columns, table.shape[1])
        ops.scatter_add(output, places, table.take(numbers, axis=0) * values)

        def backward(d_output: Any) -> None:
            d_table = ops.alloc2f(*table.shape)
            ops.scatter_add(d_table, numbers, d_output.reshape(output.shape).take(places, axis=0) * values)
            model.inc_grad("E", d_table)

        return output.reshape(*given.block.shape, -1), backward

    return Model("embed", forward, params={"E": vectors})


class Reader(Protocol):
    """A source of vectors for the words themselves, which trains and saves its own weights."""

    width: int

    def read(self, units: Units, block: Ints, is_train: bool) -> tuple[Floats, Callable[[Floats], None]]: ...
    def update(self, done: float, rate: float) -> None: ...
    def state(self) -> State: ...


def beside_text(layer: Layer, reader: Reader, on_text: Layer) -> Layer:
    """The layer's output, followed by the reader's vectors once they have been through `on_text`."""

    def forward(model: Layer, given: Input, is_train: bool) -> Forward:
        own, own_backward = layer(given, is_train)
        vectors, reader_backward = reader.read(given.units, given.block, is_train)
        text, text_backward = on_text(model.ops.asarray(vectors), is_train)

        def backward(d_output: Any) -> None:
            own_backward(d_output[..., : own.shape[2]])
            reader_backward(model.ops.to_numpy(text_backward(d_output[..., own.shape[2] :])))

        return model.ops.xp.concatenate([own, text], axis=2), backward

    return Model("beside_text", forward, layers=[layer, on_text])


def each_unit(layer: Layer) -> Layer:
    """A layer over rows, applied to every unit. thinc's `with_reshape` fails when widths differ."""

    def forward(model: Layer, given: Any, is_train: bool) -> Forward:
        rows, backward = layer(given.reshape(-1, given.shape[2]), is_train)
        output = rows.reshape(*given.shape[:2], -1)
        return output, lambda d_output: backward(d_output.reshape(rows.shape)).reshape(given.shape)

    return Model("each_unit", forward, layers=[layer])


def dropout(rate: float, random: np.random.Generator) -> Layer:
    """The same activations are dropped at every step of a sequence."""

    def forward(model: Layer, given: Any, is_train: bool) -> Forward:
        if not is_train:
            return given, lambda d_output: d_output
        kept = model.ops.asarray2f(
            (random.random(given.shape[1:], np.float32) >= rate) / np.float32(1 - rate)
        )
        return given * kept, lambda d_output: d_output * kept

    return Model("dropout", forward)


def bilstm(inputs: Floats, recurrent: Floats, bias: Floats) -> Layer:
    """Both directions at once, along a first axis of 2. thinc's own CPU LSTM has wrong gradients.

    i, f, o = sigmoid(z[:3]), g = tanh(z[3]), where z = x W + h U + b;  c = f c' + i g;  h = o tanh(c)
    """
    return Model("bilstm", _bilstm_forward, params={"W": inputs, "U": recurrent, "b": bias})


def _bilstm_forward(model: Layer, given: Any, is_train: bool) -> Forward:
    xp = model.ops.xp
    inputs, recurrent, bias = (model.get_param(name) for name in "WUb")
    (length, sequences, width), size = given.shape, recurrent.shape[1]
    both_ways = xp.stack([given, given[::-1]]).reshape(2, -1, width)
    gates = (both_ways @ inputs + bias).reshape(2, length, sequences, 4 * size)
    i, f, o, g = (gates[..., part * size : (part + 1) * size] for part in range(4))
    cells, states = (xp.zeros((2, length + 1, sequences, size), given.dtype) for _ in range(2))
    # sigmoid(z) = tanh(z / 2) / 2 + 1 / 2, so one tanh serves all four gates.
    half = xp.asarray([0.5] * (3 * size) + [1] * size, given.dtype)
    for t in range(length):
        gates[:, t] = xp.tanh((gates[:, t] + states[:, t] @ recurrent) * half) * half + (1 - half)
        cells[:, t + 1] = f[:, t] * cells[:, t] + i[:, t] * g[:, t]
        states[:, t + 1] = o[:, t] * xp.tanh(cells[:, t + 1])

    def backward(d_output: Any) -> Any:
        d_states = xp.stack([d_output[..., :size], d_output[::-1, :, size:]])
        squashed = xp.tanh(cells[:, 1:])
        to_cell = o * (1 - squashed**2)
        d_gates = xp.stack(
            [g * i * (1 - i), cells[:, :-1] * f * (1 - f), squashed * o * (1 - o), i * (1 - g**2)], axis=3
        )
        back = xp.ascontiguousarray(recurrent.swapaxes(1, 2))
        d_state = d_cell = xp.zeros((2, sequences, size), given.dtype)
        for t in reversed(range(length)):
            d_state = d_state + d_states[:, t]
            d_cell = d_cell + d_state * to_cell[:, t]
            d_gates[:, t] *= xp.stack([d_cell, d_cell, d_state, d_cell], axis=2)
            d_state, d_cell = d_gates[:, t].reshape(2, sequences, -1) @ back, d_cell * f[:, t]
        d_gates = d_gates.reshape(2, -1, 4 * size)
        model.inc_grad("W", both_ways.swapaxes(1, 2) @ d_gates)
        model.inc_grad("U", states[:, :-1].reshape(2, -1, size).swapaxes(1, 2) @ d_gates)
        model.inc_grad("b", d_gates.sum(axis=1, keepdims=True))
        d_given = (d_gates @ inputs.swapaxes(1, 2)).reshape(2, length, sequences, width)
        return d_given[0] + d_given[1, ::-1]

    return xp.concatenate([states[0, 1:], states[1, :0:-1]], axis=2), backward
