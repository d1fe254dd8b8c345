"""The ways to step over a sentence for one predicate: the two of section 4.1.3, and one by its tree."""

import numpy as np

from srlfw import Batch, UnitKind, Units
from srlfw.features import branches, nodes


class WordByWord(UnitKind):
    """Every word is a unit."""

    name = "word_by_word"

    def units(self, batch: Batch) -> Units:
        return Units.around_predicates(batch)


class ChunkByChunk(UnitKind):
    """Every chunk is a unit, except the predicate's own, which goes word by word."""

    name = "chunk_by_chunk"
    needs = ("chunks",)

    def units(self, batch: Batch) -> Units:
        around, chunks = Units.around_predicates(batch), batch.chunks
        words = around.start
        chunk = chunks.of_word[words]
        is_own = chunk == chunks.of_word[around.predicate]
        opens = np.flatnonzero(is_own | (chunks.start[chunk] == words))
        ends = np.where(is_own, words + 1, chunks.end[chunk])
        return Units(batch, opens.searchsorted(around.offsets), words[opens], ends[opens], batch.predicates)


class BranchByBranch(UnitKind):
    """Every largest phrase or word of the tree that lacks the predicate is a unit."""

    name = "branch_by_branch"
    needs = ("tree", "pos")

    def units(self, batch: Batch) -> Units:
        words, tree = Units.around_predicates(batch), nodes(batch)
        node = branches(words).node
        opens = np.flatnonzero(tree.start[node] == words.start)
        offsets = opens.searchsorted(words.offsets)
        return Units(batch, offsets, words.start[opens], tree.end[node[opens]], batch.predicates)
