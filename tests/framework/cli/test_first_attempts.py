"""What people try before they read the manual."""

import json
from pathlib import Path

import pytest

import srlfw
from support import write_jsonl


def test_evaluate_scores_all_of_a_file(cli, sample, sample_run):
    write_jsonl("held_out.jsonl", sample.split("dev"))
    for split in "dev", "test":
        finished = cli(
            "evaluate", sample_run.folder, "--corpus", "held_out.jsonl", "--split", split, "--json"
        )
        assert json.loads(finished.out)["f1"] == sample_run.report.f1


def test_evaluate_splits_the_training_file_as_training_did(sample):
    write_jsonl("mine.jsonl", sample.split("train")[:100])
    run = srlfw.run("chunk_svm", "mine.jsonl")
    assert len(run.predictions) == 10
    assert srlfw.evaluate(run.model, "mine.jsonl").predictions == run.predictions


@pytest.mark.parametrize("first", ["速度达到120km/h", "他安装了TCP/IP", "Plan B", "https://example.org/a"])
@pytest.mark.parametrize("rest", ["", "\n他买了书。"])
def test_text_that_starts_like_another_format_is_text(cli, text_run, first, rest):
    lines = cli("label", text_run.folder, stdin=first + rest).out.splitlines()
    assert [json.loads(line)["text"] for line in lines] == (first + rest).splitlines()


def test_the_outputs_suffix_names_its_format(cli, text_run):
    cli("label", text_run.folder, "--out", "labeled.slashed.gz", stdin="他买了书。")
    cli("convert", "labeled.slashed.gz", "--out", "words.seg")
    assert Path("words.seg").read_text("utf-8") == "他 买 了 书 。\n"


def test_score_takes_a_runs_folder(cli, sample, sample_run):
    write_jsonl("gold.jsonl", sample.split("dev"))
    assert (
        json.loads(cli("score", "gold.jsonl", sample_run.folder, "--json").out)["f1"] == sample_run.report.f1
    )


def test_explain_takes_a_dictionary(cli, text_run):
    Path("terms.txt").write_text("买了书", "utf-8")
    assert "他 买了书" in cli("explain", text_run.folder, "--dictionary", "terms.txt", stdin="他买了书。").out


def test_mistakes_get_the_advice_that_fits(cli, text_run):
    Path("typo.toml").write_text('extend = "fast"')
    for arguments, stdin, advice in [
        (["run", "typo.toml"], "", "did you mean 'extends'"),
        (["run", "m2_svm", "--set", "stages.role.unit=word_by_word"], "", "did you mean 'roles'"),
        (["label", "zh_text"], "", "train one with `srlfw run RECIPE`"),
        (["label", text_run.folder, "他买了书。" * 100], "", "echo TEXT |"),
        (
            ["label", text_run.folder],
            '{"words": ["他", "来"], "predicates": [1]}',
            'write predicates as "props"',
        ),
    ]:
        finished = cli(*arguments, stdin=stdin)
        assert finished.status == 2 and advice in finished.err


def test_a_byte_order_mark_in_a_string_is_no_word(text_run):
    text = "\ufeff他买了书。"
    for (sentence,) in text_run.model(text), text_run.model.label([text]):
        assert sentence.words[0] == text[sentence.input_start + sentence.offsets[0][0]] == "他"


@pytest.mark.parametrize("given", [None, b"bytes", 7])
def test_a_call_on_no_text_fails_at_once(text_run, given):
    with pytest.raises(srlfw.SrlfwError):
        text_run.model(given)
