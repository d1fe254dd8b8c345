import json

import pytest

import srlfw
from format_examples import parse
from srlfw import Proposition, Sentence
from srlfw.sentences import canonical_role

FULL = {
    "id": 7,
    "document": "d",
    "text": "我看書",
    "words": ["我", "看", "書"],
    "offsets": [[0, 1], [1, 2], [2, 3]],
    "pos": ["Nhaa", "VC2", "Nab"],
    "chunks": [{"start": 0, "end": 1, "label": "NP", "mine": 1}],
    "tree": {
        "label": "S",
        "heads": [1],
        "children": [{"label": "NP", "heads": [0], "children": [0]}, 1, 2],
        "p": 1,
    },
    "props": [
        {
            "predicate": 1,
            "lemma": "看",
            "roleset": "看.01",
            "particles": [2],
            "args": [{"start": 0, "end": 1, "role": "agent", "confidence": 0.98, "text": "我", "mine": None}],
            "mine": [],
        }
    ],
    "source": {"url": None, "big": 2**70},
}


@pytest.mark.parametrize(
    "record",
    [
        FULL,
        {"words": ["a"]},
        {"words": []},
        {"text": "raw"},
        {"words": ["a"], "chunks": [], "props": []},
        {"words": ["a", "b"], "props": [{"predicate": 0}, {"predicate": 1, "args": []}]},
    ],
)
def test_record_comes_back_as_it_was(record):
    assert json.loads(srlfw.to_json(srlfw.from_json(json.dumps(record)))) == record


def test_predicate_is_not_among_its_arguments():
    (sentence,) = parse(
        "jsonl",
        '{"words": ["a", "b"], "props": [{"predicate": 0, "args": [{"start": 0, "end": 2, "role": "rel"}]}]}',
    )
    assert sentence.props == [Proposition(0, [], particles=[1])]


def argument(start, end, role="A0"):
    return {"props": [{"predicate": 0, "args": [{"start": start, "end": end, "role": role}]}]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"words": "a b"}, r"Expected `array \| null`, got `str` - at `\$.words`"),
        ({"words": None}, 'needs "words" or "text"'),
        ({"words": ["a", ""]}, "word 1 is empty"),
        ({"words": ["a"] * 1001}, "past the limit of 1,000"),
        ({"pos": ["X"]}, "2 words, but 1 in 'pos'"),
        ({"props": [{"predicate": 2}]}, "predicate 2 is out of range"),
        ({"props": [{"predicate": -1}]}, "predicate -1 is out of range"),
        ({"props": [{"predicate": True}]}, "Expected `int.*, got `bool`"),
        ({"props": [{"predicate": 0}, {"predicate": 0}]}, "predicate 0 is listed twice"),
        ({"props": [{"predicate": 0, "particles": [5]}]}, "word 5, which is out of range"),
        (argument(1, 1), "empty or outside"),
        (argument(1, 3), "empty or outside"),
        (argument(0, 10**12, "V"), "word 2, which is out of range"),
        (argument(1, 2, ""), "has no label"),
        ({"chunks": [{"start": 0, "end": 2, "label": "A"}, {"start": 1, "end": 2, "label": "B"}]}, "overlap"),
        ({"tree": {"label": "S", "children": [0]}}, "covers 1 words, but the sentence has 2"),
        ({"tree": {"label": "S", "children": [1, 0]}}, "word 1 where word 0 should come"),
        ({"tree": {"label": "S", "children": []}}, "has no children"),
        ({"tree": {"label": "S", "heads": [2], "children": [0, 1]}}, "not positions among 2 children"),
    ],
)
def test_bad_record_names_its_line_and_cause(change, message):
    with pytest.raises(srlfw.SrlfwError, match=f"^file, line 3: .*{message}"):
        parse("jsonl", '{"words": []}\n\n' + json.dumps({"words": ["a", "b"]} | change))


@pytest.mark.parametrize("line", ['{"words": ["a"]', "[1]", '{"words": ["\\ud800"]}'])
def test_line_must_be_one_object(line):
    with pytest.raises(srlfw.SrlfwError, match=r"^file, line 1: "):
        parse("jsonl", line)


def test_only_hides_all_other_annotation():
    sentence = srlfw.from_json(json.dumps(FULL))
    shown = sentence.only(["words", "predicates", "tree"])
    assert (shown.pos, shown.chunks, shown.props, shown.extra) == (None, None, [Proposition(1)], {})
    assert all(phrase.heads is None for phrase in shown.tree.phrases())
    assert sentence == srlfw.from_json(json.dumps(FULL))


def test_unknown_is_not_none():
    unknown, none = Sentence(["a"], props=[Proposition(0)]), Sentence(["a"], props=[])
    assert (unknown.has("predicates"), unknown.has("arguments"), none.has("arguments")) == (True, False, True)


@pytest.mark.parametrize(
    ("role", "canonical"),
    [("A0", "ARG0"), ("am-tmp", "ARGM-TMP"), ("C-A1", "C-ARG1"), ("rel", "V"), ("agent", "agent")],
)
def test_one_spelling_of_roles(role, canonical):
    assert canonical_role(role) == canonical
