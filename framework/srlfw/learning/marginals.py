"""Probabilities over chains of labels, when a sequence's score is its log potential."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srlfw.arrays import Floats, Ints
from srlfw.jit import in_place_kernel, subroutine
from srlfw.learning.learner import FORBIDDEN

Reals = NDArray[np.float64]

FLOOR = -150.0  # below the best label's score, so that no allowed path underflows to nothing


class ChainPosterior(NamedTuple):
    """P(label j at t - 1 and label k at t) = forward[t - 1, j] * transitions[j, k] * onward[t, k]"""

    marginals: Reals  # [units, labels]
    forward: Reals
    onward: Reals  # 0 at the first unit of a sequence
    transitions: Reals


def chain_posterior(emissions: Floats, transitions: Floats, offsets: Ints) -> ChainPosterior:
    """The `marginals` under `emissions` and constrained `transitions`, for sequences at `offsets`."""
    onward = _potentials(emissions, emissions.max(axis=1, keepdims=True))
    steps = _potentials(transitions, transitions.max())
    forward, backward = np.zeros_like(onward), np.ones_like(onward)
    _forward_backward(onward, steps, np.ascontiguousarray(steps.T), offsets, forward, backward)
    return ChainPosterior(np.multiply(forward, backward, out=backward), forward, onward, steps)


def chain_gradients(
    emissions: Floats, transitions: Floats, offsets: Ints, answers: Ints
) -> tuple[Floats, Floats]:
    """The gradients of -log P(`answers`) by `emissions` and by `transitions`, for sequences at `offsets`."""
    posterior = chain_posterior(emissions, transitions, offsets)
    d_emissions = posterior.marginals
    d_emissions[np.arange(len(answers)), answers] -= 1
    d_transitions = posterior.transitions * (posterior.forward[:-1].T @ posterior.onward[1:])
    inner = np.setdiff1d(np.arange(len(answers)), offsets)
    np.subtract.at(d_transitions, (answers[inner - 1], answers[inner]), 1)
    return d_emissions.astype(np.float32), d_transitions.astype(np.float32)


def _potentials(scores: Floats, top: Floats | np.float32) -> Reals:
    return np.exp(np.maximum(scores - top, FLOOR), dtype=np.float64) * (scores > FORBIDDEN / 2)


# forward[t] ∝ potentials[t] * (forward[t - 1] @ steps), summing to 1
# backward[t - 1] = steps @ onward[t], where onward[t] = potentials[t] * backward[t] / that sum
@in_place_kernel
def _forward_backward(
    potentials: Reals, steps: Reals, steps_back: Reals, offsets: Ints, forward: Reals, backward: Reals
) -> None:
    """`potentials` is overwritten with `onward`."""
    for sequence in range(len(offsets) - 1):
        start, end = offsets[sequence], offsets[sequence + 1]
        for t in range(start, end):
            if t == start:
                forward[t] = 1
            else:
                _multiply(forward[t - 1], steps, forward[t])
            total = 0.0
            for k in range(len(steps)):
                total += forward[t, k] * potentials[t, k]
            for k in range(len(steps)):
                potentials[t, k] /= total
                forward[t, k] *= potentials[t, k]
        for t in range(end - 1, start - 1, -1):
            for k in range(len(steps)):
                potentials[t, k] *= backward[t, k] * (t > start)
            if t > start:
                _multiply(potentials[t], steps_back, backward[t - 1])


@subroutine
def _multiply(vector: Reals, matrix: Reals, out: Reals) -> None:
    out[:] = 0
    for j in range(len(vector)):
        weight = vector[j]
        if weight:
            for k in range(len(out)):
                out[k] += weight * matrix[j, k]
