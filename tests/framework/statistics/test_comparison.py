import json
from pathlib import Path

import pytest

import srlfw


@pytest.fixture
def files(sample):
    """Gold, a copy that lacks one argument, and one that lacks one in each of six sentences."""
    for name, spoiled in ("gold", 0), ("a", 1), ("b", 6):
        sentences = [srlfw.from_json(srlfw.to_json(sentence)) for sentence in sample.splits["dev"]]
        for prop in [s.props[0] for s in sentences if s.props and s.props[0].args][:spoiled]:
            prop.args.pop()
        Path(f"{name}.jsonl").write_text("".join(map(srlfw.to_json, sentences)), "utf-8")
    return "gold.jsonl", "a.jsonl", "b.jsonl"


def test_score_compares_two_files(cli, files):
    record = json.loads(cli("score", *files, "--json").out)
    for system, file in zip(record["systems"], files[1:], strict=True):
        assert system["f1"] == srlfw.score(files[0], file).f1
        assert system["f1_interval"][0] < system["f1"] <= system["f1_interval"][1]
    f1, precision = record["differences"]["f1"], record["differences"]["precision"]
    assert f1["value"] == pytest.approx(record["systems"][0]["f1"] - record["systems"][1]["f1"])
    assert f1["p"] == pytest.approx(2 / 2**5, abs=0.01)  # five sentences differ, and all the same way
    assert precision["p"] == 1
    assert f"{f1['p']:.4f}" in cli("score", *files).out


def test_files_of_other_sentences_or_layers_are_refused(cli, files, sample):
    Path("b.jsonl").write_text("".join(map(srlfw.to_json, sample.splits["test"])), "utf-8")
    assert "sentence 1 differs" in cli("score", *files).err
    chunks = (sentence.only({"words", "chunks"}) for sentence in sample.splits["dev"])
    Path("b.jsonl").write_text("".join(map(srlfw.to_json, chunks)), "utf-8")
    finished = cli("score", *files)
    assert finished.status == 2 and "choose one with --layer" in finished.err
    assert cli("score", *files, "--layer", "chunks").status == 0
