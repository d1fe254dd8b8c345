"""Training sentences are known by their content, and never scored unnoticed."""

import random
from dataclasses import replace
from pathlib import Path

import pytest
from opencc import OpenCC

import srlfw
from srlfw import SrlfwError
from support import write_jsonl

QUICK = {"stages.chunks.learner": "crf", "stages.chunks.templates": ["word", "pos"]}


@pytest.fixture
def own(sample):
    """200 sentences, and a run on the one file that holds them."""
    sentences = [replace(s, document=None) for s in sample.split("train")[:200]]
    return sentences, srlfw.run("chunk_svm", write_jsonl("mine.jsonl", sentences), settings=QUICK)


def test_a_renamed_copy_gives_the_runs_own_score(own):
    sentences, run = own
    assert srlfw.evaluate(run.model, write_jsonl("other.jsonl", sentences)).predictions == run.predictions


@pytest.mark.parametrize("script", ["s2t", "t2s"])
def test_of_a_reordered_copy_only_what_was_held_out_is_scored(own, script):
    sentences, run = own
    convert = OpenCC(script).convert
    copy = [replace(s, id=n, words=list(map(convert, s.words)), text=None) for n, s in enumerate(sentences)]
    random.Random(0).shuffle(copy)
    result = srlfw.evaluate(run.model, write_jsonl("mine.jsonl", copy))
    assert len(result.predictions) == 40
    assert result.report.record()["left_out_as_training"] == 160
    held_out = {tuple(s.words) for s in run.predictions}
    assert held_out < {tuple(sentences[s.id].words) for s in result.predictions}


def test_an_unrelated_file_of_the_same_name_is_scored_whole(own, sample):
    write_jsonl("mine.jsonl", sample.split("dev"))
    assert srlfw.evaluate(own[1].model, "mine.jsonl").report.sentences == len(sample.split("dev"))


def test_a_file_of_training_sentences_alone_is_refused(sample_run, sample):
    """That goes for those that calibrated confidence too."""
    with pytest.raises(SrlfwError, match="are training sentences too"):
        srlfw.evaluate(sample_run.model, write_jsonl("some.jsonl", sample.split("train")))


@pytest.mark.parametrize("shared", [2, 30])
def test_a_declared_split_is_scored_as_declared_or_refused(cli, sample, shared):
    Path("mine").mkdir()
    write_jsonl("mine/train.jsonl", sample.split("dev"))
    write_jsonl("mine/dev.jsonl", sample.split("dev")[:shared] + sample.split("test"))
    finished = cli("run", "chunk_crf", "--corpus", "mine", "--out", "run")
    if shared == 2:
        assert "(50 sentences)" in finished.out and "trained on 2 of the scored" in finished.out
        assert '"also_in_training": 2' in Path("run/metrics.json").read_text("utf-8")
        assert cli("evaluate", "run", "--corpus", "mine", "--split", "train").status == 0
    else:
        assert finished.status == 2 and not Path("run/model.srlfw").exists()
        assert "30 of the 78 dev sentences" in finished.err and "dev.jsonl, line 1" in finished.err


def test_a_borrowed_stages_sentences_count(text_run, sample):
    settings = {"stages.words": {"stage": "saved", "model": str(text_run.folder)}}
    swapped = replace(sample, splits={"train": sample.split("dev"), "dev": sample.split("train")[:20]})
    with pytest.raises(SrlfwError, match="20 of the 20 dev"):
        srlfw.run("zh_words", swapped, settings=settings)
    model = srlfw.train(srlfw.load_recipe("zh_words", settings), swapped)
    with pytest.raises(SrlfwError, match="20 of the 20 dev"):
        srlfw.evaluate(model, swapped)
