"""Training with a margin around each whole chain of labels, and a cost on each wrong label."""

import numpy as np
from numpy.typing import NDArray

from srlfw import Examples, Ints, LearnerContext
from srlfw.arrays import Bools, Floats
from srlfw.kernels import constrain, kernel, viable_labels, viterbi
from srlfw.learning import FORBIDDEN
from srlfw_svm.pairs import Pairs, add_example, decisions, gather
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
    no_extra, labels = pairs.unit_hashes[:0], viable.shape[1]
    for step in range(len(order)):
        start, end = offsets[order[step]], offsets[order[step] + 1]
        right, rival = answers[start:end], np.empty(end - start, np.int64)
        emissions = np.empty((end - start, labels), np.float32)
        for t in range(end - start):
            row, size = emissions[t], gather(pairs, start + t, no_extra) if undecided[start + t] else 0
            decisions(tables[0], pairs, 0, size, row)
            for label in range(labels):
                row[label] = row[label] + (label != right[t]) if viable[start + t, label] else FORBIDDEN
        viterbi(emissions, transitions[0], rival)
        for t in range(end - start):
            size = gather(updates, start + t, no_extra) if rival[t] != right[t] else 0
            for which in range(2):
                for path, sign in (right, 1), (rival, -1):
                    share = sign * (times[step] if which else 1.0)
                    add_example(tables[which], updates, size, path[t], share * rates[0])
                    if t:
                        transitions[which][path[t - 1], path[t]] += share * rates[1]
