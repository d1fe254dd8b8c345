"""Every built-in plugin keeps its contract, and each check catches a plugin that breaks it."""

from pathlib import Path

import numpy as np
import pytest

import srlfw
from srlfw import Column, Scores, hookimpl
from srlfw_strategies.chunking import Chunking


def marks_of(check):
    return [pytest.mark.encoder] if getattr(check.entry.thing, "extra", None) == "encoder" else []


@pytest.mark.parametrize(
    "check", [pytest.param(check, id=str(check), marks=marks_of(check)) for check in srlfw.checks("srlfw")]
)
def test_built_in_plugins(check):
    check()


class Table(srlfw.Learner):
    """A sound learner: the last label seen with a unit's first feature."""

    name = "tried"

    def fit(self, examples, answers, training):
        return {"keys": self.keys(examples), "answers": answers}

    def load(self, state):
        known = dict(zip(state["keys"].tolist(), state["answers"].tolist(), strict=True))
        return lambda examples: Scores(self.scores(known, examples))

    def keys(self, examples):
        return examples.features.hashes[examples.features.offsets[:-1]]

    def scores(self, known, examples):
        return np.eye(len(examples.labels))[[known.get(key, 0) for key in self.keys(examples).tolist()]]


class LearnsNothing(Table):
    def scores(self, known, examples):
        return np.zeros(examples.allowed.shape)


class Overbearing(Table):
    def scores(self, known, examples):
        return super().scores(known, examples) * 1e33 - 1e33


class Unseeded(Table):
    def fit(self, examples, answers, training):
        return super().fit(examples, answers, training) | {"scale": 1 + np.random.default_rng().random()}

    def load(self, state):
        scorer = super().load(state)
        return lambda examples: Scores(scorer(examples).emissions * state["scale"])


class NeedsAPickle(Table):
    def fit(self, examples, answers, training):
        return super().fit(examples, answers, training) | {"library": object()}


KEPT_OUTSIDE = {}


class KeepsAGlobal(Table):
    def fit(self, examples, answers, training):
        KEPT_OUTSIDE.update(super().fit(examples, answers, training))
        return {}

    def load(self, state):
        return super().load(KEPT_OUTSIDE)


class KnowsOnlyTraining(Table):
    def scores(self, known, examples):
        return np.eye(len(examples.labels))[[known[key] for key in self.keys(examples).tolist()]]


class LosesAChunk(Chunking):
    name = "tried"

    def annotate(self, units, labeling):
        super().annotate(units, labeling)
        for sentence in units.batch.sentences:
            del sentence.chunks[-1:]


def as_template(function, *needs):
    function.__name__ = "tried"
    return srlfw.unit_template(*needs)(function)


def reads_the_answer(unit):
    return any(arg.start == unit.start for prop in unit.sentence.props for arg in prop.args or ())


def counts_the_batch(units):
    return Column.of(units.start)


counts_the_batch.__name__ = "tried"


@pytest.mark.parametrize(
    ("hook", "thing", "failing"),
    [
        ("learners", Table, None),
        ("learners", LearnsNothing, "learns_a_toy_task"),
        ("learners", Overbearing, "respects_constraints"),
        ("learners", Unseeded, "repeats_under_a_seed"),
        ("learners", NeedsAPickle, "survives_saving_and_loading"),
        ("learners", KeepsAGlobal, "survives_saving_and_loading"),
        ("learners", KnowsOnlyTraining, "copes_with_empty_and_unseen_input"),
        ("strategies", LosesAChunk, "labels_turn_back_into_annotation"),
        ("templates", as_template(lambda unit: unit.tags[0], "pos"), None),
        ("templates", as_template(lambda unit: unit.tags[0]), "gives_the_same_with_gold_hidden"),
        ("templates", as_template(reads_the_answer, "predicate"), "gives_the_same_with_gold_hidden"),
        ("templates", srlfw.template()(counts_the_batch), "gives_the_same_in_any_batch"),
    ],
)
def test_each_check_fails_just_the_plugin_that_is_broken_that_way(registry, hook, thing, failing):
    plugin = type("Plugin", (), {f"srlfw_{hook}": hookimpl(lambda self: [thing])})
    checks = srlfw.checks("Their_Package", registry=registry.with_plugin(plugin, "their-package"))
    assert [check.test.__name__ for check in checks if check.fault()] == ([failing] if failing else [])


def test_the_command_names_what_failed_and_what_it_skipped(cli, monkeypatch):
    Path("mine.py").write_text(
        "import srlfw\n"
        "@srlfw.unit_template()\n"
        "def peeks(unit):\n    return unit.sentence.tree is None\n"
        "@srlfw.hookimpl\n"
        "def srlfw_templates():\n    return [peeks]\n"
    )
    failed = cli("plugins", "check", "mine.py")
    assert failed.status == 1
    assert "failed  template peeks" in failed.out

    monkeypatch.setattr("srlfw.plugins.registry.distributions", lambda name: [])
    skipped = cli("plugins", "check", "encoder")
    assert skipped.status == 0
    assert "skipped learner encoder" in skipped.out
    assert "install the extra 'encoder'" in cli("run", "encoder").err
    assert "did you mean 'svm'" in cli("plugins", "check", "svn").err
