"""Training with a margin around each whole chain of labels, and a cost on each wrong label."""

import numpy as np
from numpy.typing import NDArray

from srlfw import Examples, Ints, LearnerContext
from srlfw.arrays import Bools, Floats
from srlfw.kernels import constrain, kernel, viable_labels, viterbi
from srlfw.learning import FORBIDDEN
from srlfw_svm.pairs import Pairs, add_example, decisions, expand
from srlfw_svm.schedule import Schedule

TRANSITION_SHARE = 0.05  # a transition's score moves by this much of what a unit's own score does


def fit_sequences(
    table: Floats,
    transitions: Floats,
    pairs: Pairs,
    updates: Pairs,
    examples: Examples,
    answers: Ints,
    typical: float,
    schedule: Schedule,
    context: LearnerContext,
) -> Floats:
    """Learn into `table`, and return the scores of transitions, which start from `transitions`."""
    is_chain = examples.structure == "chain"
    offsets = examples.offsets if is_chain else np.arange(len(answers) + 1)
    viable = viable_labels(examples) if is_chain else examples.allowed
    transitions = constrain(transitions, examples.grammar)
    for order, times, step, weights in schedule.passes([table, transitions], len(offsets) - 1, context):
        rates = step / typical, step * TRANSITION_SHARE
        _learn(
            weights[0], weights[1], pairs, updates, offsets, viable, examples.undecided, answers,
            order, times, rates,
        )  # fmt: skip
    return np.where(examples.grammar.follows, transitions, np.float32(0))


@kernel
def _learn(
    tables: tuple[Floats, Floats], transitions: tuple[Floats, Floats], pairs: Pairs, updates: Pairs,
    offsets: Ints, viable: Bools, undecided: Bools, answers: Ints, order: Ints,
    times: NDArray[np.float64], rates: tuple[float, float],
) -> None:  # fmt: skip
    no_extra = np.empty(0, np.uint64)
    for step, sequence in enumerate(order):
        start, length = offsets[sequence], offsets[sequence + 1] - offsets[sequence]
        right, rival = answers[start : start + length], np.empty(length, np.int64)
        emissions = np.zeros((length, viable.shape[1]), np.float32)
        for t, row in enumerate(emissions):
            if undecided[start + t]:
                decisions(tables[0], pairs, expand(pairs, start + t, no_extra, False), row)
            for label in range(len(row)):
                row[label] = row[label] + (label != right[t]) if viable[start + t, label] else FORBIDDEN
        viterbi(emissions, transitions[0], rival)
        for t in range(length):
            count = expand(updates, start + t, no_extra, False) if rival[t] != right[t] else 0
            for which, share in enumerate((1.0, times[step])):
                if count:
                    add_example(tables[which], updates, count, right[t], share * rates[0])
                    add_example(tables[which], updates, count, rival[t], -share * rates[0])
                if t:
                    transitions[which][right[t - 1], right[t]] += share * rates[1]
                    transitions[which][rival[t - 1], rival[t]] -= share * rates[1]
