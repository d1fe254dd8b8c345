"""Packed forests, and inference over them under a grammar with latent states.

A treebank is a forest with one derivation a sentence, so training and parsing share these kernels.
Their indices are unsigned, which spares Numba a test for negative ones in every inner loop.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srlfw import Ints
from srlfw.arrays import Bools, Floats, offsets_of, rows_of
from srlfw.kernels import in_place_kernel, kernel
from srlfw.learning import FORBIDDEN

Doubles = NDArray[np.float64]
Edges = NDArray[np.int32]

NOTHING, ROOT = 0, 1  # the first two nodes of each sentence; nothing is a unary rule's right child
LEAF = -1  # the rule of an edge that emits a word; its `left` is a row of the emissions
PARENT, RULE, LEFT, RIGHT = range(4)

_SMALL, _LARGE = 1e-5, 1e5  # inside scores are rescaled only when they leave this range


class Forests(NamedTuple):
    """Each sentence's edges run from the top down: all that lead to a node come before its own."""

    offsets: Ints  # where each sentence's edges begin
    edges: Edges  # [edges, 4]: parent, rule, left, right; nodes count within the sentence

    def where(self, kept: Bools) -> Forests:
        """Only these edges."""
        places = np.flatnonzero(kept)
        return Forests(places.searchsorted(self.offsets), self.edges.take(places, axis=0))

    def of_sentences(self, kept: Bools) -> Forests:
        """Only these sentences."""
        return Forests(offsets_of(np.diff(self.offsets)[kept]), self.edges[kept[rows_of(self.offsets)]])


class Weights(NamedTuple):
    """P(A_x -> B_y C_z) is in the block of `table` that begins at `offsets[rule]`, at [x, y, z]."""

    offsets: Ints
    shapes: Ints  # [rules, 3]: how many states A, B and C have
    table: Floats


class Expectations(NamedTuple):
    log_likelihoods: Doubles  # of each sentence; FORBIDDEN if it has no derivation
    posteriors: Floats  # of each edge
    rules: Floats  # expected counts, shaped like the weights
    words: Floats  # expected counts, shaped like the emissions


def inside_outside(forests: Forests, weights: Weights, emissions: Floats, count: bool) -> Expectations:
    """`emissions` is [leaves, states]. Expected counts are left empty unless `count` asks for them."""
    found = Expectations(
        np.full(len(forests.offsets) - 1, FORBIDDEN, np.float64),
        np.zeros(len(forests.edges), np.float32),
        np.zeros(len(weights.table) if count else 0, np.float32),
        np.zeros(emissions.shape if count else (0, 0), np.float32),
    )
    _each_sentence(forests, weights, emissions, found)
    return found


@in_place_kernel
def node_count(edges: Edges) -> int:
    last = ROOT
    for edge in range(len(edges)):
        last = max(last, edges[edge, PARENT], edges[edge, RIGHT])
        if edges[edge, RULE] != LEAF:
            last = max(last, edges[edge, LEFT])
    return last + 1


@kernel
def _each_sentence(forests: Forests, weights: Weights, emissions: Floats, found: Expectations) -> None:
    for sentence in range(len(forests.offsets) - 1):
        start, end = forests.offsets[sentence], forests.offsets[sentence + 1]
        edges, posteriors = forests.edges[start:end], found.posteriors[start:end]
        inside, scale = inside_scores(edges, weights, emissions)
        if inside[ROOT, 0] > 0:
            found.log_likelihoods[sentence] = scale[ROOT] + np.log(inside[ROOT, 0])
            outside_scores(edges, weights, emissions, inside, scale, posteriors, found.rules, found.words)


# inside(A, x) = sum over A's edges, y and z of P(A_x -> B_y C_z) * inside(B, y) * inside(C, z)
# A node's true scores are inside[node] * exp(scale[node]).
@kernel
def inside_scores(edges: Edges, weights: Weights, emissions: Floats) -> tuple[Floats, Doubles]:
    offsets, shapes, table = weights
    nodes, states = node_count(edges), emissions.shape[1]
    inside, scale = np.zeros((nodes, states), np.float32), np.full(nodes, FORBIDDEN, np.float64)
    children, sums = np.empty(states * states, np.float32), np.empty(states, np.float32)
    inside[NOTHING, 0], scale[NOTHING] = 1, 0
    for edge in range(len(edges) - 1, -1, -1):
        parent, rule = np.uint64(edges[edge, PARENT]), edges[edge, RULE]
        left, right = np.uint64(edges[edge, LEFT]), np.uint64(edges[edge, RIGHT])
        top = np.float32(0)
        if rule == LEAF:
            xs, level = np.uint64(emissions.shape[1]), 0.0
            for x in range(xs):
                sums[x] = emissions[left, x]
                top = max(top, emissions[left, x])
        else:
            xs, ys, zs = np.uint64(shapes[rule, 0]), np.uint64(shapes[rule, 1]), np.uint64(shapes[rule, 2])
            first, level = np.uint64(offsets[rule]), scale[left] + scale[right]
            for y in range(ys):
                for z in range(zs):
                    children[y * zs + z] = inside[left, y] * inside[right, z]
            for x in range(xs):
                total = np.float32(0)
                for pair in range(ys * zs):
                    total += table[first + x * ys * zs + pair] * children[pair]
                sums[x], top = total, max(top, total)
        if top == 0:
            continue
        old, new = np.float32(1), np.float32(1)
        if not _SMALL < top < _LARGE:
            level, new = level + np.log(top), np.float32(1) / top
        if level > scale[parent]:
            old = np.float32(np.exp(scale[parent] - level) if scale[parent] > FORBIDDEN else 0)
            scale[parent] = level
        elif level < scale[parent]:
            new *= np.float32(np.exp(level - scale[parent]))
        for x in range(xs):
            inside[parent, x] = old * inside[parent, x] + new * sums[x]
    return inside, scale


