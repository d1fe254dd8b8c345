"""The coarse pass: CKY under the grammar without latent states, which leaves a pruned forest.

A cell keeps only the symbols that it can derive, so memory follows the sentence and not the grammar.
Inside scores are taken times the symbol's prior, which changes no posterior and makes the items of a cell
comparable, so that a beam can drop the hopeless ones (Goodman 1997). It skips an item that scores far under
the best of its span, and a left child that does far worse than the best way to split the span.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srlfw import Ints
from srlfw.arrays import Floats
from srlfw.kernels import in_place_kernel, kernel, subroutine
from srlfw.learning import FORBIDDEN
from srlfw_pcfg.backbone import BEFORE_PHRASE, BEFORE_TAG, KINDS, UNARY, Backbone, RulesByLeft
from srlfw_pcfg.forest import LEAF, NOTHING, ROOT, Doubles, Edges, Forests

EXACT_WORDS = 15  # a sentence of up to this many is quick without a beam
CELL_SHARE = 0.3  # of the beam: dropping an item is final, while a split is only one of its uses

_Edge = tuple[np.int32, np.int32, np.int32, np.int32]


class Leaves(NamedTuple):
    """The tags that each word may have, as a ragged array over a batch's words."""

    offsets: Ints
    symbols: Ints
    scores: Floats


class _Chart(NamedTuple):
    """The items of the span from i to j are those from `first[j, i]` up to `last[j, i]`, by symbol."""

    first: Ints
    last: Ints
    scale: Doubles  # an item's true score is its `inside` times exp(its span's scale)
    symbol: NDArray[np.uint32]
    inside: Doubles
    column: Doubles  # [start, symbol]: `inside` once more, for the spans that end where the work is


class CoarseParser:
    """The unsplit grammar, given as each rule's probability and its count in the treebank."""

    def __init__(self, backbone: Backbone, probabilities: Floats, counts: Floats) -> None:
        uses = np.bincount(backbone.rules[:, 1:].ravel(), counts.repeat(2), len(backbone.labels))
        self._priors = (uses + 1) / uses.sum()
        self._priors[NOTHING] = 1
        parent, left, right = self._priors[backbone.rules.T]
        self._rules = backbone.by_left()
        self._weights = (probabilities * parent / (left * right)).astype(np.float32)

    def forests(self, leaves: Leaves, starts: Ints, ends: Ints, threshold: float, beam: float) -> Forests:
        """For each range of words, the edges whose posterior is above the threshold."""
        leaves = leaves._replace(scores=(leaves.scores * self._priors[leaves.symbols]).astype(np.float32))
        size = int((ends - starts).max()) + 1
        return Forests(
            *_each_sentence(self._rules, self._weights, leaves, starts, ends, size, threshold, beam)
        )


@kernel
def _each_sentence(
    rules: RulesByLeft,
    weights: Floats,
    leaves: Leaves,
    starts: Ints,
    ends: Ints,
    size: int,
    threshold: float,
    beam: float,
) -> tuple[Ints, Edges]:
    symbols = len(rules.offsets) // KINDS
    room = size * size // 2 * symbols  # only what is used is ever touched
    chart = _Chart(
        np.empty((size, size), np.int64), np.empty((size, size), np.int64), np.empty((size, size)),
        np.empty(room, np.uint32), np.empty(room), np.empty((size, symbols)),
    )  # fmt: skip
    offsets, found = (
        np.zeros(len(starts) + 1, np.int64),
        [(np.int32(0), np.int32(0), np.int32(0), np.int32(0)) for _ in range(0)],
    )
    for sentence, (start, end) in enumerate(zip(starts, ends)):  # noqa: B905 - Numba has no `strict`
        words = Leaves(leaves.offsets[start : end + 1], leaves.symbols, leaves.scores)
        own_beam = beam if end - start > EXACT_WORDS else 0.0
        items = _inside(rules, weights, words, chart, own_beam)
        if end > start and chart.column[0, symbols - 1] > 0:
            _outside(rules, weights, words, chart, items, threshold, own_beam, found)
        offsets[sentence + 1] = len(found)
    edges = np.empty((len(found), 4), np.int32)
    for place, edge in enumerate(found):
        edges[place, 0], edges[place, 1], edges[place, 2], edges[place, 3] = edge
    return offsets, edges


