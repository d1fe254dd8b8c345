"""Training on a teacher's labels, and what a model records of its sources."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

import srlfw
from srlfw import SrlfwError
from srlfw.scoring.calibration import Outcomes
from srlfw.storage import content_key

NEW = ["工厂去年生产了三万辆汽车。", "老师给每个学生发了一本词典。"]


@pytest.fixture(scope="module")
def small(sample):
    return replace(sample, name="small", splits=sample.splits | {"train": sample.split("train")[::20]})


@pytest.mark.parametrize("recipe", ["fast", "m2_svm"])  # the teacher gives none of the chunks that one needs
def test_a_student_gains_from_raw_text(sample, small, text_run, recipe):
    Path("raw.txt").write_text("\n".join(s.raw_text() for s in sample.split("train")), "utf-8")
    taught = srlfw.run(recipe, small, teacher=text_run.folder, unlabeled="raw.txt")
    assert taught.report.f1 > srlfw.run(recipe, small).report.f1 + 8
    assert [(source["what"], source["name"]) for source in taught.model.content["sources"]] == [
        ("corpus", "small"), ("teacher zh_text's corpus", "sample"), ("unlabeled text", "raw.txt"),
    ]  # fmt: skip


def test_no_sentence_of_the_corpus_is_taught_however_it_is_written(small, text_run):
    def student(unlabeled):
        model = srlfw.train(srlfw.load_recipe("fast"), small, teacher=text_run.model, unlabeled=unlabeled)
        return content_key(model.content["stages"])

    dev, test, train = (small.split(split) for split in ("dev", "test", "train"))
    known = [*dev, *(s.words for s in test), *(" ".join(s.words[:-1]) for s in train)]
    assert student([*known, NEW[0] + dev[0].raw_text(), NEW[1]]) == student(NEW) != student(NEW[:1])


def test_confidence_is_calibrated_on_gold_alone(sample, text_run, monkeypatch):
    judged, outcomes = [], Outcomes.of
    monkeypatch.setattr(Outcomes, "of", lambda gold, guesses: judged.extend(gold) or outcomes(gold, guesses))
    texts = [f"{number}家{text}" for number in range(100) for text in NEW]
    srlfw.train(srlfw.load_recipe("fast"), sample, teacher=text_run.model, unlabeled=texts)
    assert judged and set(map(id, judged)) <= set(map(id, sample.split("train")))


def test_a_teacher_and_an_earlier_model_go_together(sample_run, text_run, small):
    model = srlfw.run(None, small, from_model=sample_run.model, teacher=text_run.model, unlabeled=NEW).model
    whats = ["corpus", "earlier model m2_svm's corpus", "teacher zh_text's corpus"]
    assert [source["what"] for source in model.content["sources"]] == whats


def test_a_borrowed_stage_brings_its_sources(text_run, small):
    recipe = srlfw.load_recipe("zh_text", {"stages.words": {"stage": "saved", "model": str(text_run.folder)}})
    lent = srlfw.train(recipe, small).content["sources"][1]
    assert lent == {"what": "source model zh_text's corpus", "name": "sample", "license": small.license}


def test_a_teacher_that_cannot_help_is_refused(cli, sample, small, text_run):
    assert "give both --teacher and --unlabeled" in cli("run", "fast", "--teacher", text_run.folder).err
    with pytest.raises(SrlfwError, match="the recipe chunk_svm learns only chunks"):
        srlfw.run("chunk_svm", small, teacher=text_run.model, unlabeled=NEW)
    with pytest.raises(SrlfwError, match="has no sentence that small lacks"):
        srlfw.run("fast", small, teacher=text_run.model, unlabeled=small.split("dev"))
    retagged = [replace(s, pos=[f"my{tag}" for tag in s.pos]) for s in small.split("train")]
    with pytest.raises(SrlfwError, match="must follow the same conventions"):
        srlfw.train(srlfw.load_recipe("fast"), small, retagged, teacher=text_run.model, unlabeled=NEW * 3)


def test_a_model_is_not_scored_on_what_its_teacher_or_its_earlier_self_trained_on(sample, small, text_run):
    leaky = replace(small, splits=small.splits | {"dev": sample.split("train")[1::20]})
    for options in {"from_model": text_run.model}, {"teacher": text_run.model, "unlabeled": NEW}:
        with pytest.raises(SrlfwError, match="are training sentences too"):
            srlfw.run("zh_text", leaky, **options)
        with pytest.raises(SrlfwError, match="are training sentences too"):
            srlfw.evaluate(srlfw.train(text_run.model.recipe, small, **options), leaky)


def test_endless_text_is_read_only_up_to_the_limit(small, text_run, monkeypatch):
    monkeypatch.setattr("srlfw.pipeline.teaching.MAX_WORDS", 0)
    monkeypatch.setattr("srlfw.stages.batching.BATCH_UNITS", 500)
    numbers = count()
    texts = (f"{number}家{NEW[0]}" for number in numbers)
    srlfw.train(srlfw.load_recipe("fast"), small, teacher=text_run.model, unlabeled=texts)
    assert len(small.split("train")) < next(numbers) < 40 * len(small.split("train"))
