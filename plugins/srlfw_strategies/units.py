"""The two ways to step over a sentence for one predicate (section 4.1.3)."""

import numpy as np

from srlfw import Batch, UnitKind, Units


class WordByWord(UnitKind):
    """Every word is a unit."""

    name = "word_by_word"

    def units(self, batch: Batch) -> Units:
        return Units.around_predicates(batch)


class ChunkByChunk(UnitKind):
    """Every chunk is a unit, except the predicate's own, which goes word by word."""

    name = "chunk_by_chunk"
    needs = frozenset({"chunks"})

    def units(self, batch: Batch) -> Units:
        around, chunks = Units.around_predicates(batch), batch.chunks
        words = around.start
        chunk = chunks.of_word[words]
        is_own = chunk == chunks.of_word[around.predicate]
        opens = np.flatnonzero(is_own | (chunks.start[chunk] == words))
        ends = np.where(is_own, words + 1, chunks.end[chunk])
        return Units(batch, opens.searchsorted(around.offsets), words[opens], ends[opens], batch.predicates)
