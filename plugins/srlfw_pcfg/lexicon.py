"""The lexicon: which tags a word may have, and what it says about their latent states."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from srlfw import Batch, Ints, Language, State, Texts
from srlfw.arrays import Floats, Hashes, ints, offsets_of
from srlfw_pcfg.chart import Leaves
from srlfw_pcfg.grammar import Grammar
from srlfw_pcfg.options import Smoothing
from srlfw_pcfg.spelling import Distributions, Entries, Index, spellings

ANY_TAG = -1
TAG_PRIOR = 0.5  # a word seen this often has its tags judged half by its spelling
MIN_TAG_SHARE = 1e-3  # of the probability of a word's likeliest tag


class Lexicon:
    """An entry is a word with a tag. `state` is as `collect` makes it."""

    def __init__(self, state: State, language: Language) -> None:
        self.state, self._language = state, language
        self.tags: list[str] = state["tags"]
        self.tag_symbols: Ints = state["tag_symbols"]
        self.index = Index(state["spellings"], state["entry_tags"])
        self.entry_symbols = self.tag_symbols[state["entry_tags"]]
        self._tag_counts = np.bincount(state["entry_tags"], state["counts"]).astype(np.float32)
        self._numbers = {tag: number for number, tag in enumerate(self.tags)}
        self._relatives = {
            language.coarse_tag(self.tags[tag]): tag for tag in self._tag_counts.argsort().tolist()
        }

    @staticmethod
    def collect(words: Texts, tags: Texts, coarse: bool, language: Language) -> tuple[Lexicon, Ints]:
        """The lexicon of some running text, and the entry of each of its words."""
        spelled = spellings(words, language.spaced)
        _, first, entries, counts = np.unique(
            (words & tags).hashes, return_index=True, return_inverse=True, return_counts=True
        )
        symbols = Texts.from_strings(map(language.coarse_tag, tags.vocabulary) if coarse else tags.vocabulary)
        state = {
            "tags": list(tags.vocabulary),
            "tag_symbols": symbols.codes + 1,
            "spellings": spelled[first],
            "entry_tags": tags.codes[first],
            "counts": counts.astype(np.float32),
        }
        return Lexicon(state, language), entries

    def leaves(self, batch: Batch) -> tuple[Leaves, Entries]:
        """Each word's candidate tags, the likeliest first. A word with a given tag has only that."""
        spelled, given = spellings(batch.words, self._language.spaced), self._given_tags(batch)
        word = np.flatnonzero(given != ANY_TAG)
        tags, scores = given[word], np.ones(len(word), np.float32)
        if len(untagged := np.flatnonzero(given == ANY_TAG)):
            rows, guesses, likelihoods = self._guess_tags(spelled[untagged])
            word, tags = np.append(word, untagged[rows]), np.append(tags, guesses)
            order = np.lexsort((-np.append(scores, likelihoods), word))
            # P(word, tag | symbol) is in proportion to P(tag | word) / P(symbol).
            symbol_counts = np.bincount(self.tag_symbols, self._tag_counts)[self.tag_symbols[guesses]]
            scores = np.append(scores, likelihoods * self._tag_counts.mean() / symbol_counts)
            word, tags, scores = word[order], tags[order], scores[order].astype(np.float32)
        offsets = offsets_of(np.bincount(word, minlength=len(given)))
        return Leaves(offsets, self.tag_symbols[tags], scores), self.index.find(spelled[word], tags)

    def _given_tags(self, batch: Batch) -> Ints:
        """A tag that training never saw stands as the commonest with its coarse tag, or else as any."""
        coarse, written = self._language.coarse_tag, batch.tags
        numbers = ints(
            self._numbers.get(t, self._relatives.get(coarse(t), ANY_TAG)) for t in written.vocabulary
        )
        tagged = np.array([sentence.pos is not None for sentence in batch.sentences], bool)
        given = np.full(len(batch), ANY_TAG)
        given[tagged[batch.sentence_of_word]] = numbers[written.codes]
        return given

    def _guess_tags(self, spelled: Hashes) -> tuple[Ints, Ints, Floats]:
        index, distributions = self._tagger
        table = distributions.of(index.find(spelled, np.zeros(len(spelled), np.int64)))
        rows, tags = np.nonzero(table >= MIN_TAG_SHARE * table.max(axis=1, keepdims=True))
        return rows, tags, table[rows, tags]

    @cached_property
    def _tagger(self) -> tuple[Index, Distributions]:
        """P(tag | word)"""
        spelled = self.state["spellings"]
        _, first, words = np.unique(spelled[:, 0], return_index=True, return_inverse=True)
        counts = np.zeros((len(first), len(self.tags)), np.float32)
        counts[words, self.state["entry_tags"]] = self.state["counts"]
        index = Index(spelled[first], np.zeros(len(first), np.int64))
        return index, Distributions(index, counts, self._tag_counts[None] / self._tag_counts.sum(), TAG_PRIOR)

    def emitter(self, grammar: Grammar, smoothing: Smoothing) -> Callable[[Entries], Floats]:
        """P(entry | state) / P(entry | symbol), computed as P(state | entry) / P(state | symbol)."""
        shares, exists = grammar.shares[self.tag_symbols], grammar.layout.exists[self.tag_symbols]
        states = Distributions(self.index, grammar.words, shares, smoothing.word_prior)
        inverse = np.divide(1, shares, out=np.zeros_like(shares), where=exists)
        spread = (smoothing.words * exists / exists.sum(axis=1, keepdims=True)).astype(np.float32)

        def emissions(entries: Entries) -> Floats:
            ratios = states.of(entries)
            ratios *= inverse.take(entries.groups, axis=0)
            means = np.einsum("ex->e", ratios)[:, None] * spread.take(entries.groups, axis=0)
            return np.float32(1 - smoothing.words) * ratios + means

        return emissions
