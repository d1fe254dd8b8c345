"""Words by spaCy's rules, for languages that put spaces between them."""

from collections.abc import Sequence
from threading import Lock

from pydantic import Field

from srlfw import Batch, Context, Folding, Layer, Predictor, Sentence, SrlfwError, Stage, State


class Tokenizer(Stage):
    """Cuts text into words by spaCy's rules. It learns nothing, and downloads nothing."""

    name = "tokenizer"
    gives = "words"
    learns = False

    language: str = Field("en", pattern="^[a-z]{2,3}$", description="spaCy's code for the language")

    @property
    def needs(self) -> set[Layer]:
        return set()

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        return {}

    def load(self, state: State, context: Context) -> Predictor:
        return _Rules(self.language)


class _Rules(Predictor):
    def __init__(self, language: str) -> None:
        import spacy

        try:
            self._spacy = spacy.blank(language)
        except ImportError as error:
            raise SrlfwError(f"spaCy cannot tokenize the language {language!r}: {error}") from None
        self._lock = Lock()

    def predict(self, batch: Batch) -> None:
        fold = Folding.of(batch.language)
        # Outside a memory zone, spaCy would keep each word that it ever met. One zone at a time is open.
        with self._lock, self._spacy.memory_zone():
            for sentence in batch.sentences:
                tokens = self._spacy.tokenizer(fold(sentence.text or ""))
                sentence.take_offsets([(t.idx, t.idx + len(t)) for t in tokens if not t.is_space])
