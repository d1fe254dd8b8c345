"""What stands in for a chunker where a corpus has neither chunks nor trees."""

from srlfw import Batch, Chunk, Context, Predictor, State
from srlfw.stages import StandIn


class WordChunks(StandIn):
    """Each word is a chunk of its own, so roles are labeled word by word."""

    kind = "strategy"
    name = "word_chunks"
    gives = "chunks"
    needs = ("words", "pos")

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
