from dataclasses import replace

import pytest

import srlfw
from srlfw import Corpus, Proposition, Reporter, SrlfwError
from support import marked


class Notes(Reporter):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


class Spy(srlfw.Stage):
    """Keeps what it is shown."""

    name = "spy"
    gives = "arguments"

    @property
    def needs(self):
        return {"words", "predicates", "chunks"}

    def fit(self, inputs, gold, context):
        return {"inputs": [srlfw.to_json(sentence) for sentence in inputs]}

    def load(self, state, context):
        return srlfw.Predictor()


class Memory(srlfw.Stage):
    """A chunker that says whether it trained on the sentence."""

    name = "memory"
    gives = "chunks"

    @property
    def needs(self):
        return {"words"}

    def fit(self, inputs, gold, context):
        return {"seen": [sentence.words for sentence in inputs]}

    def load(self, state, context):
        class Recall(srlfw.Predictor):
            def predict(self, batch):
                for s in batch.sentences:
                    s.chunks = [srlfw.Chunk(0, 1, "seen" if s.words in state["seen"] else "new")]

        return Recall()


def shown_to_the_role_stage(sample, train_on):
    class Plugin:
        @srlfw.hookimpl
        def srlfw_stages(self):
            return [Spy, Memory]

    registry = srlfw.Registry()
    registry.add(Plugin, "test")
    stages = {"roles": {"stage": "spy", "train_on": train_on}, "chunks": {"stage": "memory"}}
    recipe = srlfw.Recipe.from_table({"stages": stages, "calibration": {"share": 0}}, registry, "test")
    state = srlfw.train(recipe, sample, registry=registry).content["stages"]["roles"]
    return [srlfw.from_json(line) for line in state["inputs"]]


def test_a_stage_sees_only_given_and_earlier_layers(sample):
    shown = shown_to_the_role_stage(sample, "gold")
    assert [s.chunks for s in shown] == [s.chunks for s in sample.split("train")]
    assert not any(s.tree or any(prop.args is not None for prop in s.props) for s in shown)


def test_cross_validation_never_predicts_a_sentence_that_it_trained_on(sample):
    shown = shown_to_the_role_stage(sample, "predicted")
    assert {chunk.label for sentence in shown for chunk in sentence.chunks} == {"new"}


def test_the_same_seed_gives_the_same_model_for_any_number_of_jobs(sample, sample_run, tmp_path):
    again = srlfw.run("m2_svm", sample, jobs=2, out=tmp_path / "again")
    assert (again.folder / "model.srlfw").read_bytes() == (sample_run.folder / "model.srlfw").read_bytes()
    assert again.predictions == sample_run.predictions


def test_unannotated_sentences_and_propositions_are_left_out_and_counted(sample):
    train, dev = sample.split("train")[:100], sample.split("dev")
    blank = [replace(s, props=None) for s in train[:30]] + [s.without(["arguments"]) for s in train[30:50]]
    partly = [replace(s, props=[*s.props, Proposition(len(s.words) - 1)]) for s in train if s.props]
    settings = {
        "stages.chunks": False,
        "given": ["words", "pos", "predicates", "chunks"],
        "calibration.share": 0,
    }

    def predictions(sentences, reporter=None):
        corpus = replace(sample, splits={"train": sentences, "dev": dev})
        return srlfw.run("m1_svm", corpus, settings=settings, reporter=reporter).predictions

    assert predictions(partly + blank, notes := Notes()) == predictions([s for s in train if s.props])
    assert any(f"{len(partly)} training propositions" in note for note in notes.notes)
    assert any("training sentences that lack arguments" in note for note in notes.notes)


def test_dev_joins_training_only_when_test_is_scored(sample):
    sizes = [
        srlfw.run("chunk_svm", sample, split=split, settings={"train_on_dev": True}).report.details
        for split in ("dev", "test")
    ]
    assert [details["training_sentences"] for details in sizes] == [384, 432]


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        (marked("[NP 书/NN]"), "no training sentence of tiny has it"),
        (marked("[NP 书/NN]", props=[]), "no arguments to learn from"),
    ],
)
def test_a_corpus_with_nothing_to_learn_gets_a_message(sentence, message):
    with pytest.raises(SrlfwError, match=message):
        srlfw.run("m1_svm", Corpus("tiny", {"train": [sentence] * 4, "dev": [marked("另/NN")]}, "zh_ctb"))
