"""`srlfw data`, `convert`, and the other commands on files of other formats."""

import json
from pathlib import Path

import pytest

import srlfw
from format_examples import EXAMPLES, SPANS, chunks, parse, roles, write


def test_list_shows_named_corpora_but_no_layouts(cli, monkeypatch):
    monkeypatch.delenv("SRLFW_DATA", raising=False)
    rows = {line.split()[0]: line for line in cli("data", "list").out.splitlines() if line[:1].isalpha()}
    assert set(rows) == {"corpus", "sample", "sinica", "zh_open", "ewt", "conll2000"}
    assert "bundled" in rows["sample"]
    assert "non-commercial" in rows["sinica"]


def test_get_from_a_file(cli, data_folder, monkeypatch):
    monkeypatch.delenv("SRLFW_DATA")
    wrong = cli("data", "get", "sinica", "--from", data_folder / "conll2000.zip")
    assert (wrong.status, "is not the expected sinica_treebank.zip" in wrong.err) == (2, True)
    done = cli("data", "get", "sinica", "--from", data_folder / "sinica_treebank.zip")
    assert (done.status, "non-commercial" in done.err) == (0, True)
    assert Path("cache/sinica_treebank.zip").is_file()


def test_check_finds_each_fault(cli):
    def record(words, *spans, **more):
        args = [{"start": start, "end": end, "role": role} for start, end, role in spans]
        return json.dumps({"words": list(words), "props": [{"predicate": 0, "args": args}], **more}) + "\n"

    chunk = [{"start": 1, "end": 3, "label": "NP"}]
    Path("c").mkdir()
    Path("c/train.jsonl").write_text(
        record("abc", (1, 3, "A0"), (2, 3, "A1"), chunks=chunk) + record("de", chunks=[]) + '{"words": ["f"]}'
    )
    Path("c/dev.jsonl").write_text(record("xy", (1, 2, "ARG0")) + record("abc", (0, 2, "[red]\x1b")))
    report = json.loads(cli("data", "check", "c", "--json").out)
    assert report["counts"]["train"] == {
        "documents": 0, "sentences": 3, "words": 6, "propositions": 2, "argumentless": 1, "arguments": 2,
        "chunks": 1,
        "trees": 0, "median sentence length": 2, "longest sentence": 3, "median argument length": 1,
        "longest argument": 2, "recall that chunks allow": 50.0,
    }  # fmt: skip
    assert report["roles"]["train"] == {"A0": 1, "A1": 1}
    assert {(f["what"], f["count"], f["first"].replace("\\", "/")) for f in report["findings"]} == {
        ("arguments that overlap an earlier one", 1, "c/train.jsonl, line 1"),
        ("propositions whose arguments are empty", 1, "c/train.jsonl, line 2"),
        ("sentences with no annotation of predicates", 1, "c/train.jsonl, line 3"),
        ("sentences with no annotation of chunks", 1, "c/train.jsonl, line 3"),
        ("sentences with no annotation of arguments", 1, "c/train.jsonl, line 3"),
        ("arguments that overlap their predicate", 1, "c/dev.jsonl, line 2"),
        ("sentences shared with train", 1, "c/dev.jsonl, line 2"),
        ("roles that train lacks: [red]\x1b", 1, "c/dev.jsonl, line 2"),
    }
    assert r"roles that train lacks: [red]\x1b" in cli("data", "check", "c").out


def test_malformed_file_is_status_2_and_writes_nothing(cli):
    Path("a.mrg").write_text("(S (X a))\n(S (X a)\n")
    for command in ("data", "check", "a.mrg"), ("convert", "a.mrg", "--to", "jsonl", "--out", "b"):
        done = cli(*command)
        assert (done.status, "a.mrg, line 2" in done.err) == (2, True)
    assert not Path("b").exists()


def test_convert_from_standard_input_names_what_it_left_out(cli):
    done = cli("convert", "-", "--to", "slashed", "--widen", stdin=EXAMPLES["conllu"])
    assert (done.status, done.out) == (0, EXAMPLES["slashed"].replace(" \n", "\n"))
    assert "id (2 sentences)" in done.err


def test_convert_a_split_of_a_corpus(cli, sample):
    done = cli("convert", "sample", "--split", "dev", "--to", "conll2000")
    assert list(map(chunks, parse("conll2000", done.out))) == list(map(chunks, sample.split("dev")))


def test_convert_refuses_to_overwrite_its_input(cli):
    Path("a").write_text(EXAMPLES["jsonl"], "utf-8")
    assert cli("convert", "a", "--to", "props", "--out", "a").status == 2
    assert list(map(roles, srlfw.read("a"))) == SPANS


@pytest.mark.parametrize(
    "options", [[], ["--format", "slashed", "--predicted-format", "props", "--predicted-encoding", "utf-8"]]
)
def test_score_takes_two_formats(cli, options):
    Path("gold").write_text(EXAMPLES["slashed"], "utf-8")
    Path("guess").write_text(EXAMPLES["props"].replace("(ARG1*)", "(A2*)"), "utf-8")
    scores = json.loads(cli("score", "gold", "guess", "--json", *options).out)
    assert (scores["correct"], scores["excess"], scores["missed"]) == (3, 1, 1)


@pytest.mark.parametrize("recipe", ["m1_svm", "m2_svm"])
def test_roles_on_head_words_train_word_by_word(cli, sample, recipe):
    Path("c.conllu").write_text(write("conllu", sample.split("train")), "utf-8")
    done = cli("run", recipe, "--corpus", "c.conllu", "--out", "run")
    assert (done.status, "word by word" in done.err) == (0, True)
    predictions = list(srlfw.read("run/predictions.jsonl"))
    assert {arg.end - arg.start for s in predictions for prop in s.props for arg in prop.args} == {1}
    assert all(sentence.chunks is None for sentence in predictions)

    metrics = json.loads(Path("run/metrics.json").read_text())
    evaluated = json.loads(cli("evaluate", "run", "--corpus", "c.conllu", "--json").out)
    assert evaluated["f1"] == metrics["f1"] > 40
    assert evaluated["diagnoses"] == metrics["diagnoses"]
    dev = sample.split("dev")
    assert [sentence.chunks for sentence in srlfw.load("run").label(dev)] == [s.chunks for s in dev]


def test_chunker_alone_has_no_stand_in(cli):
    Path("a").write_text("a/X\nb/X\nc/X\n")
    done = cli("run", "chunk_svm", "--corpus", "a")
    assert (done.status, "needs chunks to train on" in done.err) == (2, True)
