"""Decision values against scikit-learn, solving the same problem with the kernel's features written out."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import LinearSVC

from srlfw import Learner, LearnerContext
from srlfw.kernels import Vocabulary, decode
from srlfw.learning import previous_labels
from srlfw_svm.margins import SHARPNESS, margins_to_scores
from support import examples_of

C = 0.05


def problem(labels, structure="independent"):
    random = np.random.default_rng(labels)
    rows = random.integers(4, size=(90, 3))
    answers = (rows[:, 0] * rows[:, 1] + rows[:, 2] * 5 + (random.random(90) < 0.1)) % labels
    names = [str(label) for label in range(labels)]
    return examples_of(rows, [6] * 15, names, structure=structure, numbers=random.random(90)), answers


def scores_of(registry, examples, answers, **options):
    learner = registry.create(Learner, {"name": "svm", "c": C, "epochs": 200, **options})
    return learner.load(learner.fit(examples, answers, LearnerContext()))(examples)


def dense(examples):
    return Vocabulary.of(examples.features).matrix(examples.features).toarray().astype(float)


def kernel_features(x):
    """φ, such that φ(x)·φ(y) = (x·y + 1)²."""
    expansion = PolynomialFeatures(2).fit(x)
    mapped = expansion.transform(x) * np.where(expansion.powers_.max(axis=1) == 1, np.sqrt(2), 1)
    assert mapped @ mapped.T == pytest.approx((x @ x.T + 1) ** 2)
    return mapped


def reference(x, sides, of=None):
    solver = LinearSVC(C=C, fit_intercept=False, tol=1e-8, max_iter=100_000).fit(x, sides)
    return solver.decision_function(x if of is None else of)


@pytest.mark.parametrize("labels", [3, 6, 14])  # few outputs and many take different loops
def test_one_vs_all_decision_values(registry, labels):
    examples, answers = problem(labels)
    x = kernel_features(dense(examples))
    seen = np.unique(answers)
    expected = np.transpose([reference(x, answers == label) for label in seen])
    assert scores_of(registry, examples, answers).emissions[:, seen] / SHARPNESS == pytest.approx(
        expected, abs=0.03
    )


def test_pairwise_votes(registry):
    examples, answers = problem(4)
    x, votes, closest = kernel_features(dense(examples)), np.zeros((90, 4)), np.full(90, np.inf)
    for first, second in combinations(range(4), 2):
        inside = np.isin(answers, [first, second])
        values = reference(x[inside], answers[inside] == first, of=x)
        votes[range(90), np.where(values > 0, first, second)] += 1
        closest = np.minimum(closest, abs(values))
    clear = closest > 0.02
    assert clear.sum() > 60
    assert (
        scores_of(registry, examples, answers, multiclass="pairwise").emissions[clear] / SHARPNESS + 1.5
        == votes[clear]
    ).all()


@pytest.mark.parametrize("kernel", ["poly2", "linear"])
def test_the_two_previous_labels_are_features_like_any_other(registry, kernel):
    examples, answers = problem(3, "chain")
    previous = previous_labels(answers, examples.offsets, 2, 3)
    x = np.hstack([dense(examples), np.eye(4)[previous].reshape(90, -1)])
    x = kernel_features(x) if kernel == "poly2" else np.hstack([x, np.ones((90, 1))])
    expected = margins_to_scores(np.transpose([reference(x, answers == label) for label in range(3)]))
    found = scores_of(registry, examples, answers, kernel=kernel).step(np.arange(90), previous)
    assert found == pytest.approx(expected, abs=0.15)


def test_the_sequence_margin_learns_pairs_and_transitions(registry):
    """The first label is the exclusive or of two features, and the rest can only be copied from it."""
    starts = np.random.default_rng(0).integers(2, size=(60, 2))
    rows = np.full((60, 4, 2), 2)
    rows[:, 0] = starts
    examples = examples_of(rows.reshape(-1, 2), [4] * 60, ["same", "different"])
    answers = (starts[:, 0] ^ starts[:, 1]).repeat(4)
    assert (
        decode(examples, scores_of(registry, examples, answers, loss="sequence", c=0.2, epochs=20)) == answers
    ).all()
