from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

import srlfw
from srlfw.scoring import Tally, whole_arguments
from srlfw.studies.arguments import BREAKDOWNS, sort_errors


def sentence(*args, predicate=5):
    return srlfw.Sentence(
        ["w"] * 30, props=[srlfw.Proposition(predicate, [srlfw.Argument(*a) for a in args])]
    )


def counted(name, gold, predicted):
    BREAKDOWNS[name](gold, predicted, tally := Tally())
    return {label: (counts.correct, counts.excess, counts.missed) for label, counts in tally.items()}


def test_each_kind_of_error():
    gold = sentence((0, 1, "A0"), (1, 3, "A1"), (6, 9, "A2"), (10, 11, "A3"))
    predicted = sentence((0, 1, "ARG0"), (1, 3, "A4"), (6, 8, "A0"), (8, 9, "A2"), (12, 13, "A3"))
    assert set(sort_errors(*(whole_arguments(s.props[0]) for s in (gold, predicted)))) == {
        ("wrong label", "ARG1", "ARG4"),
        ("wrong boundary", "ARG2", "ARG2"),
        ("missed", "ARG3", ""),
        ("spurious", "", "ARG0"),
        ("spurious", "", "ARG3"),
    }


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
    kinds = Counter()
    for label, (_, _, count) in counted("argument_errors", gold, predicted).items():
        kinds[label.split('"')[1]] += count
    paired = kinds["wrong label"] + kinds["wrong boundary"]
    assert (paired + kinds["missed"], paired + kinds["spurious"]) == (main.total.missed, main.total.excess)
