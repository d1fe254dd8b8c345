from dataclasses import replace

import pytest

import srlfw
from srlfw import Argument, Corpus, Proposition, Sentence
from support import context_of, figure_1, marked, stage_of

FAST_LEARNERS = {
    "poly2": {"name": "svm"},
    "pairwise": {"name": "svm", "multiclass": "pairwise"},
    "sequence": {"name": "svm", "loss": "sequence"},
    "perceptron": {"name": "perceptron"},
    "linear": {"name": "svm", "kernel": "linear"},
    "crf": {"name": "crf", "epochs": 15},
    "thinc": {"name": "thinc", "epochs": 3, "hidden": 16, "depth": 1, "embedding": 4, "learn_rate": 0.02},
}


def rows(registry, sentence, strategy="one_stage", **options):
    stage, context = stage_of(registry, strategy, **options), context_of(registry)
    return " ".join(stage.encode(stage.units(context.batch([sentence])), [sentence], context))


def test_figure_1(registry):
    sentence = figure_1()
    assert rows(registry, sentence, "chunking") == "B-PP B-NP B-NP I-NP B-ADVP B-PP B-NP B-NP B-VP B-NP I-NP"
    assert rows(registry, sentence) == "B-AM-TMP I-AM-TMP B-A0 B-AM-ADV B-A2 I-A2 I-A2 B-V B-A1"

    shown = {}

    class Watching(srlfw.Context):
        def fit(self, stage, inputs, gold):
            shown[self.name] = " ".join(stage.encode(stage.units(self.batch(inputs)), gold, self))

    two_stages = srlfw.load_recipe("m2_svm", registry=registry).stages["roles"]
    two_stages.fit([sentence.without(["arguments"])], [sentence], Watching(context_of(registry).language))
    assert shown == {"identify": "B-A I-A B-A B-A B-A I-A I-A B-V B-A", "classify": "AM-TMP A0 AM-ADV A2 A1"}


def test_the_predicates_own_chunk_goes_word_by_word(registry):
    chunks = marked("[NP 他 们] [VP 已经 买 了] 。").chunks
    sentence = marked("[A0 他/PN 们/PN] [ADV 已经/AD] [V 买/VV] 了/AS 。/PU", chunks=chunks)
    assert rows(registry, sentence) == "B-A0 B-ADV B-V O O"
    assert rows(registry, sentence, unit="word_by_word", scheme="iobes") == "B-A0 E-A0 S-ADV S-V O O"


def test_gold_that_cuts_a_chunk_or_overlaps_takes_the_free_units_inside_it(registry):
    sentence = marked("a/NN b/NN c/NN d/NN [V e/VV] f/NN", chunks=marked("[NP a b] c d e f").chunks)
    sentence.props[0].args = [Argument(2, 6, "LATE"), Argument(1, 3, "CUTS")]
    assert rows(registry, sentence) == "O B-CUTS B-LATE B-V O"


@pytest.mark.parametrize("unit", ["chunk_by_chunk", "word_by_word"])
@pytest.mark.parametrize("scheme", ["iob2", "iobes"])
@pytest.mark.parametrize("recipe", ["m1_svm", "m2_svm"])
@pytest.mark.parametrize("learner", FAST_LEARNERS)
def test_every_learner_under_every_strategy(learner, recipe, scheme, unit, sample, registry, tmp_path):
    places = ["learner"] if recipe == "m1_svm" else ["identify.learner", "classify.learner"]
    settings = {f"stages.roles.{place}": FAST_LEARNERS[learner] for place in places}
    settings |= {"stages.roles.scheme": scheme, "stages.roles.unit": unit, "stages.roles.train_on": "gold"}
    corpus = replace(sample, splits=sample.splits | {"train": sample.split("train")[::3]})
    run = srlfw.run(recipe, corpus, settings=settings, out=tmp_path / "run", registry=registry)
    assert run.report.f1 > 35

    model = srlfw.load(run.folder, registry=registry)
    assert (
        list(model.label(s.only(["words", "pos", "predicates"]) for s in corpus.split("dev")))
        == run.predictions
    )
    unseen = Sentence(["甲", "乙", "丙"], ["FW", "IJ", "ON"], props=[Proposition(1)])
    assert next(model.label([unseen])).check().has("arguments")


@pytest.mark.parametrize("learner", FAST_LEARNERS)
@pytest.mark.parametrize("text", ["[A0 我/PN] [V 走/VV]", "[A0 我/PN] [V 走/VV] 了/AS"])
def test_one_label_only_still_gives_an_answer(learner, text, registry):
    sentence = marked(text, chunks=[])
    settings = {f"stages.roles.{step}.learner": FAST_LEARNERS[learner] for step in ("identify", "classify")}
    recipe = srlfw.load_recipe("m2_svm", settings, registry=registry)
    model = srlfw.train(recipe, Corpus("tiny", {"train": [sentence] * 12}, "zh_ctb"), registry=registry)
    assert next(model.label([sentence.only(recipe.given)])).props == sentence.props
