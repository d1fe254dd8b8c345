"""The SVM with a degree-2 polynomial kernel, in time linear in the corpus.

Each binary classifier minimizes |w|²/2 + C * sum of max(0, 1 - y w·φ(x))², by dual coordinate descent
(Hsieh and others 2008) on the explicit weights of `pairs`.
"""

import os

import numpy as np

from srlfw import (
    Examples,
    Floats,
    Hashes,
    Ints,
    Scores,
    State,
    StepScores,
    Training,
    feature_hashes,
    previous_labels,
)
from srlfw.kernels import Vocabulary, kernel
from srlfw_svm.learner import Svm
from srlfw_svm.margins import margins_to_scores
from srlfw_svm.pairs import (
    Rows,
    Scratch,
    add_example,
    decision,
    decisions,
    expand,
    known_rows,
    score_units,
    scratch_for,
)

DEFAULT_C = 0.002
RESTING = -1.0  # in place of a dual variable that is 0 and far from mattering
REST_MARGIN = float(os.environ.get("RM", 1.3))
WAKE_EVERY = 8  # epochs
MIN_TABLE_BITS = 20


def label_codes(labels: int, multiclass: str) -> Floats:
    """[labels, classifiers]: the side, +1 or -1, that a label takes in a classifier, or 0 for neither."""
    own = np.eye(labels, dtype=np.float32)
    if multiclass == "one_vs_all":
        return 2 * own - 1
    first, second = np.triu_indices(labels, 1)
    return np.ascontiguousarray(own[:, first] - own[:, second])


def history_hashes(previous: Ints) -> Hashes:
    """The previous labels as features."""
    return feature_hashes(
        "previous label", (previous + (np.arange(previous.shape[1]) << 32)).astype(np.uint64)
    )


def fit_polynomial(options: Svm, examples: Examples, answers: Ints, training: Training) -> State:
    labels, history = len(examples.labels), options.history_in(examples)
    vocabulary = Vocabulary.of(examples.features, options.min_count)
    rows = known_rows(examples.features, vocabulary)
    extra = history_hashes(previous_labels(answers, examples.offsets, history, labels))
    scratch = scratch_for(rows, history)
    codes = label_codes(labels, options.multiclass)
    outputs = np.nonzero(codes)[1].reshape(labels, -1)  # the classifiers that each label takes part in

    bits = min(
        options.max_table_bits, max(MIN_TABLE_BITS, (len(answers) * len(scratch.slots) // 8).bit_length())
    )
    table, shift = np.zeros((1 << bits) + codes.shape[1], np.float32), np.uint64(64 - bits)
    duals = np.zeros((len(answers), outputs.shape[1]), np.float32)
    open_units = np.flatnonzero(examples.allowed.sum(axis=1) > 1)
    random = np.random.default_rng(training.seed)
    for epoch in training.reporter.track(range(options.epochs), training.description):
        if epoch % WAKE_EVERY == 0:
            np.maximum(duals, 0, out=duals)
        order = random.permutation(open_units)
        _descend(
            table, shift, rows, extra, answers, codes, outputs, duals, order, options.c or DEFAULT_C, scratch
        )

    scale = float(max(table.max(), -table.min())) / np.iinfo(np.int16).max or 1.0
    table /= scale
    return {
        "features": vocabulary.hashes, "table": np.rint(table, out=table).astype(np.int16), "bits": bits,
        "scale": scale, "labels": labels, "history": history,
    }  # fmt: skip


# gradient = y w·φ(x) - 1 + α/2C;  α ← max(0, α - gradient / (K(x, x) + 1/2C));  w ← w + Δα y φ(x)
@kernel
def _descend(
    table: Floats, shift: np.uint64, rows: Rows, extra: Hashes, answers: Ints,
    codes: Floats, outputs: Ints, duals: Floats, order: Ints, c: float, scratch: Scratch,
) -> None:  # fmt: skip
    values = np.empty(codes.shape[1], np.float32)
    for unit in order:
        label, own = answers[unit], duals[unit]
        awake = 0
        for dual in own:
            awake += dual != RESTING
        if not awake:
            continue
        pairs = expand(rows, unit, extra[unit], False, shift, scratch)
        all_at_once = 8 * awake > len(values) >= 12
        if all_at_once:
            decisions(table, scratch, pairs, values)
        length = 1.0 + extra.shape[1]
        for item in range(rows.offsets[unit], rows.offsets[unit + 1]):
            length += rows.values[item] ** 2
        for place, output in enumerate(outputs[label]):
            if own[place] == RESTING:
                continue
            side = codes[label, output]
            margin = side * (values[output] if all_at_once else decision(table, scratch, pairs, output))
            dual = max(0.0, own[place] - (margin - 1 + own[place] / (2 * c)) / (length**2 + 1 / (2 * c)))
            if dual != own[place]:
                add_example(table, scratch, pairs, output, side * (dual - own[place]))
            own[place] = RESTING if dual == 0 and margin > REST_MARGIN else dual


class PolynomialScorer:
    def __init__(self, options: Svm, state: State) -> None:
        self._options = options
        self._state = state
        self._vocabulary = Vocabulary(state["features"])
        self._codes = label_codes(state["labels"], options.multiclass)

    def __call__(self, examples: Examples) -> Scores | StepScores:
        history = self._state["history"]
        rows = known_rows(examples.features, self._vocabulary)
        scratch = scratch_for(rows, history)
        is_open = examples.allowed.sum(axis=1) > 1

        def decide(units: Ints, extra: Hashes) -> Floats:
            out = np.empty((len(units), self._codes.shape[1]), np.float32)
            score_units(
                self._state["table"], np.uint64(64 - self._state["bits"]), rows, units, extra, scratch, out
            )
            out *= self._state["scale"]
            return out

        own = np.zeros((len(is_open), self._codes.shape[1]), np.float32)
        own[is_open] = decide(np.flatnonzero(is_open), np.empty((len(own), 0), np.uint64))
        if not history:
            return Scores(self._by_label(own))

        def step(units: Ints, previous: Ints) -> Floats:
            scores = margins_to_scores(self._by_label(own[units] + decide(units, history_hashes(previous))))
            scores[~is_open[units]] = 0
            return scores

        return StepScores(step, history, self._options.beam)

    def _by_label(self, values: Floats) -> Floats:
        if self._options.multiclass == "one_vs_all":
            return values
        return np.sign(values) @ self._codes.T / np.float32(2)
