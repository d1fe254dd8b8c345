"""Parsing: coarse-to-fine pruning, and max-rule decoding (Petrov and Klein 2007; Petrov 2010)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import numpy as np

from srlfw import Batch, Floats, Ints, Language, Predictor, State, Tree, ints
from srlfw_pcfg.backbone import Backbone
from srlfw_pcfg.chart import Leaves, coarse_forests
from srlfw_pcfg.forest import LEAF, LEFT, RULE, Weights, best_derivations, inside_outside
from srlfw_pcfg.grammar import Grammar, Layout
from srlfw_pcfg.lexicon import ANY_TAG, Lexicon
from srlfw_pcfg.spelling import Entries
from srlfw_pcfg.stage import Pcfg

FALLBACK = "FALLBACK"  # the label of a root that only strings together what could be parsed
PIECE_WORDS = 32  # a sentence past the maximum length is parsed in pieces of at most this many
WORDS_AT_ONCE = 4000  # bounds the forests' memory
FINE_THRESHOLD_RATIO = 10  # posteriors with latent states deserve more trust than the chart's


class _Pass(NamedTuple):
    weights: Weights
    emit: Callable[[Entries], Floats]
    votes: bool  # every pass prunes, and the full grammars also score


class _Piece(NamedTuple):
    """A sentence or a part of one, in the batch's word numbers."""

    start: int
    end: int
    sentence: int

    def cut(self, parts: int) -> list[_Piece]:
        cuts = (self.start + (self.end - self.start) * part // parts for part in range(parts + 1))
        return [_Piece(start, end, self.sentence) for start, end in pairwise(cuts)]


class Parser(Predictor):
    def __init__(self, options: Pcfg, state: State, language: Language) -> None:
        self._options = options
        self._backbone = backbone = Backbone(**state["backbone"])
        self._lexicon = lexicon = Lexicon(state["lexicon"], language)
        grammars = [
            Grammar(
                Layout(backbone.rules, lexicon.entry_symbols, part["sizes"]), part["rules"], part["words"]
            )
            for part in state["grammars"]
        ]
        unsplit = grammars[0].projected(np.zeros(grammars[0].layout.exists.shape, np.int64))
        self._rules, self._weights = backbone.by_left(), unsplit.weights(options.smoothing).table
        # A pass after every second cycle prunes as well as one after each, at half the cost.
        projected = [grammars[0].projected(states) for states in state["projections"][-2:0:-2][::-1]]
        self._passes = [
            _Pass(grammar.weights(options.smoothing), lexicon.emitter(grammar, options.smoothing), place >= 0)
            for place, grammar in enumerate(projected + grammars, -len(projected))
        ]

    def predict(self, batch: Batch) -> None:
        lexicon, bounds = self._lexicon, batch.offsets.tolist()
        given = np.full(len(batch), ANY_TAG)
        tagged = np.array([sentence.pos is not None for sentence in batch.sentences], bool)
        given[tagged[batch.sentence_of_word]] = lexicon.numbers(batch.tags.vocabulary)[batch.tags.codes]
        leaves, entries = lexicon.leaves(batch.words, given)
        emissions = [step.emit(entries) * leaves.scores[:, None] for step in self._passes]
        chosen = leaves.offsets[:-1].copy()  # each word's leaf: its likeliest, until a parse knows better

        parts: list[list[Tree | int]] = [[] for _ in batch.sentences]
        wholes = [_Piece(start, end, number) for number, (start, end) in enumerate(pairwise(bounds))]
        pending, parsed = list(chain.from_iterable(map(self._fitting, wholes))), []
        while pending:
            failed = []
            for group in _groups(pending):
                for piece, rules in zip(group, self._derive(group, leaves, emissions, chosen), strict=True):
                    base = bounds[piece.sentence]
                    tree = self._backbone.tree(rules, piece.end - base)
                    if tree or piece.end - piece.start == 1:
                        parsed.append((piece, tree or piece.start - base))
                    else:
                        failed += piece.cut(2)
            pending = failed
        for piece, part in sorted(parsed, key=lambda pair: pair[0]):
            parts[piece.sentence].append(part)

        tags = [lexicon.tags[tag] for tag in entries.groups[chosen].tolist()]
        for sentence, whole, found in zip(batch.sentences, wholes, parts, strict=True):
            if sentence.pos is None:
                sentence.pos = tags[whole.start : whole.end]
            if sentence.tree is None and found:
                sentence.tree = (
                    found[0] if len(found) == 1 and isinstance(found[0], Tree) else Tree(FALLBACK, found)
                )

    def _fitting(self, whole: _Piece) -> list[_Piece]:
        length, limit = whole.end - whole.start, self._options.max_length
        if length > limit:
            return whole.cut(-(-length // min(limit, PIECE_WORDS)))
        return [whole] if length else []

    def _derive(
        self, pieces: Sequence[_Piece], leaves: Leaves, emissions: Sequence[Floats], chosen: Ints
    ) -> list[list[int]]:
        """Each piece's rules in preorder, with the greatest product of posteriors. Updates `chosen`."""
        starts, ends = ints(piece.start for piece in pieces), ints(piece.end for piece in pieces)
        threshold = self._options.threshold
        forests = coarse_forests(self._rules, self._weights, leaves, starts, ends, threshold)
        scores = np.zeros(len(forests.edges), np.float32)
        for step, emitted in zip(self._passes, emissions, strict=True):
            posteriors = inside_outside(forests, step.weights, emitted, count=False).posteriors
            kept = posteriors > FINE_THRESHOLD_RATIO * threshold
            forests, scores = forests.where(kept), scores[kept]
            if step.votes:
                scores += np.log(posteriors[kept])
        offsets, best = best_derivations(forests, scores)
        edges = forests.edges[best]
        picked = edges[edges[:, RULE] == LEAF, LEFT]
        chosen[leaves.offsets.searchsorted(picked, side="right") - 1] = picked
        rules = edges[:, RULE].tolist()
        return [rules[start:end] for start, end in pairwise(offsets.tolist())]


def _groups(pieces: Sequence[_Piece]) -> Iterator[list[_Piece]]:
    for _, group in groupby(pieces, lambda piece: piece.start // WORDS_AT_ONCE):
        yield list(group)
