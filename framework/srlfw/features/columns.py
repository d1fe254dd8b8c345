"""Columns: a value for each row, held as 64-bit hashes, and readable on request.

Each operation computes the hashes of all rows at once and remembers how to spell one row, so a
template is written once and serves both the learner and `explain`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NoReturn

import numpy as np
from xxhash import xxh3_64_intdigest

from srlfw.arrays import Bools, Floats, Hashes, Ints, ranges, rows_of
from srlfw.errors import SrlfwError

# Stored weights are keyed by what these constants give: changing one needs a new model format.
_ODD = np.uint64(0x9E3779B97F4A7C15)
_ODD_INVERSE = np.uint64(pow(int(_ODD), -1, 1 << 64))
_STIR = np.uint64(0xD6E8FEB86659FD93)
NOTHING_HASH = np.uint64(0x2545F4914F6CDD1D)
_HALF = np.uint64(32)
_NOTHING_ARRAY = np.array(NOTHING_HASH)  # which `np.where` takes faster than a scalar

NOTHING = "∅"  # the value past the edge of a sentence, or where a template does not apply


def hash_texts(texts: Sequence[str]) -> Hashes:
    encoded = map(str.encode, texts, repeat("utf-8"), repeat("surrogatepass"))
    return np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(texts))


def mix(first: Hashes, second: Hashes | np.uint64) -> Hashes:
    """The hash of an ordered pair."""
    mixed = first * _ODD
    mixed += second
    mixed ^= mixed >> _HALF
    mixed *= _STIR
    return mixed


class Column:
    """One categorical value for each row. Each distinct value is a feature.

    Attributes:
        hashes: The values as 64-bit hashes, which learners see.
        show: A function that spells the value of a row, which `explain` prints.
    """

    __slots__ = ("hashes", "show")

    def __init__(self, hashes: Hashes, show: Callable[[int], str]) -> None:
        self.hashes = hashes
        self.show = show

    @staticmethod
    def of(integers: Ints | Bools) -> Column:
        """A column of small `integers` or truth values."""
        return Column(mix(integers.astype(np.uint64), _STIR), lambda row: str(integers[row]))

    def __len__(self) -> int:
        return len(self.hashes)

    def __iter__(self) -> NoReturn:
        # Python and NumPy would otherwise count up through `__getitem__`, which never runs out of rows.
        raise TypeError("a column is not a list or an array; `values()` gives its values as strings")

    def values(self) -> list[str]:
        """The value of each row, spelled out."""
        return [self.show(row) for row in range(len(self))]

    def __getitem__(self, rows: Ints) -> Column:
        """`column[rows]` has these `rows`, in this order. Hide any that is out of range with `where`."""
        return Column(self.hashes.take(rows, mode="clip"), lambda row: self.show(rows[row]))

    def where(self, applies: Bools) -> Column:
        """The column with an empty value in the rows where `applies` is false."""
        hashes = np.where(applies, self.hashes, _NOTHING_ARRAY)
        return Column(hashes, lambda row: self.show(row) if applies[row] else NOTHING)

    def __and__(self, other: Column) -> Column:
        """`column & other` is the conjunction of this column and the `other`."""
        if not isinstance(other, Column):
            return NotImplemented
        return Column(mix(self.hashes, other.hashes), lambda row: f"{self.show(row)}|{other.show(row)}")

    def chain(self, starts: Ints, ends: Ints, separator: str = "_") -> Column:
        """For each range of rows from `starts` up to `ends`, its values joined by `separator`.

        The cost does not grow with a range's length, since modulo 2^64, chain(i, j) = sum of x[k] * B^(k - i)
        for i <= k < j = (prefix[j] - prefix[i]) / B^i.
        """
        ends = np.maximum(starts, ends)
        prefix = np.zeros(len(self) + 1, np.uint64)
        np.cumsum(self.hashes * np.full(len(self), _ODD).cumprod(), out=prefix[1:])
        inverses = np.full(len(self) + 2, _ODD_INVERSE).cumprod()
        sums = (prefix.take(ends, mode="clip") - prefix.take(starts, mode="clip")) * inverses[starts]
        return Column(
            mix(sums, (ends - starts).astype(np.uint64)),
            lambda row: separator.join(map(self.show, range(starts[row], ends[row]))),
        )

    def bag(self, starts: Ints, ends: Ints) -> Bag:
        """For each range of rows from `starts` up to `ends`, its values as separate features."""
        offsets, rows = ranges(starts, np.maximum(starts, ends))
        return Bag(offsets, self[rows], np.ones(len(rows), np.float32))


class Texts(Column):
    """A column of strings, which works on each distinct string only once.

    Attributes:
        vocabulary: The distinct strings.
        codes: For each row, the place of its string in `vocabulary`.
    """

    __slots__ = ("codes", "vocabulary")

    def __init__(self, codes: Ints, vocabulary: Sequence[str]) -> None:
        super().__init__(hash_texts(vocabulary)[codes], lambda row: vocabulary[codes[row]])
        self.codes = codes
        self.vocabulary = vocabulary

    @staticmethod
    def from_strings(strings: Iterable[str]) -> Texts:
        """A column with a row for each of `strings`."""
        strings = list(strings)
        numbers = {string: number for number, string in enumerate(dict.fromkeys(strings))}
        return Texts(np.fromiter(map(numbers.__getitem__, strings), np.int64, len(strings)), list(numbers))

    def map(self, spell: Callable[[str], str]) -> Texts:
        """The column of what `spell` makes of each string."""
        return Texts(self.codes, list(map(spell, self.vocabulary)))

    def test(self, holds: Callable[[str], bool]) -> Bools:
        """For each row, whether the function `holds` is true of its string."""
        return np.fromiter(map(holds, self.vocabulary), np.bool_, len(self.vocabulary))[self.codes]

    def measure(self, size: Callable[[str], int]) -> Ints:
        """For each row, the integer that the function `size` gives its string."""
        return np.fromiter(map(size, self.vocabulary), np.int64, len(self.vocabulary))[self.codes]

    def select(self, rows: Ints) -> Texts:
        """These `rows`, with a vocabulary of only their own strings."""
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Texts(codes, [self.vocabulary[code] for code in used.tolist()])

    def pairs(self, other: Texts) -> tuple[Ints, list[tuple[str, str]]]:
        """Each row's code among the distinct pairs of its string and that of `other`, and those pairs."""
        width = len(other.vocabulary)
        used, codes = np.unique(self.codes * width + other.codes, return_inverse=True)
        return codes, [(self.vocabulary[n // width], other.vocabulary[n % width]) for n in used.tolist()]


def choose(condition: Bools, yes: Column, no: Column) -> Column:
    """A column with the values of `yes` where `condition` is true, and of `no` elsewhere."""
    hashes = np.where(condition, yes.hashes, no.hashes)
    return Column(hashes, lambda row: (yes if condition[row] else no).show(row))


def place_names(size: int) -> list[str]:
    """What the features of a vector are called."""
    return [f"[{place}]" for place in range(size)]


@dataclass(frozen=True, slots=True)
class Bag:
    """Any number of weighted features for each row.

    Attributes:
        offsets: Row r has the items from `offsets[r]` up to `offsets[r + 1]`.
        items: The value of each item.
        weights: The weight of each item.
    """

    offsets: Ints
    items: Column
    weights: Floats

    @staticmethod
    def of(numbers: Floats) -> Bag:
        """A feature weighted by each row's entry in `numbers`, or one for each place of the row's vector."""
        names = [""] if numbers.ndim == 1 else place_names(numbers.shape[1])
        items = Texts(np.tile(np.arange(len(names)), len(numbers)), names)
        return Bag(np.arange(len(numbers) + 1) * len(names), items, numbers.astype(np.float32).ravel())

    def show(self, row: int) -> str:
        return " ".join(
            self.items.show(item) + ("" if self.weights[item] == 1 else f"×{self.weights[item]:.3g}")
            for item in range(self.offsets[row], self.offsets[row + 1])
        )

    def __getitem__(self, rows: Ints) -> Bag:
        return self._keep(self.offsets.take(rows, mode="clip"), self.offsets.take(rows + 1, mode="clip"))

    def where(self, applies: Bools) -> Bag:
        return self._keep(self.offsets[:-1], np.where(applies, self.offsets[1:], self.offsets[:-1]))

    def _keep(self, starts: Ints, ends: Ints) -> Bag:
        offsets, items = ranges(starts, ends)
        return Bag(offsets, self.items[items], self.weights[items])

    def __and__(self, other: Column | Bag) -> Bag:
        if isinstance(other, Bag):
            raise SrlfwError("a conjunction can hold only one bag or number")
        return Bag(self.offsets, self.items & other[rows_of(self.offsets)], self.weights)

    __rand__ = __and__
