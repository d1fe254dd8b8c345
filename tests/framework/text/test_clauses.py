"""A model that was trained on clauses, given whole sentences as words."""

import json
from pathlib import Path

import pytest

import srlfw
from format_examples import roles
from srlfw import Argument, Proposition, Sentence
from srlfw.text import is_mark

TAGGED = ["words", "pos", "predicates"]


def clauses_of(sentences):
    """Those that have no mark but their last, without it."""
    return [
        Sentence(s.words[:-1], s.pos[:-1], props=s.props)
        for s in sentences
        if is_mark(s.words[-1]) and not any(map(is_mark, s.words[:-1]))
    ]


def joined(clauses, marks="，；。"):
    whole = Sentence([], [], props=[])
    for clause, mark in zip(clauses, marks, strict=True):
        start = len(whole.words)
        for prop in clause.props:
            args = [Argument(arg.start + start, arg.end + start, arg.role) for arg in prop.args]
            whole.props.append(Proposition(prop.predicate + start, args))
        whole.words += [*clause.words, mark]
        whole.pos += [*clause.pos, "STOP"]
    return whole


@pytest.fixture(scope="module")
def models(sample):
    corpus = srlfw.Corpus("clauses", {"train": clauses_of(sample.split("train"))[:80]}, "zh_ctb")
    return {name: srlfw.train(srlfw.load_recipe(name), corpus) for name in ("fast", "zh_text")}


@pytest.mark.parametrize(("name", "given"), [("fast", TAGGED), ("zh_text", TAGGED), ("zh_text", ["words"])])
def test_a_sentence_gets_the_roles_of_its_clauses(models, sample, name, given):
    clauses = clauses_of(sample.split("dev"))[:12]
    alone = list(models[name].label(clause.only(given) for clause in clauses))
    for start in range(0, len(clauses), 3):
        whole = joined(clauses[start : start + 3])
        (labeled,) = models[name].label([whole.only(given)])
        assert labeled.check().words == whole.words
        assert roles(labeled) == roles(joined(alone[start : start + 3])) != {}
        assert labeled.pos == whole.pos or "pos" not in given


def test_words_get_the_roles_that_their_text_gets(cli, models):
    models["zh_text"].save("model")
    parts = models["zh_text"]("学生们参观了工厂，然后写了报告。")
    Path("a.seg").write_text(" ".join(word for part in parts for word in part.words), "utf-8")
    labeled = srlfw.from_json(cli("label", "model", "a.seg").out)
    found = [[s.text_of(a) for s in own for p in s.props for a in p.args] for own in (parts, [labeled])]
    assert len(parts) == 2 and found[0] == found[1] != []


def test_short_clauses_with_their_own_tags_and_keys(cli, models):
    models["fast"].save("model")
    record = {"id": 7, "words": [*"来，走。"], "pos": ["VV", "w", "VV", "w"], "note": "kept"}
    props = [{"predicate": 2, "lemma": "走"}]
    labeled = json.loads(cli("label", "model", stdin=json.dumps(record | {"props": props})).out)
    assert labeled.items() >= record.items() and labeled["props"] == [props[0] | {"args": []}]
