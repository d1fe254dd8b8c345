import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srlfw import Bag, Column, Features, SrlfwError, Texts
from srlfw.arrays import ints
from srlfw.features import choose

words = st.lists(st.sampled_from(["a", "b", "ab", "看", ""]), min_size=1, max_size=12)


def assert_hashes_follow_values(column, values):
    """Two rows have one hash just when they have one value."""
    pairs = set(zip(column.hashes.tolist(), values, strict=True))
    assert len(pairs) == len(set(values)) == len(set(column.hashes.tolist()))


@given(words)
def test_a_chain_depends_on_its_values_and_not_on_its_place(strings):
    spans = [(i, j) for i in range(len(strings) + 1) for j in range(i, len(strings) + 1)]
    chain = Texts.from_strings(strings).chain(*np.array(spans).T)
    assert_hashes_follow_values(chain, [tuple(strings[i:j]) for i, j in spans])
    assert chain.values() == ["_".join(strings[i:j]) for i, j in spans]


@given(words)
def test_a_conjunction_is_an_ordered_pair(strings):
    left, right = Texts.from_strings(strings), Texts.from_strings(reversed(strings))
    assert_hashes_follow_values(left & right, list(zip(strings, reversed(strings), strict=True)))


def test_hashes_are_the_same_everywhere():
    """Stored models are keyed by these. The first is XXH3's published value for no input."""
    texts = Texts.from_strings(["", "保险"])
    assert texts.hashes[0] == 0x2D06800538D394C2
    column = (
        texts.chain(ints([0]), ints([2])) & Column.of(ints([-3])) & texts[ints([5])].where(np.array([False]))
    )
    assert Features.of(["name"], [column], 1).hashes.tolist() == [0xCB6A126079F983B]


def test_choose_and_where():
    first, second = Texts.from_strings("ab"), Texts.from_strings("cd")
    assert choose(np.array([True, False]), first, second).values() == ["a", "d"]
    assert first.where(np.array([False, True])).values() == ["∅", "b"]


def test_a_table_keeps_each_units_columns_bags_and_numbers_together():
    letters = Texts.from_strings("abc")
    bag = letters.bag(ints([0, 1, 0]), ints([2, 1, 3]))
    table = Features.of(["bag", "letter", "number"], [bag, letters, Bag.of(np.array([0.5, 2, 3]))], 3)
    assert table.offsets.tolist() == [0, 4, 6, 11]
    assert table.columns.tolist() == [1, 0, 0, 2, 1, 2, 1, 0, 0, 0, 2]
    assert table.values[table.columns == 2].tolist() == [0.5, 2, 3]
    assert table.hashes[1] == table.hashes[7] != table.hashes[0]  # "a" in the bag is not the letter "a"


def test_a_bag_joins_a_column_but_not_another_bag():
    letters = Texts.from_strings("ab")
    bag = letters.bag(ints([0, 1]), ints([2, 2]))
    assert [(letters & bag).show(row) for row in range(2)] == ["a|a b|a", "b|b"]
    with pytest.raises(SrlfwError, match="only one bag"):
        bag & bag


@pytest.mark.parametrize("mistake", [list, sum, lambda column: column - np.arange(3)])
def test_a_column_that_is_taken_for_an_array_says_so(mistake):
    with pytest.raises(TypeError, match=r"not a list or an array|convert object"):
        mistake(Column.of(np.arange(3)))
