"""The two ways to step over a sentence for one predicate (section 4.1.3)."""

import numpy as np

from srlfw import Batch, Ints, UnitKind, Units, ranges, rows_of


def _words_around_predicates(batch: Batch) -> tuple[Ints, Ints]:
    """For each predicate, its sentence's words, as a ragged array."""
    sentences = batch.sentence_of_word[batch.predicates]
    return ranges(batch.offsets[sentences], batch.offsets[sentences + 1])


class WordByWord(UnitKind):
    """Every word is a unit."""

    name = "word_by_word"

    def units(self, batch: Batch) -> Units:
        offsets, words = _words_around_predicates(batch)
        return Units(batch, offsets, words, words + 1, batch.predicates)


class ChunkByChunk(UnitKind):
    """Every chunk is a unit, except the predicate's own, which goes word by word."""

    name = "chunk_by_chunk"
    needs = frozenset({"chunks"})

    def units(self, batch: Batch) -> Units:
        offsets, words = _words_around_predicates(batch)
        chunks = batch.chunks
        chunk = chunks.of_word[words]
        is_own = chunk == chunks.of_word[batch.predicates][rows_of(offsets)]
        opens = np.flatnonzero(is_own | (chunks.start[chunk] == words))
        ends = np.where(is_own, words + 1, chunks.end[chunk])
        return Units(batch, opens.searchsorted(offsets), words[opens], ends[opens], batch.predicates)
