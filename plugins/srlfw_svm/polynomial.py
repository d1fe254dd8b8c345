"""The SVM with a degree-2 polynomial kernel, whose training time is linear in the corpus."""

import numpy as np

from srlfw import Examples, Ints, LearnerContext, Scores, State, StepScores
from srlfw.arrays import Floats, Hashes
from srlfw.features import feature_hashes
from srlfw.kernels import Vocabulary
from srlfw.learning import AnyScores, previous_labels
from srlfw_svm.dual import fit_classifiers
from srlfw_svm.learner import Svm
from srlfw_svm.margins import SHARPNESS, margins_to_scores
from srlfw_svm.pairs import LANES, most_pairs, pairs_of, score_units
from srlfw_svm.segments import fit_segments, segment_outputs, segment_scores
from srlfw_svm.sequence import fit_sequences

MIN_TABLE_BITS = 20
PAIRS_PER_WEIGHT = 8  # most pairs recur, so the table can be smaller than their number


def label_codes(labels: int, multiclass: str) -> Floats:
    """[labels, classifiers]: the side, +1 or -1, that a label takes in a classifier, or 0 for neither."""
    own = np.eye(labels, dtype=np.float32)
    if multiclass == "one_vs_all":
        return 2 * own - 1
    first, second = np.triu_indices(labels, 1)
    return np.ascontiguousarray(own[:, first] - own[:, second])


def history_hashes(previous: Ints) -> Hashes:
    """The previous labels as features."""
    labels_by_place = previous + (np.arange(previous.shape[1]) << 32)
    return feature_hashes("previous label", labels_by_place.astype(np.uint64))


def fit_polynomial(svm: Svm, examples: Examples, answers: Ints, context: LearnerContext) -> State:
    labels, history = len(examples.labels), svm.history_in(examples)
    vocabulary = Vocabulary.of(examples.features, svm.min_count)
    features = vocabulary.filter(examples.features)
    wanted = len(features) * most_pairs(features, history) // PAIRS_PER_WEIGHT
    bits = min(svm.max_table_bits, max(MIN_TABLE_BITS, wanted.bit_length()))
    pairs, codes = pairs_of(features, history, bits), label_codes(labels, svm.multiclass)
    outputs = segment_outputs(labels) if examples.structure == "segments" else codes.shape[1]
    table, transitions = np.zeros((1 << bits) + outputs + LANES, np.float32), None
    # A perceptron's steps on pairs are scaled so that `c` is what one update adds to a typical unit's score.
    rates = svm.cost / float(1 + np.square(features.values).sum(dtype=float) / len(features)) ** 2, svm.cost
    if examples.structure == "segments":
        fit_segments(table, pairs, examples, answers, rates, svm.epochs, context)
    elif svm.loss == "sequence":
        transitions = fit_sequences(table, pairs, examples, answers, rates, svm.epochs, context)
    else:
        extra = history_hashes(previous_labels(answers, examples.offsets, history, labels))
        fit_classifiers(table, pairs, extra, codes, examples, answers, svm.cost, svm.epochs, context)

    scale = float(max(table.max(), -table.min())) / np.iinfo(np.int16).max or 1.0
    table /= scale
    return {
        "features": vocabulary.hashes,
        "table": np.rint(table, out=table).astype(np.int16),  # half the size, and so of the cache misses
        "scale": scale,
        "bits": bits,
        "outputs": outputs,
        "labels": labels,
        "history": history,
        "transitions": transitions,
    }


class PolynomialScorer:
    def __init__(self, svm: Svm, state: State) -> None:
        self._svm = svm
        self._state = state
        self._vocabulary = Vocabulary(state["features"])
        self._codes = label_codes(state["labels"], svm.multiclass)

    def __call__(self, examples: Examples) -> AnyScores:
        history, undecided = self._state["history"], examples.undecided
        pairs = pairs_of(self._vocabulary.filter(examples.features), history, self._state["bits"])

        def decide(units: Ints, extra: Hashes) -> Floats:
            values = np.empty((len(units), self._state["outputs"]), np.float32)
            score_units(self._state["table"], pairs, units, extra, values)
            values *= self._state["scale"]
            return values

        own = np.zeros((len(undecided), self._state["outputs"]), np.float32)
        own[undecided] = decide(np.flatnonzero(undecided), np.empty((len(own), 0), np.uint64))
        if examples.structure == "segments":
            return segment_scores(self._state["table"], self._state["scale"], pairs.shift, own, examples)
        if not history:
            transitions = self._state["transitions"]
            return Scores(
                SHARPNESS * self._by_label(own), None if transitions is None else SHARPNESS * transitions
            )

        def step(units: Ints, previous: Ints) -> Floats:
            scores = margins_to_scores(self._by_label(own[units] + decide(units, history_hashes(previous))))
            scores[~undecided[units]] = 0
            return scores

        return StepScores(step, history, self._svm.beam)

    def _by_label(self, values: Floats) -> Floats:
        if self._svm.multiclass == "one_vs_all":
            return values
        return np.sign(values) @ self._codes.T / np.float32(2)  # votes, less a constant
