"""Parsing: coarse-to-fine pruning, and max-rule decoding (Petrov and Klein 2007; Petrov 2010)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import numpy as np

from srlfw import Batch, Ints, Language, Predictor, State, Texts, Tree
from srlfw.arrays import Floats, ints, rows_of
from srlfw_pcfg.backbone import Backbone
from srlfw_pcfg.chart import CoarseParser, Leaves
from srlfw_pcfg.forest import LEAF, LEFT, RULE, Forests, Weights, best_derivations, inside_outside
from srlfw_pcfg.grammar import Grammar
from srlfw_pcfg.lexicon import Lexicon
from srlfw_pcfg.options import ParserOptions
from srlfw_pcfg.span_model import SpanModel
from srlfw_pcfg.spelling import Entries

FALLBACK = "FALLBACK"  # the label of a root that only strings together what could be parsed
PIECE_WORDS = 32  # a sentence past the maximum length is parsed in pieces of at most this many
WORDS_AT_ONCE = 4000  # bounds the forests' memory
FINE_THRESHOLD_RATIO = 10  # posteriors with latent states deserve more trust than the chart's
RETRY_THRESHOLD_RATIO = 0.01  # for a sentence of which pruning left nothing


class _Pass(NamedTuple):
    weights: Weights
    emit: Callable[[Entries], Floats]
    vote: float  # every pass prunes, and the full grammars also score


class _Piece(NamedTuple):
    """A sentence or a part of one, in the batch's word numbers."""

    start: int
    end: int
    sentence: int

    def cut(self, parts: int) -> list[_Piece]:
        cuts = (self.start + (self.end - self.start) * part // parts for part in range(parts + 1))
        return [_Piece(start, end, self.sentence) for start, end in pairwise(cuts)]


class _Words(NamedTuple):
    """What the lexicon makes of a batch's words."""

    batch: Batch
    leaves: Leaves
    leaf_words: Ints
    leaf_tags: Ints
    emissions: list[Floats]  # for each pass
    tags: Ints  # each word's likeliest, until a parse knows better


class Parser(Predictor):
    def __init__(self, options: ParserOptions, state: State, language: Language) -> None:
        self._options = options
        self._backbone = backbone = Backbone(**state["backbone"])
        self._lexicon = lexicon = Lexicon(state["lexicon"], language)
        self._span_model = SpanModel(backbone)
        self._span_weights = state["spans"].astype(np.float32) if "spans" in state else None
        grammars = [Grammar.unpack(part, backbone.rules, lexicon.entry_symbols) for part in state["grammars"]]
        unsplit = grammars[0].projected(np.zeros(grammars[0].layout.exists.shape, np.int64))
        self._coarse = CoarseParser(backbone, unsplit.weights(options.smoothing).table, unsplit.rules)
        # A pass after every second cycle prunes nearly as well as one after each, at half the cost.
        projected = [grammars[0].projected(states) for states in reversed(state["projections"][-2:0:-2])]
        votes = [0.0] * len(projected) + [1 / len(grammars)] * len(grammars)
        self._passes = [
            _Pass(grammar.weights(options.smoothing), lexicon.emitter(grammar, options.smoothing), vote)
            for grammar, vote in zip(projected + grammars, votes, strict=True)
        ]

    def predict(self, batch: Batch) -> None:
        leaves, entries = self._lexicon.leaves(batch)
        emissions = [step.emit(entries) * leaves.scores[:, None] for step in self._passes]
        likeliest = entries.groups[leaves.offsets[:-1]]
        words = _Words(batch, leaves, rows_of(leaves.offsets), entries.groups, emissions, likeliest)
        wholes = [_Piece(*span, number) for number, span in enumerate(pairwise(batch.offsets.tolist()))]
        parsed = self._parse_or_cut(list(chain.from_iterable(map(self._fitting, wholes))), words)

        for number, pieces in groupby(sorted(parsed), lambda piece: piece.sentence):
            if (sentence := batch.sentences[number]).tree is None:
                first, *rest = map(parsed.__getitem__, pieces)
                sentence.tree = Tree(FALLBACK, [first, *rest]) if rest or isinstance(first, int) else first
        for sentence, (start, end, _) in zip(batch.sentences, wholes, strict=True):
            if sentence.pos is None:
                sentence.pos = [self._lexicon.tags[tag] for tag in words.tags[start:end].tolist()]

    def _fitting(self, whole: _Piece) -> list[_Piece]:
        length, limit = whole.end - whole.start, self._options.max_length
        if length > limit:
            return whole.cut(-(-length // min(limit, PIECE_WORDS)))
        return [whole] if length else []

    def _parse_or_cut(self, pieces: list[_Piece], words: _Words) -> dict[_Piece, Tree | int]:
        """Halve a piece that has no tree, until its parts have one or are bare words."""
        parsed: dict[_Piece, Tree | int] = {}
        while pieces:
            for threshold in self._options.threshold, self._options.threshold * RETRY_THRESHOLD_RATIO:
                for _, group in groupby(pieces, lambda piece: piece.start // WORDS_AT_ONCE):
                    parsed.update(self._parse(list(group), words, threshold))
                pieces = [piece for piece in pieces if piece not in parsed]
            bases = words.batch.offsets
            parsed |= {p: p.start - int(bases[p.sentence]) for p in pieces if p.end - p.start == 1}
            pieces = [half for piece in pieces if piece not in parsed for half in piece.cut(2)]
        return parsed

    def _parse(
        self, pieces: Sequence[_Piece], words: _Words, threshold: float
    ) -> Iterator[tuple[_Piece, Tree]]:
        """The pieces that have a tree, each with the one that has the greatest product of posteriors."""
        starts, ends, sentences = map(ints, zip(*pieces, strict=True))
        beam = self._options.beam * threshold / self._options.threshold
        forests = self._coarse.forests(words.leaves, starts, ends, threshold, beam)
        scores: Floats = np.zeros(len(forests.edges), np.float32)
        for step, emissions in zip(self._passes, words.emissions, strict=True):
            posteriors = inside_outside(forests, step.weights, emissions, count=False).posteriors
            kept = posteriors > FINE_THRESHOLD_RATIO * threshold
            forests, scores = forests.where(kept), scores[kept]
            scores += step.vote * np.log(posteriors[kept])
        offsets, rules = _decode(forests, scores, words)
        if self._span_weights is not None:
            tags = Texts(words.tags, self._lexicon.tags)
            gains = self._span_model.scores(self._span_weights, forests, words.leaf_words, words.batch, tags)
            offsets, rules = _decode(forests, scores + self._options.rescoring * gains, words)
        own_ends = (ends - words.batch.offsets[sentences]).tolist()
        for piece, end, (first, last) in zip(pieces, own_ends, pairwise(offsets), strict=True):
            if tree := self._backbone.tree(rules[first:last], end):
                yield piece, tree


def _decode(forests: Forests, scores: Floats, words: _Words) -> tuple[list[int], list[int]]:
    """The best derivations' rules as a ragged array. The words take their tags from them."""
    offsets, best = best_derivations(forests, scores)
    edges = forests.edges[best]
    leaves = edges[edges[:, RULE] == LEAF, LEFT]
    words.tags[words.leaf_words[leaves]] = words.leaf_tags[leaves]
    return offsets.tolist(), edges[:, RULE].tolist()