# outside(B, y) = sum over the edges to B, x and z of outside(A, x) * P(A_x -> B_y C_z) * inside(C, z)
# It is scaled so that outside[node] * inside[node] is the posterior of the node's states.
@kernel
def outside_scores(
    edges: Edges, weights: Weights, emissions: Floats, inside: Floats, scale: Doubles,
    posteriors: Floats, rule_counts: Floats, word_counts: Floats,
) -> Floats:  # fmt: skip
    offsets, shapes, table = weights
    children, around = np.empty(inside.shape[1] ** 2, np.float32), np.empty(inside.shape[1] ** 2, np.float32)
    outside, counting = np.zeros_like(inside), len(rule_counts) > 0
    outside[ROOT, 0] = 1 / inside[ROOT, 0]
    for edge in range(len(edges)):
        parent, rule = np.uint64(edges[edge, PARENT]), edges[edge, RULE]
        left, right = np.uint64(edges[edge, LEFT]), np.uint64(edges[edge, RIGHT])
        level = 0.0 if rule == LEAF else scale[left] + scale[right]
        if min(level, scale[parent]) <= FORBIDDEN / 2:
            continue
        factor = np.float32(1 if level == scale[parent] else np.exp(level - scale[parent]))
        posterior = np.float32(0)
        if rule == LEAF:
            for x in range(np.uint64(emissions.shape[1])):
                share = factor * outside[parent, x] * emissions[left, x]
                posterior += share
                if counting:
                    word_counts[left, x] += share
        else:
            xs, ys, zs = np.uint64(shapes[rule, 0]), np.uint64(shapes[rule, 1]), np.uint64(shapes[rule, 2])
            first = np.uint64(offsets[rule])
            for y in range(ys):
                for z in range(zs):
                    children[y * zs + z] = inside[left, y] * inside[right, z]
                    around[y * zs + z] = 0
            for x in range(xs):
                above, row = factor * outside[parent, x], first + x * ys * zs
                for pair in range(ys * zs):
                    around[pair] += above * table[row + pair]
                if counting:
                    for pair in range(ys * zs):
                        rule_counts[row + pair] += above * table[row + pair] * children[pair]
            for y in range(ys):
                total, below = np.float32(0), inside[left, y]
                for z in range(zs):
                    total += around[y * zs + z] * inside[right, z]
                    outside[right, z] += around[y * zs + z] * below
                outside[left, y] += total
                posterior += total * below
        posteriors[edge] = posterior
    return outside


@kernel
def best_derivations(forests: Forests, scores: Floats) -> tuple[Ints, Ints]:
    """The edges, in preorder, of each sentence's derivation with the highest sum of scores.

    They come as a ragged array, whose row is empty for a sentence that has no derivation.
    """
    offsets, chosen = np.zeros_like(forests.offsets), np.empty(len(scores), np.int64)
    for sentence in range(len(offsets) - 1):
        start = forests.offsets[sentence]
        edges = forests.edges[start : forests.offsets[sentence + 1]]
        nodes = node_count(edges)
        best, by = np.full(nodes, FORBIDDEN, np.float64), np.zeros(nodes, np.int64)
        best[NOTHING] = 0
        for edge in range(len(edges) - 1, -1, -1):
            parent, total = edges[edge, PARENT], np.float64(scores[start + edge])
            if edges[edge, RULE] != LEAF:
                total += best[edges[edge, LEFT]] + best[edges[edge, RIGHT]]
            if total > max(best[parent], FORBIDDEN / 2):
                best[parent], by[parent] = total, edge
        filled, pending = offsets[sentence], [ROOT]
        while pending and best[ROOT] > FORBIDDEN:
            node = pending.pop()
            if node != NOTHING:
                chosen[filled] = start + by[node]
                filled += 1
                if edges[by[node], RULE] != LEAF:
                    pending.append(edges[by[node], RIGHT])
                    pending.append(edges[by[node], LEFT])
        offsets[sentence + 1] = filled
    return offsets, chosen[: offsets[-1]]
