"""What stands in for a chunker where a corpus has neither chunks nor trees."""

from collections.abc import Sequence

from srlfw import Batch, Chunk, Context, Layer, Predictor, Sentence, Stage, State


class WordChunks(Stage):
    """Each word is a chunk of its own, so roles are labeled word by word."""

    kind = "strategy"
    name = "word_chunks"
    gives = "chunks"
    is_stand_in = True

    @property
    def needs(self) -> set[Layer]:
        return {"words", "pos"}

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        return {}

    def load(self, state: State, context: Context) -> Predictor:
        return _ByTag()


class _ByTag(Predictor):
    def predict(self, batch: Batch) -> None:
        """A word's type is its coarse tag, so that the path of chunks is a path of tags."""
        language = batch.language
        for sentence in batch.sentences:
            types = [
                "VP" if language.is_verb(tag) else language.coarse_tag(tag) for tag in sentence.pos or ()
            ]
            sentence.chunks = [Chunk(word, word + 1, label) for word, label in enumerate(types)]
