"""Word segmentation, as tagging the pieces of a text."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from pydantic import Field

from srlfw import Batch, Context, Ints, Labeling, Sentence, SpanTagging, Texts
from srlfw.arrays import ints, offsets_of
from srlfw.learning import TagScheme, span_tags, spans_of, tags_of
from srlfw.text import Folding, is_mark, pieces_of
from srlfw_text.lexicon import Lexical, LexicalUnits, Lexicon

WORD = "word"
NAME_DOTS = frozenset("·‧・•")  # the only marks that may be inside a word: 马克·吐温


class Pieces(Batch):
    """A batch whose words are the pieces of some texts: mostly single characters, and no white space."""

    def __init__(self, raw: Batch) -> None:
        self.raw = raw.sentences
        texts = [sentence.text or "" for sentence in raw.sentences]
        self.text = Folding.of(raw.language)("\n".join(texts))
        self.text_starts = offsets_of(ints(map(len, texts)) + 1)

        every = Texts.from_strings(pieces_of(self.text))
        edges, kept = offsets_of(every.measure(len)), np.flatnonzero(~every.test(str.isspace))
        self.starts, self.ends = edges[kept], edges[kept + 1]  # in `text`
        self.words = Texts(every.codes[kept], every.vocabulary)

        pieces = list(map(every.vocabulary.__getitem__, self.words.codes.tolist()))
        bounds = pairwise(self.starts.searchsorted(self.text_starts).tolist())
        super().__init__(
            [
                Sentence(pieces[start:end], document=s.document)
                for (start, end), s in zip(bounds, self.raw, strict=True)
            ],
            raw.language,
            raw.frames,
        )

    @cached_property
    def runs(self) -> Ints:
        """The offsets of the runs that no word reaches out of. White space ends one, and a mark is one."""
        alone = self.words.test(lambda piece: is_mark(piece) and piece not in NAME_DOTS)
        opens = np.ones(len(self) + 1, bool)
        opens[1:-1] = (self.starts[1:] > self.ends[:-1]) | alone[1:] | alone[:-1]
        return np.flatnonzero(opens)


class Segmentation(Lexical, SpanTagging):
    """Finds words by tagging characters. A number, a URL, an emoji or a run of letters is never cut."""

    name = "segmentation"
    gives = "words"
    needs = ()
    unit_traits = ("lexicon", "piece")

    scheme: TagScheme = Field("iobes", description="How words are written as tags")

    def units(self, batch: Batch) -> LexicalUnits:
        units = super().units(pieces := Pieces(batch))
        units.offsets = pieces.runs
        return units

    def required_labels(self) -> set[str]:
        return {tag for length in (1, 3) for tag in span_tags(WORD, length, self.scheme)}

    def encode(self, units: LexicalUnits, gold: Sequence[Sentence], context: Context) -> list[str]:  # type: ignore[override]
        cuts = offsets_of(ints(len("".join(word.split())) for sentence in gold for word in sentence.words))
        opens = np.isin(offsets_of(units.batch.words.measure(len)), cuts)
        opens[units.offsets] = True
        words = pairwise(np.flatnonzero(opens).tolist())
        return tags_of(((start, end, WORD) for start, end in words), len(units), self.scheme)

    def lexicon(self, units: LexicalUnits, labels: list[str]) -> Lexicon:
        tags = Texts.from_strings(labels)
        first, last, values = spans_of(tags.codes, tags.vocabulary)
        return Lexicon.of(units.batch.words.chain(first, last + 1).hashes, values, units.folds[first])

    def annotate(self, units: LexicalUnits, labeling: Labeling) -> None:  # type: ignore[override]
        pieces = units.batch
        assert isinstance(pieces, Pieces)
        first, last, _ = spans_of(labeling.path, labeling.labels)
        base = pieces.text_starts[units.sentence[first]]
        offsets = list(
            zip((pieces.starts[first] - base).tolist(), (pieces.ends[last] - base).tolist(), strict=True)
        )
        bounds = pairwise(first.searchsorted(pieces.offsets).tolist())
        for sentence, (start, end) in zip(pieces.raw, bounds, strict=True):
            sentence.take_offsets(offsets[start:end])
