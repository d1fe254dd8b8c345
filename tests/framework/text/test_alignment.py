from dataclasses import replace
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srlfw import Argument, Chunk, Proposition, Sentence, SrlfwError, Tree, score_sentences
from srlfw.text.alignment import projected
from support import marked

TEXT = "甲乙丙丁戊己庚辛"


def counts(gold, predicted, metric, layers=None):
    total = score_sentences([gold], predicted, layers).tallies[metric].total
    return total.correct, total.excess, total.missed


def from_text(sentence, **place):
    offsets = list(pairwise(accumulate(map(len, sentence.words), initial=0)))
    return replace(sentence, text="".join(sentence.words), offsets=offsets, **place)


@st.composite
def analyses(draw):
    cuts = sorted({0, len(TEXT), *draw(st.sets(st.integers(1, len(TEXT) - 1)))})
    words = [TEXT[start:end] for start, end in pairwise(cuts)]
    word = st.integers(0, len(words) - 1)
    spans = st.sets(st.tuples(word, word).map(lambda pair: (min(pair), max(pair) + 1)), max_size=4)
    props = [Proposition(p, [Argument(*span, "X") for span in draw(spans)]) for p in draw(st.sets(word))]
    tags = [draw(st.sampled_from("NV")) for _ in words]
    return from_text(Sentence(words, tags, props=props))


def by_characters(s):
    return {
        "words": set(s.offsets),
        "pos": set(zip(s.offsets, s.pos, strict=True)),
        "predicates": {s.offsets[p.predicate] for p in s.props},
        "arguments": {(s.offsets[p.predicate], s.text_of(arg)) for p in s.props for arg in p.args},
    }


@given(analyses(), analyses())
def test_scores_are_those_of_sets_of_character_spans(gold, predicted):
    wanted, found = by_characters(gold), by_characters(predicted)
    for layer in wanted:
        expected = wanted[layer] & found[layer], found[layer] - wanted[layer], wanted[layer] - found[layer]
        assert counts(gold, [predicted], layer, [layer]) == tuple(map(len, expected))


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ("[A0 保险公司] [V 提供] [A1 服 务]", (2, 0, 0)),  # a wrong word inside an argument costs it nothing
        ("保 [A0 险公司] [V 提供] [A1 服务]", (1, 1, 1)),
        ("[A0 保险 公司] [V 提] 供 [A1 服务]", (0, 2, 2)),
    ],
)
def test_a_wrong_word_costs_what_it_moves(predicted, expected):
    assert counts(marked("[A0 保险 公司] [V 提供] [A1 服务]"), [marked(predicted)], "arguments") == expected


def test_marks_that_gold_leaves_out_do_not_count_and_a_cut_sentence_is_joined():
    gold = marked("[A0 他] [V 来] [A0 我] 走")
    gold.props = [Proposition(1, gold.props[0].args[:1]), Proposition(3, gold.props[0].args[1:])]
    parts = [
        from_text(marked("“ [A0 他] [V 来] ，"), input_line=1, input_start=0),
        from_text(marked("[A0 我] [V 走] 。 ”"), input_line=1, input_start=4),
    ]
    assert counts(gold, parts, "arguments") == (2, 0, 0)
    assert counts(gold, parts, "words", ["words"]) == (4, 0, 0)
    with pytest.raises(SrlfwError, match="sentence 1 differs"):
        score_sentences([gold], [parts[0], replace(parts[1], input_line=2)])


def test_trees_and_chunks_are_compared_by_characters():
    gold = Sentence(
        ["甲乙", "丙"], chunks=[Chunk(0, 1, "NP")], tree=Tree("S", [Tree("NP", [0], [0]), 1], [1])
    )
    tree = Tree("S", [Tree("NP", [0, 1], [1]), 2], [1])
    predicted = Sentence(["甲", "乙", "丙"], chunks=[Chunk(0, 2, "NP")], tree=tree)
    found = [counts(gold, [predicted], metric) for metric in ("chunks", "tree", "heads")]
    assert found == [(1, 0, 0), (2, 0, 0), (1, 1, 1)]


@given(analyses(), analyses())
def test_projected_gold_is_well_formed_and_keeps_what_the_words_allow(gold, onto):
    moved = replace(projected(gold, onto).check(), text=TEXT, offsets=onto.offsets)
    assert moved.words == onto.words
    wanted, kept = by_characters(gold), by_characters(moved)
    assert {item for item in wanted["pos"] if item[0] in onto.offsets} <= kept["pos"]
    assert wanted["predicates"] & set(onto.offsets) <= kept["predicates"]


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        ("他 买 了 3 台 Mac Pro 。", None, "他买了3台Mac Pro。"),
        ("I do n't", None, "I do n't"),
        ("I do n't", "I  don't", "I  don't"),
        ("de le chat", "du chat", "de le chat"),
    ],
)
def test_hidden_words_leave_text_that_does_not_give_them_away(words, text, expected):
    assert Sentence(words.split(), text=text).only([]) == Sentence(text=expected)
