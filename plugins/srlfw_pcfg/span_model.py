"""A discriminative model of labeled spans, which rescores the forest that the grammars leave.

It is a logistic regression that starts from the unsplit grammar's log odds, so it learns what a grammar
cannot see. That grammar is too simple to learn the training trees by heart, so no folds are needed.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srlfw import Batch, Ints, Texts, Units
from srlfw.arrays import Bools, Floats, Hashes, offsets_of
from srlfw.kernels import kernel, subroutine
from srlfw.sentences import bare_label
from srlfw_pcfg.backbone import Backbone
from srlfw_pcfg.forest import LEAF, LEFT, NOTHING, PARENT, RIGHT, RULE, Forests, node_count
from srlfw_pcfg.span_features import CONJUNCTIONS, atoms

EPOCHS = 3
LEARNING_RATE = 0.08
GRAMMAR_TRUST = 0.7  # the weight of the grammar's log odds in training
MIN_POSTERIOR = 5e-3  # training leaves out the phrases that the grammar all but rules out
MIN_ERROR = 3e-3  # and makes no update for a smaller error
MAX_TABLE_BITS = 22

_SPAN_BITS = 10  # a key is a phrase's start, length and label in one number
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Phrases(NamedTuple):
    """Candidate phrases, grouped by span."""

    offsets: Ints  # where each span's phrases begin
    labels: Ints  # from 1
    atoms: NDArray[np.uint32]  # of each span


class Lesson(NamedTuple):
    phrases: Phrases
    log_odds: Floats
    right: Bools


class SpanModel:
    def __init__(self, backbone: Backbone) -> None:
        self.labels = {label: number for number, label in enumerate(dict.fromkeys(backbone.labels))}
        # Number 0 is the empty label, which a leaf, being rule -1, gets too.
        self._of_rule = np.array(
            [self.labels[backbone.labels[a]] for a in backbone.rules[:, 0].tolist()] + [0]
        )

    def _keys(self, start: Ints, end: Ints, labels: Ints) -> Ints:
        return ((start << _SPAN_BITS) + end - start) * len(self.labels) + labels

    def _candidates(self, forests: Forests, leaf_words: Ints) -> tuple[Ints, Ints, Ints]:
        """The distinct keys of the phrases; the edges that make one; and which each of those makes."""
        start, end = _spans(forests, leaf_words)
        labels = self._of_rule[forests.edges[:, RULE]]
        edges = np.flatnonzero((labels > 0) & (end > start))
        keys, made = np.unique(self._keys(start[edges], end[edges], labels[edges]), return_inverse=True)
        return keys, edges, made

    def _describe(self, keys: Ints, batch: Batch, tags: Texts) -> Phrases:
        spans, labels = np.divmod(keys, len(self.labels))
        spans, counts = np.unique(spans, return_counts=True)
        start, length = np.divmod(spans, 1 << _SPAN_BITS)
        units = Units(batch, np.array([0, len(spans)]), start, start + length)
        return Phrases(offsets_of(counts), labels, atoms(units, tags))

    def scores(
        self, weights: Floats, forests: Forests, leaf_words: Ints, batch: Batch, tags: Texts
    ) -> Floats:
        """For each edge, what the model adds to the log odds of the phrase that it makes."""
        keys, edges, made = self._candidates(forests, leaf_words)
        scores = np.zeros(len(forests.edges), np.float32)
        scores[edges] = _scores(weights, self._describe(keys, batch, tags), *CONJUNCTIONS)[made]
        return scores

    def lesson(self, forests: Forests, posteriors: Floats, gold: Batch) -> Lesson:
        """The phrases in the forests of some training sentences, whose words have one leaf each."""
        keys, edges, made = self._candidates(forests, np.arange(len(gold)))
        posteriors = np.bincount(made, posteriors[edges], len(keys)).astype(np.float32)
        keys, likely = keys[posteriors > MIN_POSTERIOR], np.minimum(posteriors[posteriors > MIN_POSTERIOR], 1)
        right = [
            (base + phrase.start, base + phrase.end, self.labels[bare_label(phrase.label)])
            for sentence, base in zip(gold.sentences, gold.offsets.tolist(), strict=False)
            for phrase in (sentence.tree.phrases() if sentence.tree else ())
        ]
        return Lesson(
            self._describe(keys, gold, gold.tags),
            GRAMMAR_TRUST * np.log((likely + 1e-4) / (1 - likely + 1e-4)),
            np.isin(keys, self._keys(*np.array(right).T)),
        )

    def fit(self, lessons: Iterable[Lesson], seed: int) -> Floats:
        phrases, log_odds, right = zip(*lessons, strict=True)
        offsets, labels, described = zip(*phrases, strict=True)
        counts = np.concatenate([np.diff(part) for part in offsets])
        whole = Phrases(offsets_of(counts), np.concatenate(labels), np.concatenate(described))
        lesson = Lesson(whole, np.concatenate(log_odds).astype(np.float32), np.concatenate(right))
        bits = min(MAX_TABLE_BITS, (32 * len(counts) + len(self.labels)).bit_length())
        weights, squares = np.zeros(1 << bits, np.float32), np.ones(1 << bits, np.float32)
        random = np.random.default_rng(seed)
        for _ in range(EPOCHS):
            _learn(weights, squares, lesson, random.permutation(len(counts)), *CONJUNCTIONS)
        return weights


@kernel
def _spans(forests: Forests, leaf_words: Ints) -> tuple[Ints, Ints]:
    """Each edge's first word and end. Both are 0 where pruning has left a child with no derivation."""
    starts, ends = np.zeros(len(forests.edges), np.int64), np.zeros(len(forests.edges), np.int64)
    for sentence in range(len(forests.offsets) - 1):
        first = forests.offsets[sentence]
        edges = forests.edges[first : forests.offsets[sentence + 1]]
        nodes = np.zeros((node_count(edges), 2), np.int64)
        for edge in range(len(edges) - 1, -1, -1):
            parent, left, right = edges[edge, PARENT], edges[edge, LEFT], edges[edge, RIGHT]
            if edges[edge, RULE] == LEAF:
                start, end = leaf_words[left], leaf_words[left] + 1
            else:
                start, end = nodes[left, 0], nodes[left if right == NOTHING else right, 1]
                if nodes[left, 1] == 0 or end == 0:
                    continue
            nodes[parent, 0], nodes[parent, 1] = starts[first + edge], ends[first + edge] = start, end
    return starts, ends


