"""Training that goes on from an earlier model."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import srlfw
from srlfw import Proposition, SrlfwError
from srlfw.storage import content_key
from support import marked, write_jsonl

TOOL = marked("[ARG0 他/PN] [TOOL 用/P 锄头/GEAR] [V 挖/VV] [ARG1 土豆/NN]")


def f1(model, sentences):
    return srlfw.evaluate(model, srlfw.Corpus("some", {"train": sentences}), split="train").report.f1


def continued(model, sentences, recipe=None):
    return srlfw.train(recipe or model.recipe, srlfw.Corpus("fixes", {"train": sentences}), from_model=model)


def spans(sentence):
    return [[(arg.start, arg.end, arg.role) for arg in prop.args] for prop in sentence.props]


def roles_by(sample, strategy, learner, **options):
    templates = [
        "word",
        "pos",
        "pos[-1]",
        "pos[1]",
        "predicate_word",
        "word_distance",
        "word & predicate_word",
    ]
    stage = {"strategy": strategy, "unit": "word_by_word", "templates": templates, "learner": learner}
    return srlfw.train(
        srlfw.load_recipe("fast", {"stages.roles": stage | options, "calibration.share": 0}), sample
    )


def check_corrections(model, sample):
    fixes, rest = [TOOL, *sample.split("test")[:15]], sample.split("dev")
    before = content_key(model.content)
    once = continued(model, fixes)
    assert f1(model, fixes) < 90 and f1(once, fixes) > 95
    assert f1(once, rest) > f1(model, rest) - 3
    assert content_key(model.content) == before
    other = marked("[ARG0 她/PN] [WAY 沿/P 小路/NN] [V 走/VV]")
    twice = continued(once, [other, TOOL])
    for fix in TOOL, other:
        assert spans(next(twice.label([fix.only(twice.recipe.given)]))) == spans(fix)
    assert f1(twice, rest) > f1(model, rest) - 4


@pytest.mark.parametrize(
    ("strategy", "learner", "options"),
    [
        ("one_stage", {"name": "svm", "kernel": "linear"}, {}),
        ("one_stage", {"name": "svm", "c": 0.02}, {}),
        ("one_stage", {"name": "svm", "loss": "sequence"}, {}),
        ("one_stage", "perceptron", {"scheme": "iobes"}),
        ("spans", "perceptron", {"whole": ["length"]}),
    ],
)
def test_corrections_and_new_roles_hold_and_the_rest_stays(sample, strategy, learner, options):
    check_corrections(roles_by(sample, strategy, learner, **options), sample)


def test_the_shipped_recipes_go_on(sample, sample_run, text_run):
    check_corrections(sample_run.model, sample)
    check_corrections(text_run.model, sample)


def test_a_new_word_gets_its_new_tag_and_the_model_keeps_what_it_knew(text_run):
    model = continued(old := text_run.model, [TOOL])
    (labeled,) = model("他用锄头挖土豆")
    assert (labeled.words, labeled.pos) == (TOOL.words, TOOL.pos)
    assert model.content["tags"] == [*old.content["tags"], "GEAR"]
    for key in "language", "frames", "glossary", "conventions", "calibration":
        assert model.content[key] == old.content[key]


def test_a_stage_with_nothing_to_learn_stays_and_later_ones_train_on_its_predictions(text_run):
    model = continued(old := text_run.model, [replace(TOOL, pos=None)])
    assert model.content["stages"]["pos"] is old.content["stages"]["pos"]
    assert spans(model("他用锄头挖土豆")[0]) == spans(TOOL)
    words_alone = continued(old, [TOOL.only(["words"])]).content["stages"]
    assert [name for name in words_alone if words_alone[name] is not old.content["stages"][name]] == ["words"]


def test_a_correction_may_say_that_a_predicate_has_no_arguments(text_run):
    fix = replace(TOOL, props=[Proposition(3, [])])
    assert spans(continued(text_run.model, [fix])("他用锄头挖土豆")[0]) == [[]]


def test_a_model_of_clauses_learns_from_whole_sentences(sample):
    def bare(sentence):
        return "PU" not in sentence.pos[:-1]

    clauses = srlfw.Corpus("clauses", {"train": list(filter(bare, sample.split("train")))}, sample.language)
    model = srlfw.train(srlfw.load_recipe("fast"), clauses)
    fix = marked("天亮/NT ，/PU [ARG0 他/PN] “/PU [TOOL 用/P 锄头/NN] ”/PU [V 挖/VV] [ARG1 土豆/NN] 。/PU")
    assert model.content["conventions"]["clauses"]
    (labeled,) = continued(model, [fix]).label([fix])
    assert spans(labeled) == [[(2, 3, "ARG0"), (3, 7, "TOOL"), (8, 9, "ARG1")]]


def test_a_combination_goes_on_in_its_members(sample):
    member = {
        "strategy": "spans",
        "templates": ["word", "pos", "position"],
        "whole": ["length"],
        "learner": "perceptron",
    }
    stage = {
        "strategy": "combination",
        "members": {"only": member},
        "select": {"templates": ["proposals"], "learner": "crf"},
    }
    model = srlfw.train(srlfw.load_recipe("fast", {"stages.roles": stage, "calibration.share": 0}), sample)
    fixes = sample.split("test")[:15]
    assert f1(continued(model, fixes), fixes) > f1(model, fixes) + 5


def test_one_file_is_all_trained_on_and_the_recipe_may_be_left_out(cli, text_run):
    write_jsonl("fixes.jsonl", [replace(TOOL, pos=None)])
    for recipe in [], ["zh_text", "--set", "stages.pos.learner.epochs=2"]:
        done = cli(
            "run", *recipe, "--from", text_run.folder, "--corpus", "fixes.jsonl", "--out", "new", "--force"
        )
        assert (
            done.status == 0 and "has no dev split" in done.err and "pos: fixes.jsonl has nothing" in done.err
        )
        assert json.loads(Path("new/metrics.json").read_text("utf-8"))["training_sentences"] == 1
    about = srlfw.describe("new")
    assert "earlier model zh_text's corpus sample" in about["comes from"] and "train" in about["scores"]


def test_a_new_role_is_named_since_it_may_be_mistyped(cli, text_run):
    write_jsonl("fixes.jsonl", [marked(f"[{role} 他/PN] [V 走/VV]") for role in ("ARG0", "A0", "ARGO")])
    done = cli("run", "--from", text_run.folder, "--corpus", "fixes.jsonl", "--out", "new")
    assert "check their spelling: ARGO (first at fixes.jsonl, line 3)\n" in done.err
    assert "--split train" in cli("evaluate", "new", "--corpus", "fixes.jsonl").err
    assert cli("evaluate", "new", "--corpus", "fixes.jsonl", "--split", "train").status == 0


def test_a_recipe_must_match_the_model(sample_run):
    with pytest.raises(SrlfwError, match=r"(?s)fast does not match.*stages\.chunks is missing in the recipe"):
        continued(sample_run.model, [TOOL], srlfw.load_recipe("fast"))
    with pytest.raises(
        SrlfwError, match=r"stages\.chunks\.scheme is iob2 in the recipe, and iobes in the model"
    ):
        continued(sample_run.model, [TOOL], srlfw.load_recipe("m2_svm", {"stages.chunks.scheme": "iob2"}))


def test_a_recipe_matches_a_model_that_its_corpus_gave_a_stand_in(sample):
    recipe = srlfw.load_recipe("m2_svm")
    model = srlfw.train(recipe, sample, [s.without(["tree", "chunks"]) for s in sample.split("train")[:60]])
    assert f1(continued(model, [TOOL], recipe), [TOOL]) == 100


@pytest.mark.parametrize("learner", ["crf", {"name": "svm", "multiclass": "pairwise"}])
def test_a_learner_that_cannot_go_on_says_so_unless_it_has_nothing_to_learn(sample, learner):
    recipe = srlfw.load_recipe("m2_svm", {"stages.chunks.learner": learner, "stages.roles.train_on": "gold"})
    model = srlfw.train(recipe, sample, sample.split("train")[:40])
    with pytest.raises(SrlfwError, match=r"the stage chunks cannot go on .* leave chunks out of fixes"):
        continued(model, sample.split("test"))
    assert f1(continued(model, [TOOL]), [TOOL]) > f1(model, [TOOL])


@pytest.mark.parametrize(
    ("fix", "message"),
    [
        (replace(TOOL, pos=None), "has pos, which the model cannot predict"),
        (replace(TOOL, props=[Proposition(3)]), "has chunks or arguments to learn from"),
        (replace(TOOL, pos=["PRON", "ADP", "NOUN", "VERB", "NOUN"]), "must follow the same conventions"),
    ],
)
def test_corrections_that_cannot_be_learned_are_refused(sample_run, fix, message):
    with pytest.raises(SrlfwError, match=message):
        continued(sample_run.model, [fix] * 5)
