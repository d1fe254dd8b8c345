from dataclasses import replace

import pytest

from srlfw import Proposition, SrlfwError, score_sentences
from support import marked


def counts(gold, predicted, metric="arguments"):
    total = score_sentences([gold], [predicted]).tallies[metric].total
    return total.correct, total.excess, total.missed


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [  # as srl-eval.pl counts them
        ("[A1 a] [V b] [C-A1 c]", "[A1 a] [V b] c", (0, 1, 1)),
        ("[A1 a] [V b] [C-A1 c]", "[A1 a] [V b] [A1 c]", (0, 2, 1)),
        ("[A1 a] [V b] c", "[C-A1 a] [V b] c", (1, 0, 0)),
        ("[A1 a b] [V c]", "[A1 a] [C-A1 b] [V c]", (0, 1, 1)),
        ("[R-A0 a] [V b] c", "[A0 a] [V b] c", (0, 1, 1)),
        ("[A0 a] [V b] c", "[A0 a] [V b c]", (1, 0, 0)),
        ("[A1 a] [A1 b] [V c] [C-A1 d]", "[A1 a] b [V c] d", (1, 0, 1)),
        # and where it goes wrong
        ("[ARG0 a] [V b] [ARGM-TMP c]", "[A0 a] [V b] [am-tmp c]", (2, 0, 0)),
        ("[A0 a] [V b] [rel c]", "[A0 a] [V b] [rel c]", (1, 0, 0)),
        ("[A0 a] [V b] c", "[A0 a] b [V c]", (0, 1, 1)),
    ],
)
def test_arguments_are_counted_as_in_conll_2005(gold, predicted, expected):
    assert counts(marked(gold), marked(predicted)) == expected


@pytest.mark.parametrize("props", [None, [], [Proposition(1)]])
def test_what_a_prediction_lacks_is_missed(props):
    gold = marked("[A0 a] [V b]")
    assert counts(gold, replace(gold, props=props)) == (0, 0, 1)


def test_what_gold_lacks_is_left_out_and_counted():
    known, guess = marked("[A0 a] [V b] c"), marked("[A1 a] b [V c]")
    gold = [replace(known, props=[*known.props, Proposition(2)]), replace(known, props=None)]
    report = score_sentences(gold, [replace(known, props=known.props + guess.props), guess])
    assert (report.f1, report.left_out) == (100, {"sentences": 1, "propositions": 1})


def test_the_other_views_of_arguments():
    gold = marked("[A0 a] [A2 b] [V c] [A1 d] [C-A1 e f]")
    predicted = marked("[A1 a] [A2 b] [V c] [A1 d] e f", chunks=marked("[NP a b] [VP c d] [NP e f]").chunks)
    assert counts(gold, predicted, "argument_pieces") == (2, 1, 2)
    assert counts(gold, predicted, "identification") == (3, 0, 1)
    assert counts(gold, predicted, "roles_of_identified") == (2, 0, 1)
    assert counts(gold, predicted, "chunk_ceiling") == (1, 0, 2)
    assert counts(gold, predicted, "perfect_propositions") == (0, 0, 1)
    assert counts(gold, gold, "perfect_propositions") == (1, 0, 0)


def test_chunks_are_scored_by_type():
    record = score_sentences(
        [marked("[NP a b] [VP c] [NP d]")], [marked("[NP a] [NP b] [VP c] [NP d]")]
    ).record()
    assert (record["layer"], record["precision"], record["recall"]) == ("chunks", 50, pytest.approx(200 / 3))
    by_type = record["metrics"]["chunks"]["by_label"]
    assert (by_type["NP"]["f1"], by_type["VP"]["f1"]) == (40, 100)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (["[V a] b"], "the predicted file ends after 1 sentences"),
        (["[V a] b", "[V c] d", "[V e]"], "the gold file ends after 2"),
        (["[V a] b", "[V c] x"], "sentence 2 differs .* word 1 is 'd' in gold, and 'x'"),
        (["[V a]", "[V c] d"], "sentence 1 differs .* gold has 2 words"),
    ],
)
def test_files_whose_sentences_differ_are_refused(predicted, message):
    with pytest.raises(SrlfwError, match=message):
        score_sentences(map(marked, ["[V a] b", "[V c] d"]), map(marked, predicted))
