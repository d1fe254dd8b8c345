"""Shallow parsing (section 3 of the role labeling paper)."""

from collections.abc import Sequence

from srlfw import Batch, Chunk, Context, Labeling, Sentence, SpanTagging, Units
from srlfw.learning import tags_of


class Chunking(SpanTagging):
    """Tags each word as beginning, continuing or being outside a chunk."""

    name = "chunking"
    gives = "chunks"

    def units(self, batch: Batch) -> Units:
        return Units.of_words(batch)

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        return [
            tag
            for s in gold
            for tag in tags_of(((c.start, c.end, c.label) for c in s.chunks or ()), len(s.words), self.scheme)
        ]

    def annotate(self, units: Units, labeling: Labeling) -> None:
        for sentence, chunks in zip(units.batch.sentences, self.spans(units, labeling, Chunk), strict=True):
            sentence.chunks = chunks
