"""Words by spaCy's rules, for languages that put spaces between them."""

import re
from collections.abc import Sequence
from threading import Lock

from pydantic import Field

from srlfw import (
    Batch,
    Context,
    Folding,
    Layer,
    Predictor,
    Sentence,
    SrlfwError,
    Stage,
    State,
    is_mark,
    pieces_of,
)

_ROW = re.compile(r"[!?]+|([*_=+~#$<>^])\1+")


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
                text, offsets = fold(sentence.text or ""), list[tuple[int, int]]()
                for token in self._spacy.tokenizer(text):
                    if token.is_space:
                        continue
                    start, end = token.idx, token.idx + len(token)
                    if offsets and offsets[-1][1] == start and _is_one_mark(text[offsets[-1][0] : end]):
                        start = offsets.pop()[0]
                    offsets.append((start, end))
                sentence.take_offsets(offsets)


def _is_one_mark(text: str) -> bool:
    """spaCy cuts up a row such as `?!` or `****`, which a treebank keeps whole, and an emoji with parts."""
    return bool(_ROW.fullmatch(text)) or (is_mark(text) and len(pieces_of(text)) == 1)
