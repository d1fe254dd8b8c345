"""Every built-in plugin keeps its contract, and each check catches a plugin that breaks it."""

from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest

import entity_plugin
import srlfw
from entity_plugin import Links
from srlfw import Chunk, Column, RecordError, Scores, Sentence, hookimpl
from srlfw.reading import Record
from srlfw_strategies.chunking import Chunking


def marks_of(check):
    return [pytest.mark.encoder] if getattr(check.entry.thing, "extra", None) == "encoder" else []


@pytest.mark.parametrize(
    "check", [pytest.param(check, id=str(check), marks=marks_of(check)) for check in srlfw.checks("srlfw")]
)
def test_built_in_plugins(check):
    if check.entry.name in ("saved", "cpb"):  # neither works without other files
        assert check.fault()[0] == "skipped"
    else:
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


def takes_a_sequence_for_a_proposition(units):
    return Column.of(units.batch.predicates[units.sequence] - units.predicate)


counts_the_batch.__name__ = takes_a_sequence_for_a_proposition.__name__ = "tried"


class Listed(srlfw.TemplateGroup):
    """A sound group, with an option that has no default."""

    name = "tried"
    words: Path

    @classmethod
    def check_options(cls, folder):
        (folder / "words.txt").write_text("他", "utf-8")
        return [{"words": str(folder / "words.txt")}]

    @srlfw.unit_template()
    def is_listed(self, unit):
        return unit.words[0] in self.words.read_text("utf-8")


class PeeksOnRequest(srlfw.TemplateGroup):
    name = "tried"
    peeks: bool = False

    @classmethod
    def check_options(cls, folder):
        return [{}, {"peeks": True}]

    @srlfw.unit_template()
    def peek(self, unit):
        return self.peeks and unit.sentence.has("chunks")


def rule(write, gives="chunks", needs=("words",), **more):
    """A stage that learns nothing, and calls `write` on each sentence."""

    class Rule(srlfw.Predictor):
        def predict(self, batch):
            for sentence in batch.sentences:
                write(sentence)

    own = {"name": "tried", "gives": gives, "needs": needs, "load": lambda *_: Rule(), "__module__": __name__}
    return type("Tried", (srlfw.Stage,), own | more)


def no_chunks(sentence):
    sentence.chunks = []


def setting(**values):
    def write(sentence):
        for key, value in values.items():
            setattr(sentence, key, value(sentence))

    return write


def first_word(sentence):
    return [Chunk(0, 1, sentence.words[0])]


def first_tag(sentence):
    return [Chunk(0, 1, sentence.pos[0])] if sentence.pos else []


def new_predicates(sentence):
    sentence.props = [srlfw.Proposition(0, []) for _ in sentence.words[:1]]


class ForgetsTuples(srlfw.Stage):
    name = "tried"
    gives = "chunks"
    learns_from: ClassVar = frozenset()

    def fit(self, inputs, gold, context):
        return {"pair": ("a", "b")}

    def load(self, state, context):
        chunks = [Chunk(0, 1, type(state["pair"]).__name__)]
        return rule(setting(chunks=lambda s: chunks[: len(s.words)]))().load(state, context)


def links(**changes):
    methods = {key: classmethod(value) for key, value in changes.items() if callable(value)}
    return type("Tried", (Links,), {"name": "tried"} | changes | methods)


class Spaced(srlfw.Format):
    """A sound format."""

    name = "tried"

    def parse(self, text):
        if not text.startswith("> "):
            raise RecordError("a line starts with >")
        return Sentence(text.split()[1:])

    def write(self, sentence):
        return " ".join([">", *sentence.words]) + "\n"

    def recognizes(self, lines):
        return lines[0].startswith("> ")


def spaced(**changes):
    return type("Tried", (Spaced,), {"__module__": __name__} | changes)


def checks_of(thing, hook, registry):
    plugin = type("Plugin", (), {f"srlfw_{hook}": hookimpl(lambda self: [thing])})
    registry = registry.with_plugin(entity_plugin, "entities").with_plugin(plugin, "their-package")
    return srlfw.checks("Their_Package", registry=registry)


