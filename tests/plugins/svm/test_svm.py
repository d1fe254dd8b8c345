"""Decision values against scikit-learn, solving the same problem with the kernel's features written out."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import LinearSVC

import srlfw
from srlfw import Learner, LearnerContext, storage
from srlfw.kernels import Vocabulary, decode
from srlfw.learning import previous_labels
from srlfw_svm.margins import SHARPNESS, margins_to_scores
from srlfw_svm.sequence import TRANSITION_SHARE
from srlfw_svm.svm import SEQUENCE_COST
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


def test_the_sequence_loss_finds_the_optimum_of_the_structured_svm(registry):
    """The reference solves the dual, with a constraint for every labeling of every sequence."""
    random = np.random.default_rng(0)
    examples = examples_of(random.integers(2, size=(18, 2)), [3] * 6, ["a", "b"])
    answers, x = random.integers(2, size=18), kernel_features(dense(examples)) / 3  # K(x, x) is 1
    paths, own = np.array(list(product(range(2), repeat=3))), np.eye(2)

    def features(sequence, path):
        steps = own[path[:-1]].T @ own[path[1:]] * TRANSITION_SHARE**0.5
        return np.append(x[3 * sequence : 3 * sequence + 3].T @ own[path], steps)

    right = answers.reshape(6, 3)
    gaps = np.array([features(s, right[s]) - features(s, path) for s in range(6) for path in paths])
    mistakes = (right[:, None] != paths).sum(axis=2).ravel()
    duals = minimize(
        lambda a: np.square(a @ gaps).sum() / 2 - a @ mistakes, np.zeros(48), bounds=[(0, None)] * 48,
        constraints={"type": "ineq", "fun": lambda a: SEQUENCE_COST * C - a.reshape(6, 8).sum(axis=1)},
    ).x  # fmt: skip
    weights = duals @ gaps
    found = scores_of(registry, examples, answers, loss="sequence", max_table_bits=14, epochs=500)
    assert found.emissions / SHARPNESS == pytest.approx(x @ weights[:-4].reshape(-1, 2), abs=0.02)
    assert found.transitions.ravel() / SHARPNESS == pytest.approx(
        weights[-4:] * TRANSITION_SHARE**0.5, abs=0.01
    )


@pytest.mark.parametrize("learner", [{"loss": "sequence"}, {"name": "perceptron"}])
def test_the_sequence_margin_learns_pairs_and_transitions(registry, learner):
    """The first label is the exclusive or of two features, and the rest can only be copied from it."""
    starts = np.random.default_rng(0).integers(2, size=(60, 2))
    rows = np.full((60, 4, 2), 2)
    rows[:, 0] = starts
    examples = examples_of(rows.reshape(-1, 2), [4] * 60, ["same", "different"])
    answers = (starts[:, 0] ^ starts[:, 1]).repeat(4)
    scores = scores_of(registry, examples, answers, **learner, c=0.2, epochs=20)
    assert (decode(examples, scores) == answers).all()


def test_a_recipe_that_extends_fast_can_set_c():
    recipe = srlfw.load_recipe("fast", {"stages.roles.identify.learner.c": 0.7})
    assert (learner := recipe.stages["roles"].identify.learner).c == 0.7 and learner.name == "perceptron"


def test_format_1_called_its_perceptrons_svms(text_run, sample, monkeypatch, tmp_path):
    """That goes for inner stages and borrowed ones too."""

    def as_stored(table):
        if not isinstance(table, dict):
            return table
        if table.get("name") == "perceptron":
            c = None if table["c"] == 0.5 else table["c"]
            return table | {"name": "svm", "kernel": "poly2", "loss": "sequence", "beam": 4, "c": c}
        return {key: as_stored(value) for key, value in table.items()}

    borrowed = {
        "stages.words": {"stage": "saved", "model": str(text_run.folder)},
        "stages.roles.train_on": "gold",
    }
    model = srlfw.train(srlfw.load_recipe("zh_text", borrowed), sample, sample.split("train")[:40])
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", 1)
        storage.save(model.content | {"recipe": as_stored(model.content["recipe"])}, tmp_path / "old")
    old = srlfw.load(tmp_path / "old")
    assert old.recipe.table() == model.recipe.table()
    assert old("他昨天在北京买了一本书。") == model("他昨天在北京买了一本书。")


def test_min_weight_drops_just_the_smaller_weights(registry):
    examples, answers = problem(6)

    def weights(**options):
        learner = registry.create(Learner, {"name": "svm", "kernel": "linear", **options})
        values = learner.fit(examples, answers, LearnerContext())["weights"]["weights"]
        return np.sort(values[values != 0])

    every, large = weights(), weights(min_weight=0.1)
    assert 0 < len(large) < len(every)
    assert large.tolist() == every[abs(every) > 0.1].tolist()


def test_weights_of_8_bits_are_rounded_ones_until_training_goes_on(registry):
    examples, answers = problem(6)
    narrow, wide = (registry.create(Learner, {"name": "perceptron", "weight_bits": n}) for n in (8, 16))
    small, large = (learner.fit(examples, answers, LearnerContext()) for learner in (narrow, wide))
    assert 2 * small["table"].nbytes == large["table"].nbytes
    assert (
        abs(small["table"] * small["scale"] - large["table"] * large["scale"]).max() < 0.51 * small["scale"]
    )
    assert narrow.fit(examples, answers, LearnerContext(earlier=small))["table"].dtype == np.int16
