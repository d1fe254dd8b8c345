import numpy as np
import pytest

import srlfw
from srlfw import SrlfwError
from support import context_of, marked, stage_of


class Plugin:
    @srlfw.hookimpl
    def srlfw_templates(self):
        @srlfw.unit_template("pos")
        def spelled(unit):
            return f"{unit.words[0]}:{unit.tags[0]}"

        @srlfw.unit_template()
        def letters(unit):
            return list(unit.words[0])

        @srlfw.unit_template()
        def share(unit):
            return unit.start / len(unit.sentence.words)

        @srlfw.unit_template()
        def vector(unit):
            return [[0, 0.5], np.array([2, -1], np.float32), [3, 4], [float("nan")]][unit.start]

        return [spelled, letters, share, vector]


def described(expressions, *texts):
    registry = srlfw.Registry()
    registry.add(Plugin, "test")
    stage = stage_of(registry, "chunking", expressions)
    return stage.templates, stage.units(context_of(registry).batch([marked(text) for text in texts]))


def values(expression, *texts):
    templates, units = described([expression], *texts)
    return [[column.show(row) for row in range(len(units))] for column in templates.columns(units)]


@pytest.mark.parametrize("seed", range(5))
def test_a_learners_table_has_the_features_that_are_shown_to_the_user(seed):
    random = np.random.default_rng(seed)

    def term(*names):
        return f"{random.choice(names)}[{random.integers(-2, 3)}]"

    plain = "word", "pos", "spelled"
    expressions = [
        " & ".join([term(*plain, "letters", "share"), *(term(*plain) for _ in range(random.integers(3)))])
        for _ in range(12)
    ]
    templates, units = described(expressions, "ab/X c/Y ab/X", "d/Z", "c/Y efg/X h/Z ab/Y")
    table = templates.features(units)
    shown = srlfw.Features.of(templates.names, templates.columns(units), len(units))
    for part in "offsets", "hashes", "values", "columns":
        assert getattr(table, part).tolist() == getattr(shown, part).tolist()


def test_a_shift_stops_at_the_sentences_edge():
    assert values("word[-1] & pos[+0]", "a/X b/Y", "c/Z") == [["∅|X", "a|Y", "∅|Z"]]


def test_a_shifted_group_shifts_each_member(registry):
    names = stage_of(registry, "chunking", ["coarse_window[1] & word", "word", "word[0]"]).templates.names
    assert names == ["coarse_pos[+1] & word", "coarse_pos & word", "coarse_pos[+2] & word", "word"]


def test_a_plain_function_gives_categories_bags_or_numbers():
    assert values("spelled", "ab/X c/Y") == [["ab:X", "c:Y"]]
    assert values("letters[-1]", "ab/X c/Y") == [["", "a b"]]
    assert values("share", "ab/X c/Y") == [["×0", "×0.5"]]


def test_a_list_of_floats_is_a_vector_and_one_of_integers_a_bag():
    assert values("vector", "a b c") == [["[0]×0 [1]×0.5", "[0]×2 [1]×-1", "3 4"]]
    with pytest.raises(SrlfwError, match="vector gave a number that is not finite"):
        values("vector", "a b c d")


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("windwo", "did you mean 'window'"),
        ("word[one]", "write it like"),
        ("word &", "write it like"),
        ("window & window & window", "past the limit"),
        ("position", "units that have a predicate"),
    ],
)
def test_a_bad_expression_is_explained(registry, expression, message):
    with pytest.raises(SrlfwError, match=message):
        stage_of(registry, "chunking", [expression])
