"""A batch's dependency trees as columns, and the routes through them from units to their predicates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from srlfw.arrays import Bools, Ints, ints, ranges
from srlfw.features.batch import Batch, once
from srlfw.features.columns import Column, Texts
from srlfw.features.units import Units
from srlfw.sentences.annotations import MAX_SENTENCE_WORDS
from srlfw.sentences.layers import Dependencies

MAX_STEPS = 8
"""How far a route through a dependency tree is followed, so that its cost does not grow with the tree."""


@dataclass(frozen=True)
class Arcs:
    """The trees of a batch, with one more row than it has words: the top, from which all roots hang.

    Attributes:
        head: Each row's head. The top is its own.
        depth: How many steps each row is below the top.
        relation: Each word's relation to its head.
        dependents: All the words, by their head and then from left to right.
        offsets: Row r's dependents are `dependents[offsets[r]:offsets[r + 1]]`.
    """

    head: Ints
    depth: Ints
    relation: Texts
    dependents: Ints
    offsets: Ints

    @cached_property
    def ancestors(self) -> Ints:
        """[rows, MAX_STEPS]: each row itself, its head, that one's head, and so on."""
        line = [np.arange(len(self.head))]
        while len(line) < MAX_STEPS:
            line.append(self.head[line[-1]])
        return np.stack(line, axis=1)


@once
def arcs(batch: Batch) -> Arcs:
    """The dependency trees of `batch`. A template that reads them must need `dependencies`."""
    top = len(batch)
    own = ints(head for tree in map(Dependencies.get, batch.sentences) if tree for head in tree.heads)
    head = np.append(np.where(own < 0, top, own + batch.offsets[batch.sentence_of_word]), top)
    depth, reached = (np.arange(top + 1) < top).astype(np.int64), head
    for _ in range(MAX_SENTENCE_WORDS.bit_length()):  # each round doubles the steps taken
        depth, reached = depth + depth[reached], reached[reached]
    dependents = np.argsort(head[:-1], kind="stable")
    offsets = head[dependents].searchsorted(np.arange(top + 2))
    return Arcs(head, depth, batch.column(Dependencies.name), dependents, offsets)


@once
def head_words(units: Units) -> Ints:
    """The highest word of each of `units` in the dependency tree, and of several the first."""
    offsets, words = ranges(units.start, units.end)
    if len(words) == len(units):
        return units.start
    size = len(units.batch)
    return np.minimum.reduceat(arcs(units.batch).depth[words] * size + words, offsets[:-1]) % size


@dataclass(frozen=True)
class Routes:
    """For each unit, the way from its predicate `up` to the word where they `meet`, and `down` to its head.

    One that would take more than `MAX_STEPS` steps is cut short, and is not `whole`.
    """

    units: Units
    up: Ints
    down: Ints
    meet: Ints
    whole: Bools

    def path(self, by_word: Texts) -> Column:
        """The values of the words along each route, but for the one where it turns."""
        ancestors = arcs(self.units.batch).ancestors
        first, after = self.units.predicate * MAX_STEPS, (head_words(self.units) + 1) * MAX_STEPS
        rising = by_word.map("{}↑".format)[ancestors.ravel()].chain(first, first + self.up, "")
        falling = by_word.map("↓{}".format)[ancestors[:, ::-1].ravel()].chain(after - self.down, after, "")
        return (rising & falling).where(self.whole)


@once
def routes(units: Units) -> Routes:
    """The way through the dependency tree to each of `units` from its predicate."""
    tree = arcs(units.batch)
    predicate, word = units.predicate, head_words(units)
    up, down = np.zeros_like(word), np.zeros_like(word)
    for _ in range(MAX_STEPS):
        rises = tree.depth[predicate] > tree.depth[word]
        falls = ~rises & (predicate != word)
        predicate, word = (
            np.where(rises, tree.head[predicate], predicate),
            np.where(falls, tree.head[word], word),
        )
        up, down = up + rises, down + falls
    return Routes(units, up, down, word, predicate == word)
