"""Inference over one chain of labels. Learners may call these kernels while they train.

`emissions` is [units, labels] and `transitions` is [labels, labels]. Constraints are already in
them, as `FORBIDDEN` scores: see `constrain`.
"""

import numpy as np

from srlfw.arrays import Bools, Floats, Ints
from srlfw.jit import in_place_kernel, subroutine
from srlfw.learning.learner import FORBIDDEN, Examples, Grammar


def viable_labels(examples: Examples) -> Bools:
    """For each unit of `examples`, the allowed labels after which its sequence can end well formed."""
    grammar, viable = examples.grammar, examples.allowed.copy()
    _prune_dead_ends(viable, examples.offsets, grammar.first, grammar.follows, grammar.last)
    return viable


def constrain(transitions: Floats | None, grammar: Grammar) -> Floats:
    """`transitions`, or zeros for None, with `FORBIDDEN` wherever `grammar` does not allow one."""
    scores = np.float32(0) if transitions is None else transitions
    return np.where(grammar.follows, scores, FORBIDDEN).astype(np.float32, copy=False)


def best_paths(emissions: Floats, transitions: Floats, offsets: Ints) -> Ints:
    """The best labels under `emissions` and constrained `transitions`, for sequences at `offsets`."""
    path = np.zeros(len(emissions), np.int64)
    _viterbi(emissions, transitions, offsets, np.empty(emissions.shape, np.float32), path)
    return path


@subroutine
def viterbi(emissions: Floats, transitions: Floats, path: Ints) -> None:
    """Write into `path` the best labels of one sequence under `emissions` and constrained `transitions`."""
    offsets = np.empty(2, np.int64)
    offsets[0], offsets[1] = 0, len(emissions)
    _viterbi(emissions, transitions, offsets, np.empty(emissions.shape, np.float32), path)


@in_place_kernel
def _prune_dead_ends(viable: Bools, offsets: Ints, first: Bools, follows: Bools, last: Bools) -> None:
    labels = len(first)
    after = 0  # what could follow one label can mostly follow the next, so it is tried first
    for sequence in range(len(offsets) - 1):
        start, end = offsets[sequence], offsets[sequence + 1]
        for unit in range(end - 1, start - 1, -1):
            for label in range(labels):
                goes_on = viable[unit, label] and (unit > start or first[label])
                if unit == end - 1:
                    goes_on &= last[label]
                elif goes_on and not (follows[label, after] and viable[unit + 1, after]):
                    for after in range(labels):
                        goes_on = follows[label, after] and viable[unit + 1, after]
                        if goes_on:
                            break
                viable[unit, label] = goes_on


# best[t, k] = emissions[t, k] + max over j of (best[t - 1, j] + transitions[j, k])
@in_place_kernel
def _viterbi(emissions: Floats, transitions: Floats, offsets: Ints, best: Floats, path: Ints) -> None:
    labels = emissions.shape[1]
    for sequence in range(len(offsets) - 1):
        start, length = offsets[sequence], offsets[sequence + 1] - offsets[sequence]
        for t in range(length):
            row = best[t]
            row[:] = FORBIDDEN if t else np.float32(0)
            for j in range(labels if t else 0):
                reached, onward = best[t - 1, j], transitions[j]
                if reached > FORBIDDEN / 2:
                    for k in range(labels):
                        row[k] = reached + onward[k] if reached + onward[k] > row[k] else row[k]
            for k in range(labels):
                row[k] += emissions[start + t, k]
        # Finding each step again costs less than keeping back pointers for every label.
        after = -1
        for t in range(length - 1, -1, -1):
            top = 4 * FORBIDDEN
            for j in range(labels):
                total = best[t, j] + transitions[j, after] if after >= 0 else best[t, j]
                if total > top or not j:
                    top, path[start + t] = total, j
            after = path[start + t]
