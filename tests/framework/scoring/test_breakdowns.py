import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srlfw
from srlfw.scoring import Tally
from srlfw.scoring.breakdowns import BREAKDOWNS


def sentence(*args, predicate=5):
    return srlfw.Sentence(
        ["w"] * 30, props=[srlfw.Proposition(predicate, [srlfw.Argument(*a) for a in args])]
    )


def counted(name, gold, predicted):
    BREAKDOWNS[name](gold, predicted, tally := Tally())
    return {label: (counts.correct, counts.excess, counts.missed) for label, counts in tally.items()}


@pytest.mark.parametrize(
    ("gold", "predicted", "kinds"),
    [
        ([(0, 2, "A0")], [(0, 2, "ARG0")], {}),
        ([(0, 2, "A0")], [(0, 2, "A1")], {"wrong role": (1, 1, 1)}),
        ([(0, 2, "A0")], [(1, 3, "A0")], {"wrong boundary": (1, 1, 1)}),
        ([(0, 2, "A0"), (2, 4, "A1")], [(0, 3, "A0"), (3, 4, "A1")], {"wrong boundary": (1, 2, 2)}),
        ([(0, 4, "A0")], [(0, 2, "A0"), (3, 4, "A1")], {"split or merged": (1, 2, 1)}),
        ([(0, 2, "A0"), (2, 4, "A1")], [(0, 4, "A0")], {"split or merged": (1, 1, 2)}),
        ([(0, 2, "A0")], [(2, 4, "A0")], {"missing": (1, 0, 1), "extra": (1, 1, 0)}),
    ],
)
def test_each_kind_of_error(gold, predicted, kinds):
    assert counted("argument_errors", sentence(*gold), sentence(*predicted)) == kinds


def test_length_and_distance():
    gold = sentence((0, 2, "A0"), (4, 5, "C-A0"), (9, 21, "A1"))
    predicted = sentence((0, 2, "A0"), (4, 5, "C-A0"), (7, 17, "A1"))
    assert counted("argument_length", gold, predicted) == {"3": (1, 0, 0), "10": (0, 1, 0), "11+": (0, 0, 1)}
    assert counted("argument_distance", gold, predicted) == {
        "0": (1, 0, 0),
        "1": (0, 1, 0),
        "3 to 5": (0, 0, 1),
    }


arguments = st.tuples(st.integers(0, 5), st.integers(1, 3), st.sampled_from(["A0", "A1", "C-A0"])).map(
    lambda drawn: srlfw.Argument(drawn[0], drawn[0] + drawn[1], drawn[2])
)
sentences = st.dictionaries(st.integers(0, 2), st.none() | st.lists(arguments, max_size=5)).map(
    lambda props: srlfw.Sentence(["w"] * 9, props=[srlfw.Proposition(*prop) for prop in props.items()])
)


@given(sentences, sentences)
def test_breakdowns_add_up_to_the_main_metric(registry, gold, predicted):
    registry.create(srlfw.Metric, "arguments").count(gold, predicted, main := Tally())
    for name in "argument_length", "argument_distance":
        BREAKDOWNS[name](gold, predicted, tally := Tally())
        assert tally.total == main.total
    BREAKDOWNS["argument_errors"](gold, predicted, errors := Tally())
    assert (errors.total.excess, errors.total.missed) == (main.total.excess, main.total.missed)
    cells = {
        tuple(json.loads(k)): n for k, (n, _, _) in counted("argument_confusions", gold, predicted).items()
    }
    for role, counts in main.items():
        assert cells.get((role, role), 0) == counts.correct
        assert sum(n for pair, n in cells.items() if pair[0] == role) == counts.correct + counts.missed
        assert sum(n for pair, n in cells.items() if pair[1] == role) == counts.correct + counts.excess
