"""The model for rare and unknown words: what a word's own counts leave open, its spelling decides."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srlfw import Column, Ints, Texts
from srlfw.arrays import Floats, Hashes
from srlfw.features import feature_hashes
from srlfw.kernels import Vocabulary, kernel, subroutine
from srlfw.text import is_letter, is_numeric

CLUE_PRIOR = np.float32(5)  # a clue that this many words have is believed by half
_TINY = np.float32(1e-20)


def shape(word: str) -> str:
    """The kinds of its characters, and its length up to four."""
    kinds = ("9" if is_numeric(c) else "A" if c.isupper() else "a" if is_letter(c) else "-" for c in word)
    return "".join(dict.fromkeys(kinds)) + str(min(len(word), 4))


CHARACTER_CLUES: dict[str, Callable[[str], str]] = {
    "shape": shape,
    "first": lambda word: word[:1],
    "last": lambda word: word[-1:],
}
ALPHABET_CLUES: dict[str, Callable[[str], str]] = {
    "shape": shape,
    "lower": str.lower,
    "last_two": lambda word: word[-2:].lower(),
    "last_three": lambda word: word[-3:].lower(),
}


def spellings(words: Texts, spaced: bool) -> Hashes:
    """[words, 1 + clues]: the hash of each word, then those of its clues."""
    clues = ALPHABET_CLUES if spaced else CHARACTER_CLUES
    columns = {"word": words} | {name: words.map(clue) for name, clue in clues.items()}
    return np.column_stack([feature_hashes(name, column.hashes) for name, column in columns.items()])


class Entries(NamedTuple):
    """Words, each within a group such as its tag, as an index has numbered them. -1 is unknown."""

    groups: Ints
    words: NDArray[np.int32]
    clues: NDArray[np.int32]  # [entries, clues]


class Index:
    """Numbers the distinct entries of training, in their order, and their clues."""

    def __init__(self, spelled: Hashes, groups: Ints) -> None:
        keys = _keys(spelled, groups)
        self._words, self._clues = Vocabulary(keys[:, 0].copy()), Vocabulary(np.unique(keys[:, 1:]))
        self.known = self.find(spelled, groups)
        self.clue_groups = np.zeros(len(self._clues), np.int64)
        self.clue_groups[self.known.clues] = groups[:, None]

    def find(self, spelled: Hashes, groups: Ints) -> Entries:
        keys = _keys(spelled, groups)
        clues = self._clues.numbers(keys[:, 1:].ravel()).reshape(len(keys), keys.shape[1] - 1)
        return Entries(groups, self._words.numbers(keys[:, 0].copy()), clues)


def _keys(spelled: Hashes, groups: Ints) -> Hashes:
    return (spelled ^ Column.of(groups).hashes[:, None]) | np.uint64(1)


class Distributions:
    """P(outcome | entry), from `counts` [known entries, outcomes] and a `base` [groups, outcomes].

    Groups and clues count each distinct word once, since a new word is like the rare ones.
    """

    def __init__(self, index: Index, counts: Floats, base: Floats, prior: float) -> None:
        self._counts, self._prior = counts, np.float32(prior)
        self._by_group, self._by_clue = _tables(counts, index.known, index.clue_groups, base)

    def of(self, entries: Entries) -> Floats:
        return _estimate(self._counts, self._by_group, self._by_clue, entries, self._prior)


# by_clue = sqrt(P(outcome | clue, group) / P(outcome | group)); the root, because clues overlap
@kernel
def _tables(counts: Floats, known: Entries, clue_groups: Ints, base: Floats) -> tuple[Floats, Floats]:
    outcomes = counts.shape[1]
    by_group, by_clue = base.copy(), np.zeros((len(clue_groups), outcomes), np.float32)
    for entry, group in enumerate(known.groups):
        vote = np.float32(1) / _sum(counts, entry)
        for x in range(outcomes):
            by_group[group, x] += vote * counts[entry, x]
        for kind in range(known.clues.shape[1]):
            clue = known.clues[entry, kind]
            for x in range(outcomes):
                by_clue[clue, x] += vote * counts[entry, x]
    for group in range(len(by_group)):
        total = _sum(by_group, group)
        for x in range(outcomes):
            by_group[group, x] /= total
    for clue, group in enumerate(clue_groups):
        total = _sum(by_clue, clue) + CLUE_PRIOR
        for x in range(outcomes):
            by_clue[clue, x] = np.sqrt((by_clue[clue, x] / (by_group[group, x] + _TINY) + CLUE_PRIOR) / total)
    return by_group, by_clue


# P(outcome | entry) = (count + prior * guess) / (all the entry's counts + prior),
# where guess is in proportion to by_group * the product of by_clue
@kernel
def _estimate(
    counts: Floats, by_group: Floats, by_clue: Floats, entries: Entries, prior: np.float32
) -> Floats:
    outcomes = counts.shape[1]
    found = np.empty((len(entries.groups), outcomes), np.float32)
    for entry, group in enumerate(entries.groups):
        for x in range(outcomes):
            found[entry, x] = by_group[group, x]
        for kind in range(entries.clues.shape[1]):
            clue = entries.clues[entry, kind]
            if clue >= 0:
                for x in range(outcomes):
                    found[entry, x] *= by_clue[clue, x]
        word = entries.words[entry]
        seen = _sum(counts, word) if word >= 0 else _TINY
        own = seen / (seen + prior) if seen > _TINY else np.float32(0)
        guessed = (np.float32(1) - own) / _sum(found, entry)
        for x in range(outcomes):
            found[entry, x] = guessed * found[entry, x] + own / seen * counts[word, x]
    return found


@subroutine
def _sum(table: Floats, row: int) -> np.float32:
    total = _TINY
    for x in range(table.shape[1]):
        total += table[row, x]
    return total
