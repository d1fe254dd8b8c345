"""Conditions after a corpus's name."""

import json
from pathlib import Path

import pytest

import srlfw


@pytest.fixture(autouse=True)
def _corpus(_own_folders):
    Path("data").mkdir()
    records = (
        {"words": [str(n)], "genre": "abc"[n % 3], "year": 2000 + n % 2, "document": f"d{n}"}
        for n in range(30)
    )
    Path("data/all.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


@pytest.mark.parametrize(
    ("conditions", "wanted"),
    [
        ("genre=a", range(0, 30, 3)),
        ("genre!=a,b", range(2, 30, 3)),
        ("genre=a:year=2001", range(3, 30, 6)),
        ("document=d8,d9", [8, 9]),
    ],
)
def test_a_part_keeps_each_sentence_in_its_split(conditions, wanted):
    whole, part = srlfw.load_corpus("data/all.jsonl"), srlfw.load_corpus(f"data/all.jsonl:{conditions}")
    assert part.name == f"all.jsonl:{conditions}"
    for split, sentences in whole.splits.items():
        assert part.splits[split] == [s for s in sentences if int(s.words[0]) in wanted]


def test_a_part_can_be_converted_and_named_in_a_recipe(cli):
    assert len(cli("convert", "data/all.jsonl:genre=b", "--to", "jsonl").out.splitlines()) == 10
    Path("data/recipe.toml").write_text('extends = "fast"\ncorpus = "all.jsonl:genre=b"')
    assert srlfw.load_corpus(srlfw.load_recipe("data/recipe.toml").corpus).name == "all.jsonl:genre=b"


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ("genres=a", "did you mean 'genre'"),
        ("genre!=d", "unknown genre of all.jsonl 'd'; choose from: a, b, c"),
        ("genre=a:genre=b", "no sentence of all.jsonl meets"),
    ],
)
def test_a_mistake_is_named(conditions, message):
    with pytest.raises(srlfw.SrlfwError, match=message):
        srlfw.load_corpus(f"data/all.jsonl:{conditions}")
