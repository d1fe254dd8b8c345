import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import srlfw
from srlfw import SrlfwError

TEXT = "这家银行为小型企业提供低息贷款。"


def borrowing(text_run, *layers):
    Path("mine").mkdir()
    shutil.copy(text_run.folder / "model.srlfw", "mine/old.srlfw")
    stages = (
        f'[stages.{layer}]\nstage = "saved"\nmodel = "old.srlfw"\nlayer = "{layer}"\n' for layer in layers
    )
    Path("mine/recipe.toml").write_text('extends = "zh_text"\n' + "".join(stages))
    return srlfw.load_recipe("mine/recipe.toml")


def test_a_small_corpus_borrows_a_segmenter_and_then_needs_no_file(text_run, sample):
    small = srlfw.Corpus("small", {"train": sample.split("train")[:30]}, "zh_ctb")
    srlfw.train(borrowing(text_run, "words"), small).save("new.srlfw")
    shutil.rmtree("mine")
    model = srlfw.load("new.srlfw")
    report = srlfw.evaluate(model, sample).report
    assert report.tallies["words"] == text_run.report.tallies["words"]
    assert model.recipe.stages["words"].lent.corpus == {"name": "sample", "license": "MIT"}


def test_a_corpus_without_tags_borrows_a_tagger_too(text_run, sample):
    train = [replace(s, pos=None, tree=None, chunks=None) for s in sample.split("train")]
    model = srlfw.train(borrowing(text_run, "words", "pos"), srlfw.Corpus("untagged", {"train": train}))
    assert model(TEXT)[0].pos == text_run.model(TEXT)[0].pos
    assert srlfw.evaluate(model, sample).report.f1 > 55


def test_tags_are_not_borrowed_across_tag_sets(text_run, sample):
    train = [replace(s, pos=["x"] * len(s.words)) for s in sample.split("train")[:9]]
    with pytest.raises(SrlfwError, match="Only words can be borrowed"):
        srlfw.train(borrowing(text_run, "pos"), sample, train)


def test_a_missing_model_or_stage_is_named(sample_run):
    for model, message in (
        ("absent", "no model at absent"),
        (str(sample_run.folder), "no stage that gives words"),
    ):
        with pytest.raises(SrlfwError, match=message):
            srlfw.load_recipe("zh_text", {"stages.words": {"stage": "saved", "model": model}})


def test_a_study_scores_text_by_characters_and_notices_another_lender(text_run, sample):
    borrowing(text_run, "words")
    Path("mine/study.toml").write_text('recipes = ["recipe"]\nsplit = "dev"\ncommon.calibration.share = 0\n')

    def scores():
        study = srlfw.study("mine/study.toml", sample, out="study")
        assert not study.failures
        return study.tables["ranking"].records()[0]["F1"]

    alone = srlfw.run("mine/recipe.toml", sample, settings={"calibration.share": 0})
    assert scores() == pytest.approx(alone.report.f1)
    srlfw.train(srlfw.load_recipe("zh_words"), sample, sample.split("train")[:5]).save("mine/old.srlfw")
    assert scores() < alone.report.f1 - 1
