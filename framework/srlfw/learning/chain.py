"""Inference over one chain of labels. Learners may call these kernels while they train.

`emissions` is [units, labels] and `transitions` is [labels, labels]. Constraints are already in
them, as `FORBIDDEN` scores: see `constrain`.
"""

import numpy as np

from srlfw.arrays import Bools, Floats, Ints
from srlfw.learning.jit import kernel
from srlfw.learning.learner import FORBIDDEN, Examples, Grammar


def viable_labels(examples: Examples) -> Bools:
    """For each unit of `examples`, the allowed labels after which its sequence can end well formed."""
    grammar, viable = examples.grammar, examples.allowed.copy()
    _prune_dead_ends(viable, examples.offsets, grammar.first, grammar.follows, grammar.last)
    return viable


def constrain(transitions: Floats | None, grammar: Grammar) -> Floats:
    """`transitions`, or zeros for None, with `FORBIDDEN` wherever `grammar` does not allow one."""
    scores = np.float32(0) if transitions is None else transitions
    return np.where(grammar.follows, scores, FORBIDDEN).astype(np.float32)


@kernel
def _prune_dead_ends(viable: Bools, offsets: Ints, first: Bools, follows: Bools, last: Bools) -> None:
    labels = len(first)
    for sequence in range(len(offsets) - 1):
        start, end = offsets[sequence], offsets[sequence + 1]
        for unit in range(end - 1, start - 1, -1):
            for label in range(labels):
                goes_on = unit == end - 1 and last[label]
                if viable[unit, label] and unit < end - 1:
                    for after in range(labels):
                        if follows[label, after] and viable[unit + 1, after]:
                            goes_on = True
                            break
                viable[unit, label] &= goes_on and (unit > start or first[label])


# best[t, k] = emissions[t, k] + max over j of (best[t - 1, j] + transitions[j, k])
@kernel
def viterbi(emissions: Floats, transitions: Floats, path: Ints) -> None:
    """Write into `path` the best labels of one sequence under `emissions` and constrained `transitions`."""
    length, labels = emissions.shape
    if length == 0:
        return
    best = np.full((length, labels), FORBIDDEN, np.float32)
    for k in range(labels):
        best[0, k] = emissions[0, k]
    for t in range(1, length):
        row = best[t]
        for j in range(labels):
            reached, onward = best[t - 1, j], transitions[j]
            if reached > FORBIDDEN / 2:
                for k in range(labels):
                    row[k] = max(row[k], reached + onward[k])
        for k in range(labels):
            row[k] += emissions[t, k]
    # Finding each step again costs less than keeping back pointers for every label.
    path[length - 1] = 0
    for label in range(1, labels):  # Numba's argmax would import SciPy at every start
        if best[length - 1, label] > best[length - 1, path[length - 1]]:
            path[length - 1] = label
    for t in range(length - 2, -1, -1):
        top, after = 4 * FORBIDDEN, path[t + 1]
        for j in range(labels):
            if best[t, j] + transitions[j, after] > top:
                top, path[t] = best[t, j] + transitions[j, after], j


@kernel
def best_paths(emissions: Floats, transitions: Floats, offsets: Ints) -> Ints:
    """The best labels under `emissions` and constrained `transitions`, for sequences at `offsets`."""
    path = np.zeros(len(emissions), np.int64)
    for sequence in range(len(offsets) - 1):
        start, end = offsets[sequence], offsets[sequence + 1]
        viterbi(emissions[start:end], transitions, path[start:end])
    return path