def every_line(self, lines):
    return (Record(number, line if line.strip() else "> blank") for number, line in enumerate(lines, 1))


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
        (
            "templates",
            srlfw.template("predicate")(takes_a_sequence_for_a_proposition),
            "gives_the_same_for_some_of_the_propositions",
        ),
        (
            "templates",
            as_template(lambda unit: unit.sentence.has("entities")),
            "gives_the_same_with_gold_hidden",
        ),
        (
            "templates",
            as_template(lambda unit: unit.sentence.has("pos"), "lexicon"),
            "gives_the_same_with_gold_hidden",
        ),
        ("templates", Listed, None),
        ("templates", PeeksOnRequest, "gives_the_same_with_gold_hidden"),
        ("stages", rule(no_chunks), None),
        ("stages", rule(lambda sentence: None), "writes_its_layers"),
        ("stages", rule(setting(chunks=lambda s: [Chunk(0, 99, "NP")])), "writes_well_formed_layers"),
        ("stages", rule(setting(pos=lambda s: [1] * len(s.words)), "pos"), "writes_well_formed_layers"),
        ("stages", rule(lambda s: s.extra.update(readings=["a"]), "readings"), "writes_well_formed_layers"),
        ("stages", rule(setting(words=lambda s: list(s.text)), "words", ()), "writes_well_formed_layers"),
        ("stages", rule(setting(chunks=lambda s: [], pos=lambda s: s.words)), "leaves_other_layers_alone"),
        ("stages", rule(setting(chunks=lambda s: [], extra=lambda s: {})), "leaves_other_layers_alone"),
        ("stages", rule(new_predicates, "predicates"), "leaves_other_layers_alone"),
        ("stages", rule(new_predicates, ("predicates", "arguments")), "keeps_what_a_sentence_has"),
        ("stages", rule(setting(chunks=first_tag)), "reads_only_what_it_needs"),
        ("stages", rule(setting(chunks=first_tag), needs=("pos",)), None),
        ("stages", rule(no_chunks, fit=lambda *_: {}), "learns_its_training_sentences"),
        ("stages", rule(setting(chunks=first_word)), "copes_with_an_empty_sentence"),
        ("stages", ForgetsTuples, "survives_saving_and_loading"),
        ("layers", links(), None),
        (
            "layers",
            type("Tried", (srlfw.Layer,), {"name": "tried", "example": lambda s: (1, 2)}),
            "survives_writing_and_reading",
        ),
        ("layers", links(check=lambda cls, sentence: None), "refuses_malformed_values"),
        ("layers", links(by_word=lambda cls, sentence: ["O"]), "can_be_scored_and_read"),
        ("layers", links(items=lambda cls, sentence: [1]), "can_be_scored_and_read"),
        ("layers", links(moved=lambda cls, value, places, length: value), "follows_its_words"),
        ("layers", links(merged=lambda cls, first, second, start: [first, second]), "follows_its_words"),
        ("formats", Spaced, None),
        ("formats", spaced(parse=srlfw.Format.parse), None),
        ("formats", spaced(write=srlfw.Format.write, example="> a b\n"), None),
        ("formats", spaced(example="a b\n"), "reads_its_example"),
        ("formats", spaced(parse=lambda self, text: Sentence(text.split())), "reads_what_it_writes"),
        ("formats", spaced(lossless=True), "reads_what_it_writes"),
        (
            "formats",
            spaced(parse=srlfw.Format.parse, write=lambda self, sentence: " ".join(sentence.pos)),
            "takes_missing_layers",
        ),
        ("formats", spaced(records=every_line), "ignores_blank_lines_at_the_ends"),
        (
            "formats",
            spaced(parse=lambda self, text: Sentence(text.split("> ")[1].split())),
            "refuses_damaged_files",
        ),
        ("formats", spaced(recognizes=lambda self, lines: True), "recognizes_only_its_own_files"),
        ("formats", spaced(recognizes=lambda self, lines: False), "recognizes_only_its_own_files"),
    ],
)
def test_each_check_fails_just_the_plugin_that_is_broken_that_way(registry, hook, thing, failing):
    checks = checks_of(thing, hook, registry)
    assert checks
    assert {check.test.__name__ for check in checks if check.fault()} == {failing} - {None}


@pytest.mark.parametrize(
    ("hook", "thing", "cause"),
    [
        ("layers", links(name="offsets"), "for another purpose"),
        ("layers", links(rests_on=("entites",)), "one is unknown"),
        ("layers", links(example=lambda cls, sentence: 7), "`example` gave a value that `check` refuses"),
        ("stages", rule(no_chunks, "links"), "`needs` must list that"),
        ("templates", as_template(lambda unit: 1, "entites"), "which no layer is"),
        ("templates", type("Tried", (Listed,), {"check_options": lambda folder: [{}]}), "`check_options`"),
        ("formats", spaced(parse=srlfw.Format.parse, write=srlfw.Format.write), "neither"),
    ],
)
def test_a_plugin_that_cannot_be_set_up_fails_with_one_cause(registry, hook, thing, cause):
    ((verdict, message),) = {check.fault() for check in checks_of(thing, hook, registry)}
    assert verdict == "failed" and cause in message


def test_the_plugin_with_new_layers_passes(cli):
    checked = cli("plugins", "check", entity_plugin.__file__)
    assert (checked.status, checked.err.strip()) == (0, "8 passed")


def test_a_format_that_is_only_written_can_be_converted_to():
    assert "".join(srlfw.convert([Sentence(["a"])], spaced(parse=srlfw.Format.parse)())) == "> a\n"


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
    assert "did you mean 'crf'" in cli("plugins", "check", "crff").err