# inside(A, i, j) = sum over k and A -> B C of P(A -> B C) * inside(B, i, k) * inside(C, k, j)
#                 + sum over A -> B of P(A -> B) * inside(B, i, j)
@in_place_kernel
def _inside(rules: RulesByLeft, weights: Floats, words: Leaves, chart: _Chart, beam: float) -> int:
    first, last, scale, symbol, inside, column = chart
    offsets, parents, rights = rules
    items = 0
    for j in range(1, len(words.offsets)):
        for i in range(j - 1, -1, -1):
            cell, level = column[i], 0.0 if j == i + 1 else np.float64(FORBIDDEN)
            cell[:] = 0
            if j == i + 1:
                for leaf in range(words.offsets[i], words.offsets[j]):
                    cell[words.symbols[leaf]] += words.scores[leaf]
            for k in range(i + 1, j):
                level = max(level, scale[k, i] + scale[j, k])
            for k in range(i + 1, j):
                factor, kinds = np.exp(scale[k, i] + scale[j, k] - level), _kinds(j - k)
                if factor <= beam:
                    continue
                for item in range(first[k, i], last[k, i]):
                    left, group = factor * inside[item], KINDS * symbol[item]
                    if left < beam:
                        continue
                    for rule in range(offsets[group + BEFORE_PHRASE], offsets[group + kinds]):
                        cell[parents[rule]] += left * weights[rule] * column[k, rights[rule]]
            first[j, i], top = items, 0.0
            least = CELL_SHARE * beam * _largest(cell) if 1 < j - i < len(words.offsets) - 1 else 0
            for child in range(len(cell)):  # a unary rule's parent comes after its child
                if cell[child] <= least:
                    cell[child] = 0
                else:
                    symbol[items], top = child, max(top, cell[child])
                    items += 1
                    for rule in range(offsets[KINDS * child + UNARY], offsets[KINDS * child + UNARY + 1]):
                        cell[parents[rule]] += weights[rule] * cell[child]
            last[j, i], scale[j, i] = items, level + np.log(top) if top else FORBIDDEN
            for item in range(first[j, i], items):
                inside[item] = cell[symbol[item]] = cell[symbol[item]] / top
    return items


@subroutine
def _largest(scores: Doubles) -> float:
    """Numba's own `max` is slow to compile, and refuses an empty array."""
    top = 0.0
    for score in scores:
        top = max(top, score)
    return top


@subroutine
def _kinds(right_width: int) -> int:
    """Where the binary rules end that can apply: only a single word has tags."""
    return BEFORE_TAG + 1 if right_width == 1 else BEFORE_PHRASE + 1


# posterior(edge) = posterior(its parent) * the edge's share of the parent's inside score
# posterior(item) = sum of posterior(edge) over the edges that lead to it and were kept
@kernel
def _outside(
    rules: RulesByLeft, weights: Floats, words: Leaves, chart: _Chart, items: int, threshold: float,
    beam: float, found: list[_Edge],
) -> None:  # fmt: skip
    first, last, scale, symbol, inside, column = chart
    offsets, parents, rights = rules
    length, symbols = len(words.offsets) - 1, column.shape[1]
    posterior, node, nodes = np.zeros(items), np.zeros(items, np.int32), ROOT + 1
    item_at, outside = np.empty((length, symbols), np.int64), np.zeros(symbols)
    posterior[items - 1], node[items - 1] = 1, ROOT

    def keep(parent: int, rule: int, left: int, right: int, share: float, nodes: int) -> int:
        for child in (left, right):
            if child >= 0:
                posterior[child] += share
                if node[child] == NOTHING:
                    node[child], nodes = nodes, nodes + 1
        found.append((node[parent], np.int32(rule), node[left], np.int32(node[right] if right >= 0 else 0)))
        return nodes

    for j in range(length, 0, -1):
        column[:j] = 0
        for i in range(j):
            for item in range(first[j, i], last[j, i]):
                column[i, symbol[item]], item_at[i, symbol[item]] = inside[item], item
        for i in range(j):
            if not _largest(posterior[first[j, i] : last[j, i]]):
                continue
            outside[:] = 0
            for item in range(last[j, i] - 1, first[j, i] - 1, -1):
                group = KINDS * symbol[item] + UNARY
                for rule in range(offsets[group], offsets[group + 1]):
                    share = outside[parents[rule]] * weights[rule] * inside[item]
                    if share > threshold:
                        nodes = keep(item_at[i, parents[rule]], rule, item, -1, share, nodes)
                outside[symbol[item]] = posterior[item] / inside[item]
            if j == i + 1:
                for leaf in range(words.offsets[i], words.offsets[j]):
                    tag = words.symbols[leaf]
                    if outside[tag] * words.scores[leaf] * np.exp(-scale[j, i]) > threshold:
                        found.append((node[item_at[i, tag]], np.int32(LEAF), np.int32(leaf), np.int32(0)))
            for k in range(i + 1, j):
                factor, kinds = np.exp(scale[k, i] + scale[j, k] - scale[j, i]), _kinds(j - k)
                if factor <= beam:
                    continue
                for item in range(first[k, i], last[k, i]):
                    left, group = factor * inside[item], KINDS * symbol[item]
                    if left < beam:
                        continue
                    for rule in range(offsets[group + BEFORE_PHRASE], offsets[group + kinds]):
                        share = outside[parents[rule]] * left * weights[rule] * column[k, rights[rule]]
                        if share > threshold:
                            parent, right = item_at[i, parents[rule]], item_at[k, rights[rule]]
                            nodes = keep(parent, rule, item, right, share, nodes)
