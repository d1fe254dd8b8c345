"""Training by cycles of splitting, EM, merging and smoothing (Petrov and others 2006)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, islice, pairwise
from typing import NamedTuple

import numpy as np

from srlfw import Context, Ints, Sentence, State
from srlfw.arrays import Bools, Floats
from srlfw.kernels import kernel
from srlfw.parallel import map_threads
from srlfw.scoring import Tally
from srlfw.sentences import Item, bare_label, held_out
from srlfw.stages import batches
from srlfw_pcfg.backbone import Backbone
from srlfw_pcfg.binarization import Binarizer
from srlfw_pcfg.chart import CoarseParser
from srlfw_pcfg.forest import (
    LEAF,
    LEFT,
    PARENT,
    RULE,
    Doubles,
    Forests,
    Weights,
    inside_outside,
    inside_scores,
    outside_scores,
)
from srlfw_pcfg.grammar import Grammar, Layout
from srlfw_pcfg.lexicon import Lexicon
from srlfw_pcfg.options import MAX_CYCLES, ParserOptions
from srlfw_pcfg.parsing import Parser
from srlfw_pcfg.span_model import Lesson, SpanModel

MIN_STATE_COUNT = 50  # a symbol is split only while each state would have this many examples on average
MIN_GAIN = 0.1  # of held-out F1, for a cycle to be worth its time


class Refined(NamedTuple):
    grammar: Grammar
    ancestors: list[Ints]  # for each earlier cycle, the state there of each [symbol, state] here


@dataclass(frozen=True)
class Treebank:
    options: ParserOptions
    backbone: Backbone
    lexicon: Lexicon
    trees: Forests

    @staticmethod
    def of(options: ParserOptions, gold: Sequence[Sentence], context: Context) -> Treebank:
        batch = context.batch(gold)
        coarse = options.max_tags is not None and len(batch.tags.vocabulary) > options.max_tags
        lexicon, entries = Lexicon.collect(batch.words, batch.tags, coarse, context.language)
        leaves, symbols = entries.tolist(), lexicon.entry_symbols[entries].tolist()
        binarizer = Binarizer(options, max(symbols))
        for sentence, (start, end) in zip(gold, pairwise(batch.offsets.tolist()), strict=True):
            assert sentence.tree
            binarizer.add(sentence.tree, leaves[start:end], symbols[start:end])
        backbone, trees = binarizer.finish()
        return Treebank(options, backbone, lexicon, trees)

    @cached_property
    def unsplit(self) -> Grammar:
        backbone, symbols = self.backbone, self.lexicon.entry_symbols
        rule, left = self.trees.edges[:, RULE], self.trees.edges[:, LEFT]
        return Grammar(
            Layout(backbone.rules, symbols, np.ones(len(backbone.labels), np.int64)),
            np.bincount(rule[rule != LEAF], minlength=len(backbone.rules)).astype(np.float32),
            np.bincount(left[rule == LEAF], minlength=len(symbols)).astype(np.float32).reshape(-1, 1),
        )

    @cached_property
    def _edge_symbols(self) -> Ints:
        rule, left = self.trees.edges[:, RULE], self.trees.edges[:, LEFT]
        tags = self.lexicon.entry_symbols.take(left, mode="clip")
        return np.where(rule == LEAF, tags, self.backbone.rules[rule, 0])

    def probabilities(self, grammar: Grammar) -> tuple[Weights, Floats]:
        smoothing = self.options.smoothing
        return grammar.weights(smoothing), self.lexicon.emitter(grammar, smoothing)(self.lexicon.index.known)

    def em(self, grammar: Grammar, iterations: int) -> Grammar:
        for _ in range(iterations):
            expected = inside_outside(self.trees, *self.probabilities(grammar), count=True)
            grammar = Grammar(grammar.layout, expected.rules, expected.words)
        return grammar

    def cycles(self, seed: Sequence[int]) -> Iterator[Refined]:
        """The grammar after no cycle, after one, and so on while there is something to split."""
        options, random = self.options, np.random.default_rng(seed)
        counts = np.bincount(self._edge_symbols)
        counts[-1] = 0  # the start symbol keeps its one state
        grammar, ancestors = self.unsplit, list[Ints]()
        yield Refined(grammar, ancestors)
        while (which := counts >= 2 * MIN_STATE_COUNT * grammar.layout.sizes).any():
            grammar, origins = grammar.split(which, random)
            grammar = self.em(grammar, options.iterations)
            if options.merge:
                grammar, origins = self._merge(grammar, origins, which)
                grammar = self.em(grammar, options.iterations // 2)
            ancestors = [*(np.take_along_axis(states, origins, axis=1) for states in ancestors), origins]
            yield Refined(grammar, ancestors)

    def after(self, cycles: int, seed: Sequence[int]) -> Refined:
        *_, last = islice(self.cycles(seed), cycles + 1)
        return last

    def _merge(self, grammar: Grammar, origins: Ints, split: Bools) -> tuple[Grammar, Ints]:
        """Undo the splits that add least to the likelihood."""
        losses = _merge_losses(self.trees, self._edge_symbols, *self.probabilities(grammar), grammar.shares)
        symbols, pairs = np.nonzero(grammar.layout.exists[:, 1::2] & split[:, None])
        undone = np.argsort(losses[symbols, pairs], kind="stable")[: int(self.options.merge * len(pairs))]
        stays = grammar.layout.exists.copy()
        stays[symbols[undone], 2 * pairs[undone] + 1] = False
        states = stays.cumsum(axis=1) - 1
        merged = grammar.projected(states)
        kept = np.zeros(merged.layout.exists.shape, np.int64)
        kept[merged.layout.exists] = origins[stays]
        return merged, kept

    def state(self, members: Sequence[Refined]) -> State:
        return {
            "backbone": {
                "labels": self.backbone.labels,
                "tags": self.backbone.tags,
                "rules": self.backbone.rules,
            },
            "lexicon": self.lexicon.state,
            "grammars": [member.grammar.pack() for member in members],
            "projections": members[0].ancestors,
        }


def fit(options: ParserOptions, gold: Sequence[Sentence], context: Context) -> State:
    treebank = Treebank.of(options, gold, context)
    cycles = _choose_cycles(treebank, gold, context) if options.cycles == "held_out" else options.cycles
    numbers = range(options.grammars)
    members = map_threads(
        lambda number: treebank.after(cycles, (context.seed, number)), numbers, context.jobs
    )
    state = treebank.state(
        [next(members) for _ in context.reporter.track(numbers, f"Training {context.name}")]
    )
    return (
        state | {"spans": _fit_spans(treebank, gold, context).astype(np.float16)}
        if options.rescoring
        else state
    )


def _fit_spans(treebank: Treebank, gold: Sequence[Sentence], context: Context) -> Floats:
    model = SpanModel(treebank.backbone)
    weights = treebank.unsplit.weights(treebank.options.smoothing)
    coarse = CoarseParser(treebank.backbone, weights.table, treebank.unsplit.rules)

    def lesson(sentences: Sequence[Sentence]) -> Lesson:
        batch = context.batch(sentences)
        leaves, starts, ends = treebank.lexicon.leaves(batch)[0], batch.offsets[:-1], batch.offsets[1:]
        ends = np.where(ends - starts > treebank.options.max_length, starts, ends)
        forests = coarse.forests(leaves, starts, ends, treebank.options.threshold, treebank.options.beam)
        posteriors = inside_outside(forests, weights, leaves.scores.reshape(-1, 1), count=False).posteriors
        return model.lesson(forests, posteriors, batch)

    return model.fit(map_threads(lesson, batches(gold), context.jobs), context.seed)


def _choose_cycles(treebank: Treebank, gold: Sequence[Sentence], context: Context) -> int:
    """Train without a tenth of the sentences, until one more cycle parses those no better."""
    held = np.array(held_out(gold, 0.1))
    scored = list(compress(gold, held))
    rest = replace(treebank, trees=treebank.trees.of_sentences(~held))
    scores: list[float] = []
    trials = islice(rest.cycles((context.seed, 0)), MAX_CYCLES + 1)
    best = 0
    for cycles, refined in enumerate(
        context.reporter.track(trials, f"Choosing the cycles of {context.name}")
    ):
        scores.append(_f1(Parser(rest.options, rest.state([refined]), context.language), scored, context))
        if cycles and scores[-1] < scores[best] + MIN_GAIN:
            break
        best = cycles
    context.note(f"chose cycles = {best}; from 0 on, held-out F1 was {', '.join(f'{s:.2f}' for s in scores)}")
    return best


def _f1(parser: Parser, gold: Sequence[Sentence], context: Context) -> float:
    def brackets(sentence: Sentence) -> Iterator[Item]:
        return (
            (bare_label(p.label), (p.start, p.end))
            for p in (sentence.tree.phrases() if sentence.tree else ())
        )

    parsed, tally = [sentence.only(["words", "pos"]) for sentence in gold], Tally()
    for batch in batches(parsed):
        parser.predict(context.batch(batch))
    for truth, guess in zip(gold, parsed, strict=True):
        tally.match(brackets(truth), brackets(guess))
    return tally.total.f1


# loss(A, pair) = -sum over A's nodes of log(P(tree, with the pair merged at that node alone) / P(tree))
@kernel
def _merge_losses(
    trees: Forests, symbols: Ints, weights: Weights, emissions: Floats, shares: Floats
) -> Doubles:
    losses = np.zeros((len(shares), shares.shape[1] // 2))
    no_rules, no_words = np.zeros(0, np.float32), np.zeros((0, 0), np.float32)
    for sentence in range(len(trees.offsets) - 1):
        start = trees.offsets[sentence]
        edges = trees.edges[start : trees.offsets[sentence + 1]]
        inside, scale = inside_scores(edges, weights, emissions)
        posteriors = np.empty(len(edges), np.float32)
        outside = outside_scores(edges, weights, emissions, inside, scale, posteriors, no_rules, no_words)
        for edge in range(len(edges)):
            node, symbol = edges[edge, PARENT], symbols[start + edge]
            for pair in range(losses.shape[1]):
                x, y = 2 * pair, 2 * pair + 1
                if shares[symbol, y] > 0:
                    p = shares[symbol, x] / (shares[symbol, x] + shares[symbol, y])
                    apart = inside[node, x] * outside[node, x] + inside[node, y] * outside[node, y]
                    joined = (p * inside[node, x] + (1 - p) * inside[node, y]) * (
                        outside[node, x] + outside[node, y]
                    )
                    losses[symbol, pair] -= np.log(max(1 - apart + joined, 1e-9))
    return losses
