import json
from pathlib import Path

import pytest

import srlfw
from srlfw.cli.terminal import console
from srlfw.views.terminal import sentence_view
from support import marked, write_jsonl

COUNTS = ("correct", "excess", "missed", "precision", "recall", "f1")
RECORD = {
    "id": 7,
    "words": ["我", "看", "书"],
    "pos": ["PN", "VV", "NN"],
    "props": [{"predicate": 1, "n": 1}],
    "x": [None],
}


def counts(text):
    return {key: json.loads(text)[key] for key in COUNTS}


def test_the_main_job_works_in_an_empty_folder_and_never_overwrites(cli):
    first = cli("run", "recipes/m2_svm.toml")
    assert first.status == 0
    assert all(text in first.out for text in ("Arguments", "Chunks", "on gold spans", "[V "))
    assert "srlfw label runs/m2_svm/model.srlfw" in first.err
    assert {path.name for path in Path("runs/m2_svm").iterdir()} == {
        "model.srlfw",
        "metrics.json",
        "predictions.jsonl",
    }
    assert json.loads(Path("runs/m2_svm/metrics.json").read_text("utf-8"))["f1"] > 75

    assert "runs/m2_svm-2" in cli("run", "m2_svm").err
    refused = cli("run", "m2_svm", "--out", "runs/m2_svm")
    assert (refused.status, refused.out) == (2, "")
    assert "--force" in refused.err


def test_run_evaluate_and_score_agree(cli, sample_run):
    folder = sample_run.folder
    expected = counts((folder / "metrics.json").read_text("utf-8"))
    assert counts(cli("evaluate", folder / "model.srlfw", "--corpus", "sample", "--json").out) == expected
    for format in "jsonl", "props":
        Path("gold").write_text(cli("convert", "sample", "--split", "dev", "--to", format).out, "utf-8")
        Path("guess").write_text(
            cli("label", folder, folder / "predictions.jsonl", "--to", format).out, "utf-8"
        )
        assert counts(cli("score", "gold", "guess", "--json").out) == expected


def test_label_reads_standard_input_and_passes_unknown_keys_through(cli, sample_run):
    labeled = json.loads(cli("label", sample_run.folder, stdin=json.dumps(RECORD)).out)
    args = labeled["props"][0].pop("args")
    assert [(arg["start"], arg["end"], arg["role"]) for arg in args] == [(0, 1, "ARG0"), (2, 3, "ARG1")]
    assert labeled.pop("chunks")
    assert labeled == RECORD
    assert (cli("label", sample_run.folder).status, cli("label", sample_run.folder).out) == (0, "")


def test_label_gives_the_same_for_any_number_of_jobs(cli, sample, sample_run, tmp_path, monkeypatch):
    monkeypatch.setattr("srlfw.streaming.workers.BLOCK_CHARACTERS", 100_000)
    file = write_jsonl(tmp_path / "many.jsonl", sample.split("train") * 2)
    alone, together = (cli("label", sample_run.folder, file, "--jobs", jobs).out for jobs in (1, 2))
    assert alone.count("\n") == 768
    assert together == alone


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"words": ["我"', "line 2"),
        (json.dumps(RECORD | {"props": [{"predicate": 3}]}), "line 2: predicate 3 is out of range"),
        (
            json.dumps(RECORD | {"pos": ["Nhaa", "VC2", "Nab"]}),
            "line 2: the tags 'Nhaa', 'VC2', 'Nab' are of another",
        ),
    ],
)
def test_a_bad_line_is_named_and_spoils_no_earlier_output(cli, sample_run, line, message):
    Path("in.jsonl").write_text(f"{json.dumps(RECORD)}\n{line}\n")
    Path("out.jsonl").write_text("earlier")
    failed = cli("label", sample_run.folder, "in.jsonl", "--out", "out.jsonl")
    assert failed.status == 2
    assert f"in.jsonl, {message}" in failed.err
    assert Path("out.jsonl").read_text() == "earlier"


def test_label_does_not_write_over_its_input(cli, sample_run, tmp_path):
    file = write_jsonl(tmp_path / "gold.jsonl", [RECORD])
    assert "also an input" in cli("label", sample_run.folder, file, "--out", "gold.jsonl").err


def test_a_missing_or_cut_model_is_a_short_error(cli, sample_run):
    Path("cut.srlfw").write_bytes((sample_run.folder / "model.srlfw").read_bytes()[:-100])
    for name, message in ("cut.srlfw", "not a whole srlfw model"), ("absent", "no model at absent"):
        failed = cli("label", name)
        assert (failed.status, failed.err.count("\n")) == (2, 1)
        assert message in failed.err


def test_users_words_stay_text_on_the_terminal(capsys):
    sentence = srlfw.Sentence(["[red]", "\x1b[2J", ":smile:"], props=marked("[A0 a] [V b] c").props)
    console().print(sentence_view(sentence))
    assert "[A0 [red]] [V \\x1b[2J] :smile:" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_out_may_name_standard_output(cli, name):
    assert cli("convert", "sample", "--split", "dev", "--to", "jsonl", "--out", name).out.count("\n") == 48