@subroutine
def _slots(phrases: Phrases, span: int, offsets: Ints, members: Ints, slots: Hashes) -> None:
    """Hash a span's features. A feature's weight for label l is l past its slot; at 0 it is every label's."""
    for feature in range(len(slots)):
        mixed = np.uint64(feature + 1) * _ODD
        for member in range(offsets[feature], offsets[feature + 1]):
            mixed = (mixed ^ phrases.atoms[span, members[member]]) * _ODD
        slots[feature] = mixed >> np.uint64(64 - MAX_TABLE_BITS)


@subroutine
def _sum(weights: Floats, slots: Hashes, label: int) -> np.float32:
    total, mask = np.float32(0), np.uint64(len(weights) - 1)
    for slot in slots:
        total += weights[(slot + np.uint64(label)) & mask]
    return total


@kernel
def _scores(weights: Floats, phrases: Phrases, offsets: Ints, members: Ints) -> Floats:
    scores, slots = np.empty(len(phrases.labels), np.float32), np.empty(len(offsets) - 1, np.uint64)
    for span in range(len(phrases.atoms)):
        _slots(phrases, span, offsets, members, slots)
        shared = _sum(weights, slots, 0)
        for phrase in range(phrases.offsets[span], phrases.offsets[span + 1]):
            scores[phrase] = shared + _sum(weights, slots, phrases.labels[phrase])
    return scores


# AdaGrad on the log loss of P(phrase) = sigmoid(its log odds + the sum of its weights)
@kernel
def _learn(
    weights: Floats, squares: Floats, lesson: Lesson, order: Ints, offsets: Ints, members: Ints
) -> None:
    phrases, slots, mask = lesson.phrases, np.empty(len(offsets) - 1, np.uint64), np.uint64(len(weights) - 1)
    for span in order:
        _slots(phrases, span, offsets, members, slots)
        for phrase in range(phrases.offsets[span], phrases.offsets[span + 1]):
            label = phrases.labels[phrase]
            score = lesson.log_odds[phrase] + _sum(weights, slots, 0) + _sum(weights, slots, label)
            error = np.float32(0.5 + 0.5 * np.tanh(score / 2) - lesson.right[phrase])
            if abs(error) > MIN_ERROR:
                for slot in slots:
                    for place in (slot & mask, (slot + np.uint64(label)) & mask):
                        squares[place] += error * error
                        weights[place] -= np.float32(LEARNING_RATE) * error / np.sqrt(squares[place])
