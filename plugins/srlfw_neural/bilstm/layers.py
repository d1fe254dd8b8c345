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
            model.set_grad("E", d_table)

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

    def by_gate(z: Any) -> Any:
        """[2, time · sequence, 4 · size], seen as [time, 4, 2, sequence, size]."""
        return z.reshape(2, -1, sequences, 4, size).transpose(1, 3, 0, 2, 4)

    both_ways = xp.stack([given, given[::-1]]).reshape(2, -1, width)
    z = both_ways @ inputs
    z += bias
    gates = xp.ascontiguousarray(by_gate(z))  # a step then works on whole arrays, which is far quicker
    cells, states = xp.zeros((2, length + 1, 2, sequences, size), given.dtype)
    squashed = xp.empty_like(cells[1:])
    for t, step in enumerate(gates):
        if t:
            step += by_gate(states[t] @ recurrent)[0]
        sigmoids, (i, f, o, g) = step[:3], step
        sigmoids *= 0.5  # sigmoid(z) = tanh(z / 2) / 2 + 1 / 2, so one tanh serves all four gates
        xp.tanh(step, out=step)
        sigmoids *= 0.5
        sigmoids += 0.5
        xp.add(f * cells[t], i * g, out=cells[t + 1])
        xp.multiply(o, xp.tanh(cells[t + 1], out=squashed[t]), out=states[t + 1])

    def backward(d_output: Any) -> Any:
        d_states = xp.stack([d_output[..., :size], d_output[::-1, :, size:]], axis=1)
        d_z, d_cell = xp.empty_like(z), 0
        d_gates, d_steps = by_gate(d_z), d_z.reshape(2, length, sequences, -1)
        for t in reversed(range(length)):
            (i, f, o, g), d_state = gates[t], d_states[t]
            if t < length - 1:
                d_state += d_steps[:, t + 1] @ recurrent.swapaxes(1, 2)
            d_cell = d_cell + d_state * (o - states[t + 1] * squashed[t])
            into_cell = d_cell * i
            d_cell *= f
            d_gates[t, 0] = into_cell * g * (1 - i)
            d_gates[t, 1] = d_cell * cells[t] * (1 - f)
            d_gates[t, 2] = d_state * states[t + 1] * (1 - o)
            d_gates[t, 3] = into_cell * (1 - g * g)
        model.set_grad("W", both_ways.swapaxes(1, 2) @ d_z)
        model.set_grad("U", states[:-1].swapaxes(0, 1).reshape(2, -1, size).swapaxes(1, 2) @ d_z)
        model.set_grad("b", d_z.sum(axis=1, keepdims=True))
        d_given = (d_z @ inputs.swapaxes(1, 2)).reshape(2, length, sequences, width)
        return d_given[0] + d_given[1, ::-1]

    return xp.concatenate([states[1:, 0], states[:0:-1, 1]], axis=2), backward
