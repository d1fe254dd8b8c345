"""Several corpora as one."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import srlfw
from format_examples import Notes
from srlfw import SrlfwError
from support import write_jsonl


@pytest.fixture
def mine(sample):
    """Fifty sentences that the sample does not have."""
    own = [
        replace(s, words=["另", *s.words[1:]], document=None, text=None) for s in sample.split("train")[:50]
    ]
    return write_jsonl("mine.jsonl", own)


def sizes(corpus):
    return [len(corpus.splits.get(split, ())) for split in ("train", "dev", "test")]


def test_a_second_corpus_is_added(cli, mine, sample):
    corpora = "--corpus", "sample", "--corpus", mine, "--format", "jsonl"
    assert cli("run", "chunk_crf", *corpora, "--out", "run").status == 0
    metrics = json.loads(Path("run/metrics.json").read_text("utf-8"))
    train, dev, _ = sizes(sample)
    assert (metrics["training_sentences"], metrics["sentences"]) == (train + 40, dev + 5)
    assert srlfw.load("run").content["corpus"]["license"] == "sample: MIT; mine.jsonl: unknown"
    scored = json.loads(cli("evaluate", "run", *corpora, "--json").out)
    assert (scored["sentences"], scored["left_out_as_training"]) == (dev + 10, 40)


def test_a_toml_names_a_corpus_beside_a_file(mine, sample):
    train, dev, test = sizes(sample)
    for text, expected in (
        ('train = ["sample", "mine.jsonl"]\ndev = "sample"', [train + 50, dev, 0]),
        ('all = ["sample", "mine.jsonl"]', [train + 40, dev + 5, test + 5]),
        ('test = "sample"', [0, 0, test]),
    ):
        Path("both.toml").write_text(f'name = "both"\n{text}')
        corpus = srlfw.load_corpus("both.toml")
        assert (sizes(corpus), corpus.name, corpus.language) == (expected, "both", sample.language)
        assert corpus.frames == sample.frames and "MIT" in corpus.license


def test_tag_sets_are_mixed_only_on_request(mine):
    Path("other.toml").write_text('language = "zh_sinica"\ntrain = "mine.jsonl"')
    with pytest.raises(SrlfwError, match="different tag sets"):
        srlfw.load_corpus(["sample", "other.toml"])
    Path("both.toml").write_text('language = "zh_sinica"\ntrain = ["mine.jsonl", "sample"]')
    assert srlfw.load_corpus("both.toml").language == "zh_sinica"


@pytest.mark.parametrize(("license", "count"), [("CC BY-NC 4.0", 1), ("Noncommercial", 1), ("MIT", 0)])
def test_a_non_commercial_corpus_is_named_at_each_use(mine, license, count):
    Path("c.toml").write_text(f'license = "{license}"\nall = "mine.jsonl"')
    srlfw.load_corpus(["sample", "c.toml"], reporter=(notes := Notes()))
    assert sum("c.toml is a non-commercial corpus" in note for note in notes.heard) == count


def test_a_folder_with_no_training_file_is_told_truly(cli, sample):
    Path("cpb").mkdir()
    for split in "dev", "test":
        write_jsonl(f"cpb/cpb{split}.jsonl", sample.split(split))
    assert "no train sentences (it has 0 train, 48 dev, 48 test)" in cli("run", "fast", "--corpus", "cpb").err
