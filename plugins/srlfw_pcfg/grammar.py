"""A grammar whose symbols have latent states (Petrov and others 2006), held as expected counts.

Counts add, so merging states and projecting onto a coarser grammar are one operation.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from srlfw import Ints, State
from srlfw.arrays import Bools, Floats, offsets_of
from srlfw.kernels import kernel
from srlfw_pcfg.forest import Weights
from srlfw_pcfg.options import Smoothing

NOISE = 0.5  # how far apart the halves of a split begin; EM is slow to part near twins
FLOOR = np.float32(1e-10)  # added to counts, so that nothing is impossible and no sum is 0


@dataclass(frozen=True)
class Layout:
    """Where each state of each rule has its number in a flat table."""

    rules: Ints  # the backbone's
    word_symbols: Ints  # the symbol of each entry in the lexicon
    sizes: Ints  # how many states each symbol has

    @cached_property
    def shapes(self) -> Ints:
        return self.sizes[self.rules]

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of(self.shapes.prod(axis=1))

    @cached_property
    def exists(self) -> Bools:
        """[symbols, states]"""
        return np.arange(self.sizes.max()) < self.sizes[:, None]

    def places_in(self, coarse: Layout, states: Ints) -> tuple[Ints, Ints]:
        """Where the counts of rules and of words belong, if state x of symbol s becomes `states[s, x]`."""
        places = _rule_places(
            self.rules, self.shapes, states, coarse.offsets, coarse.shapes, self.offsets[-1]
        )
        first = np.arange(len(self.word_symbols)) * coarse.sizes.max()
        return places, first[:, None] + (states * self.exists)[self.word_symbols]


@dataclass(frozen=True)
class Grammar:
    layout: Layout
    rules: Floats
    words: Floats  # [entries of the lexicon, states]

    def pack(self) -> State:
        """The roots of counts fit in half precision, however large the treebank."""
        rules, words = (np.sqrt(counts).astype(np.float16) for counts in (self.rules, self.words))
        return {"sizes": self.layout.sizes, "rules": rules, "words": words}

    @staticmethod
    def unpack(state: State, rules: Ints, word_symbols: Ints) -> Grammar:
        counts = (np.square(state[name], dtype=np.float32) for name in ("rules", "words"))
        return Grammar(Layout(rules, word_symbols, state["sizes"]), *counts)

    @cached_property
    def shares(self) -> Floats:
        """[symbols, states]: P(x | symbol)"""
        layout = self.layout
        totals = FLOOR * layout.exists
        _add_totals(totals, layout.rules, layout.shapes, self.rules, layout.word_symbols, self.words)
        return totals / totals.sum(axis=1, keepdims=True)

    def weights(self, smoothing: Smoothing) -> Weights:
        """The M step."""
        layout = self.layout
        table = _loosened(self.rules, layout.rules, layout.shapes, self.shares, smoothing.rule_prior)
        _normalize(table, layout.rules, layout.shapes, np.zeros_like(self.shares), smoothing.rules)
        return Weights(layout.offsets, layout.shapes, table)

    def projected(self, states: Ints) -> Grammar:
        """The grammar in which state x of symbol s has become `states[s, x]`."""
        coarse = replace(self.layout, sizes=(states * self.layout.exists).max(axis=1) + 1)
        rule_places, word_places = self.layout.places_in(coarse, states)
        rules = np.bincount(rule_places, self.rules).astype(np.float32)
        words = np.zeros((len(self.words), coarse.sizes.max()), np.float32)
        np.add.at(words.ravel(), word_places.ravel(), self.words.ravel())
        return Grammar(coarse, rules, words)

    def split(self, which: Bools, random: np.random.Generator) -> tuple[Grammar, Ints]:
        """Halve every state of these symbols. Also gives the state that each new one came from."""
        fine = replace(self.layout, sizes=self.layout.sizes << which)
        origins = np.arange(fine.sizes.max()) // np.where(which, 2, 1)[:, None]
        rule_places, word_places = fine.places_in(self.layout, origins)

        def deal(counts: Floats, places: Ints, exists: Bools | bool) -> Floats:
            parts = random.uniform(1 - NOISE, 1 + NOISE, places.shape) * exists
            wholes = np.bincount(places.ravel(), parts.ravel())
            return (counts.ravel()[places] * parts / wholes[places]).astype(np.float32)

        words = deal(self.words, word_places, fine.exists[fine.word_symbols])
        return Grammar(fine, deal(self.rules, rule_places, True), words), origins * fine.exists


@kernel
def _rule_places(rules: Ints, shapes: Ints, states: Ints, offsets: Ints, coarse: Ints, size: int) -> Ints:
    places, filled = np.empty(size, np.int64), 0
    for rule in range(len(rules)):
        parent, left, right = rules[rule]
        for x in states[parent, : shapes[rule, 0]]:
            for y in states[left, : shapes[rule, 1]]:
                for z in range(shapes[rule, 2]):
                    places[filled] = (
                        offsets[rule] + (x * coarse[rule, 1] + y) * coarse[rule, 2] + states[right, z]
                    )
                    filled += 1
    return places


@kernel
def _add_totals(
    totals: Floats, rules: Ints, shapes: Ints, counts: Floats, word_symbols: Ints, words: Floats
) -> None:
    _add_by_parent(totals, rules, shapes, counts)
    for entry, symbol in enumerate(word_symbols):
        for x in range(words.shape[1]):
            totals[symbol, x] += words[entry, x]


@kernel
def _add_by_parent(totals: Floats, rules: Ints, shapes: Ints, counts: Floats) -> None:
    first = np.uint64(0)
    for rule in range(len(rules)):
        pairs = np.uint64(shapes[rule, 1] * shapes[rule, 2])
        for x in range(shapes[rule, 0]):
            total = np.float32(0)
            for pair in range(pairs):
                total += counts[first + pair]
            totals[rules[rule, 0], x] += total
            first += pairs


# count'(A_x -> B_y C_z) = (1 - w) * count + w * n * P(x | A) * P(y | B) * P(z | C),
# where n is the whole rule's count, and w = prior / (prior + n)
@kernel
def _loosened(counts: Floats, rules: Ints, shapes: Ints, shares: Floats, prior: float) -> Floats:
    table, first = np.empty_like(counts), np.uint64(0)
    children = np.empty(shares.shape[1] ** 2, np.float32)
    for rule in range(len(rules)):
        parent, left, right = rules[rule]
        xs, ys, zs = np.uint64(shapes[rule, 0]), np.uint64(shapes[rule, 1]), np.uint64(shapes[rule, 2])
        seen = FLOOR
        for place in range(xs * ys * zs):
            seen += counts[first + place]
        kept = np.float32(seen / (prior + seen))
        for y in range(ys):
            for z in range(zs):
                children[y * zs + z] = (1 - kept) * seen * shares[left, y] * shares[right, z]
        for x in range(xs):
            share = shares[parent, x]
            for pair in range(ys * zs):
                table[first + pair] = kept * counts[first + pair] + share * children[pair] + FLOOR
            first += ys * zs
    return table


# P(A_x -> r) = (1 - smoothing) * p(x) + smoothing * mean of p over A's states,
# where p(x) = count(A_x -> r) / count(A_x)
@kernel
def _normalize(table: Floats, rules: Ints, shapes: Ints, totals: Floats, smoothing: float) -> None:
    _add_by_parent(totals, rules, shapes, table)
    first, mean = np.uint64(0), np.empty(totals.shape[1] ** 2, np.float32)
    for rule in range(len(rules)):
        xs, pairs = np.uint64(shapes[rule, 0]), np.uint64(shapes[rule, 1] * shapes[rule, 2])
        mean[:pairs] = 0
        for x in range(xs):
            factor = np.float32(smoothing / xs / totals[rules[rule, 0], x])
            for pair in range(pairs):
                mean[pair] += factor * table[first + x * pairs + pair]
        for x in range(xs):
            factor = np.float32((1 - smoothing) / totals[rules[rule, 0], x])
            for pair in range(pairs):
                table[first + pair] = factor * table[first + pair] + mean[pair]
            first += pairs
