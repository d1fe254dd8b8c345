"""`semantic` against the answers of CoNLL-2009's eval09.pl."""

import random
from pathlib import Path

import pytest

import srlfw
from head_word_corpus import parsed
from srlfw import Argument, Counts
from support import figure_1

SENSES = ["buy.01", "buy.1", "get.01", "buy.02", "buy.10", "buy.LV", "v-w1f1", "v-w1f2", "a.b.01", "a.c.01"]
ROLES = ["A0", "A1", "C-A1", "R-A0", "AM-TMP", "A0|A1", "A1|A1", *"_" * 12]

# For each seed, the script's labeled counts on `write_pair`'s files: right, predicted and gold arguments,
# then the same of senses, then its labeled semantic F1.
EVAL09 = {
    0: (91, 91, 91, 39, 39, 39, 100.0),
    1: (112, 128, 116, 41, 51, 50, 88.7),
    2: (60, 91, 93, 28, 37, 38, 67.95),
    3: (57, 110, 95, 16, 43, 41, 50.52),
    4: (56, 112, 135, 15, 44, 45, 42.26),
    5: (59, 134, 146, 12, 57, 54, 36.32),
    6: (117, 117, 117, 46, 46, 46, 100.0),
    7: (113, 132, 153, 38, 46, 49, 79.47),
    8: (91, 113, 118, 36, 46, 47, 78.4),
    9: (52, 126, 129, 23, 43, 42, 44.12),
    10: (45, 94, 106, 19, 40, 44, 45.07),
    11: (41, 105, 99, 9, 43, 36, 35.34),
}


def write_pair(seed):
    """Write a gold file, and a copy with some predicates, senses and roles lost, added or changed."""
    draw, gold, predicted = random.Random(seed), [], []
    rate = 0.1 * (seed % 6)

    def senses_or_none():
        return draw.choice(SENSES + [None] * 20)

    def corrupted(values, other):
        return [other() if draw.random() < rate else value for value in values]

    for number in range(25):
        words = range(draw.randint(2, 9))
        senses = [senses_or_none() for _ in words]
        roles = [[draw.choice(ROLES) for _ in words] for _ in words]
        gold.append(_rows(number, senses, roles))
        senses = [
            sense and other
            for sense, other in zip(
                senses, corrupted(senses, lambda: draw.choice([*SENSES, "buy.XX"])), strict=True
            )
        ]
        predicted.append(
            _rows(
                number,
                corrupted(senses, senses_or_none),
                [corrupted(own, lambda: draw.choice(ROLES)) for own in roles],
            )
        )
    Path("gold.conll2009").write_text("".join(gold))
    Path("predicted.conll2009").write_text("".join(predicted))


def _rows(number, senses, roles):
    columns = [own for sense, own in zip(senses, roles, strict=True) if sense]
    rows = [
        [
            row + 1,
            f"w{number}",
            *"wwNN__",
            row,
            row,
            "X",
            "X",
            "Y" if sense else "_",
            sense or "_",
            *(c[row] for c in columns),
        ]
        for row, sense in enumerate(senses)
    ]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows) + "\n"


@pytest.mark.parametrize(("seed", "answer"), EVAL09.items())
def test_it_counts_as_the_script_does(seed, answer):
    write_pair(seed)
    tally = srlfw.score("gold.conll2009", "predicted.conll2009").tallies["semantic"]
    total, senses = tally.total, tally.pop("sense")
    counts = [
        n for c in (tally.total, senses) for n in (c.correct, c.correct + c.excess, c.correct + c.missed)
    ]
    assert (*counts, round(total.f1, 2)) == answer


def bought(sense, roles):
    return parsed("Ann/Ann/N/1/s bought/buy/V/-1/r old/old/A/3/m books/book/N/1/o", (1, sense, roles))


def semantic(gold, predicted):
    return srlfw.score_sentences([gold], [predicted]).tallies["semantic"].total


def test_a_continuation_stands_alone():
    gold, predicted = bought("buy.01", {0: "A1", 3: "C-A1"}), bought("buy.01", {0: "A1", 3: "A1"})
    assert semantic(gold, predicted) == Counts(correct=2, excess=1, missed=1)


def test_a_predicted_span_counts_as_its_head_word():
    predicted = bought("buy.01", {})
    predicted.props[0].args = [Argument(2, 4, "A1")]
    assert semantic(bought("buy.01", {3: "A1"}), predicted) == Counts(correct=2)


def test_a_corpus_with_no_senses_gets_no_credit_for_them():
    assert semantic(bought(None, {0: "A0"}), bought(None, {0: "A0"})) == Counts(correct=1)


def test_it_is_reported_for_head_words_alone(cli):
    write_pair(1)
    assert "Semantic" in cli("score", "gold.conll2009", "predicted.conll2009").out
    mixed = [bought("buy.01", {0: "A0"}), figure_1()]
    assert "semantic" not in srlfw.score_sentences(mixed, mixed).record()["metrics"]
