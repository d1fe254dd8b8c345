"""The linear one-vs-all SVM, solved by scikit-learn's liblinear."""

import warnings
from threading import Lock

import numpy as np

from srlfw import Examples, Ints, LearnerContext, Scores, State, StepScores
from srlfw.arrays import Floats
from srlfw.kernels import LinearWeights, Vocabulary
from srlfw.learning import previous_labels
from srlfw_svm.margins import SHARPNESS, margins_to_scores

TOLERANCE = 0.1  # liblinear's own default for its dual solver
NEGLIGIBLE = 2e-3  # against a margin of 1

_liblinear = Lock()  # it has one random generator, so fits in two threads would disturb each other


def fit_linear(
    examples: Examples, answers: Ints, c: float, history: int, min_count: int, context: LearnerContext
) -> State:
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
    classes, features = np.nonzero(abs(weights[:, : len(vocabulary)]) > NEGLIGIBLE)
    packed = LinearWeights.pack(
        vocabulary.hashes[features], solver.classes_[classes], weights[classes, features], bias, seen=answers
    )
    return {"weights": packed, "after": after}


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
