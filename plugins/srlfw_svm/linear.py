"""The linear one-vs-all SVM, solved by scikit-learn's liblinear, which cannot go on from earlier weights."""

import warnings
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from srlfw import Examples, Ints, LearnerContext, Scores, State, StepScores
from srlfw.arrays import Floats
from srlfw.kernels import LinearWeights, Vocabulary, kernel
from srlfw.learning import LAST_RESORT, previous_labels
from srlfw_svm.continuing import MARGIN, NEGLIGIBLE, NEW_LABEL
from srlfw_svm.margins import SHARPNESS, margins_to_scores

TOLERANCE = 0.1  # liblinear's own default for its dual solver

_liblinear = Lock()  # it has one random generator, so fits in two threads would disturb each other


def fit_linear(
    examples: Examples, answers: Ints, c: float, history: int, min_count: int, min_weight: float,
    context: LearnerContext,
) -> State:  # fmt: skip
    from scipy.sparse import csr_array, hstack
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    labels = len(examples.labels)
    vocabulary = Vocabulary.of(examples.features, min_count)
    # Each previous label is one of labels + 1 features.
    previous = previous_labels(answers, examples.offsets, history, labels) + np.arange(history) * (labels + 1)
    rows = np.arange(len(answers) + 1, dtype=np.int32) * history
    seen_before = csr_array(
        (np.ones(previous.size, np.float32), previous.ravel().astype(np.int32), rows),
        shape=(len(answers), history * (labels + 1) + 1),
    )
    matrix = hstack([vocabulary.matrix(examples.features), seen_before], format="csr")

    solver = LinearSVC(C=c, dual=True, tol=TOLERANCE, random_state=context.seed)
    for _ in context.reporter.track(range(1), context.description):
        with _liblinear, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            solver.fit(matrix, answers)

    weights, intercepts = solver.coef_, solver.intercept_
    if len(solver.classes_) == 2:  # one classifier stands for both
        weights, intercepts = np.vstack([-weights, weights]), np.hstack([-intercepts, intercepts])
    bias = np.zeros(labels, np.float32)
    bias[solver.classes_] = intercepts
    after = np.zeros((history, labels + 1, labels), np.float32)
    after[..., solver.classes_] = weights[:, len(vocabulary) : -1].T.reshape(
        history, labels + 1, len(weights)
    )
    classes, features = np.nonzero(abs(weights[:, : len(vocabulary)]) > min_weight)
    packed = LinearWeights.pack(
        vocabulary.hashes[features], solver.classes_[classes], weights[classes, features], bias, seen=answers
    )
    return {"weights": packed, "after": after}


def continue_linear(
    examples: Examples, answers: Ints, c: float, epochs: int, earlier: State, context: LearnerContext
) -> State:
    """Minimize the distance from the `earlier` weights, in place of the weights' own size."""
    features, labels = examples.features, len(examples.labels)
    vocabulary, (history, _, old) = Vocabulary.of(features), earlier["after"].shape
    hashes, outputs, values = LinearWeights(earlier["weights"]).unpack()
    rows = vocabulary.numbers(hashes)
    is_met = rows >= 0

    # One row for each feature, then those of the previous labels, then the bias.
    weights = np.zeros((len(vocabulary) + history * (labels + 1) + 1, labels), np.float32)
    own, after, bias = np.split(weights, [len(vocabulary), -1])
    own[rows[is_met], outputs[is_met]] = values[is_met]
    after = after.reshape(history, labels + 1, labels)
    after[:, [*range(old), labels], :old] = earlier["after"]
    seen = np.flatnonzero(earlier["weights"]["bias"] > LAST_RESORT)
    bias[:] = NEW_LABEL
    bias[0, seen] = earlier["weights"]["bias"][seen]

    previous = previous_labels(answers, examples.offsets, history, labels) + np.arange(history) * (labels + 1)
    extra = np.hstack([len(vocabulary) + previous, np.full((len(answers), 1), len(weights) - 1)])
    table = features.offsets, vocabulary.numbers(features.hashes), features.values
    duals, random = np.zeros((len(answers), labels), np.float32), np.random.default_rng(context.seed)
    for _ in context.reporter.track(range(epochs), context.description):
        _descend(weights, table, extra, answers, duals, random.permutation(len(answers)), c)

    numbers, classes = np.nonzero(abs(own) > NEGLIGIBLE)
    packed = LinearWeights.pack(
        np.append(hashes[~is_met], vocabulary.hashes[numbers]), np.append(outputs[~is_met], classes),
        np.append(values[~is_met], own[numbers, classes]), bias[0], seen=np.append(seen, answers),
    )  # fmt: skip
    return {"weights": packed, "after": after.copy()}


# As in `dual.py`, with the kernel x·y and a smaller margin.
@kernel
def _descend(
    weights: Floats, features: tuple[Ints, NDArray[np.int32], Floats], extra: Ints, answers: Ints,
    duals: Floats, order: Ints, c: float,
) -> None:  # fmt: skip
    offsets, numbers, values = features
    for unit in order:
        start, end = offsets[unit], offsets[unit + 1]
        length = extra.shape[1] + (values[start:end] ** 2).sum()
        for label in range(weights.shape[1]):
            side, old, value = 1 if label == answers[unit] else -1, duals[unit, label], 0.0
            for item in range(start, end):
                value += values[item] * weights[numbers[item], label]
            for row in extra[unit]:
                value += weights[row, label]
            duals[unit, label] = max(
                0.0, old - (side * value - MARGIN + old / (2 * c)) / (length + 1 / (2 * c))
            )
            step = side * (duals[unit, label] - old)
            if step:
                for item in range(start, end):
                    weights[numbers[item], label] += step * values[item]
                for row in extra[unit]:
                    weights[row, label] += step


class LinearScorer:
    def __init__(self, state: State, beam: int) -> None:
        self._beam = beam
        self._weights = LinearWeights(state["weights"])
        self._after = state["after"]  # [how far back, the label there, label]

    def __call__(self, examples: Examples) -> Scores | StepScores:
        own, history = self._weights.scores(examples.features), len(self._after)
        if not history:
            return Scores(SHARPNESS * own)

        def step(units: Ints, previous: Ints) -> Floats:
            return margins_to_scores(own[units] + self._after[np.arange(history), previous].sum(axis=1))

        return StepScores(step, history, self._beam)
