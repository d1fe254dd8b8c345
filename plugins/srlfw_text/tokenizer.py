"""Words by spaCy's rules, for languages that put spaces between them."""

import re
import unicodedata
from threading import Lock

from pydantic import Field

from srlfw import Batch, Context, Predictor, SrlfwError, Stage, State
from srlfw.text import Folding, is_mark, pieces_of

_ROW = re.compile(r"[!?]+|([*_=+~#$<>^])\1+")  # spaCy cuts these up, and a treebank does not


class Tokenizer(Stage):
    """Cuts text into words by spaCy's rules. It learns nothing, and downloads nothing."""

    name = "tokenizer"
    gives = "words"
    needs = ()

    language: str = Field("en", pattern="^[a-z]{2,3}$", description="spaCy's code for the language")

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
                sentence.take_offsets(self._offsets(fold(sentence.text or "")))

    def _offsets(self, text: str) -> list[tuple[int, int]]:
        text, emoji = (text, []) if text.isascii() else _without_emoji(text)
        offsets: list[tuple[int, int]] = []
        for token in self._spacy.tokenizer(text):
            start, end = token.idx, token.idx + len(token)
            if offsets and offsets[-1][1] == start and _ROW.fullmatch(text, offsets[-1][0], end):
                start = offsets.pop()[0]
            if not token.is_space:
                offsets.append((start, end))
        return sorted(offsets + emoji)


def _without_emoji(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text with spaces in their place, and their offsets. spaCy misreads an emoji of several parts."""
    parts, offsets, start = [], [], 0
    for piece in pieces_of(text):
        if is_mark(piece) and unicodedata.category(piece[0]) == "So":
            offsets.append((start, start + len(piece)))
            piece = " " * len(piece)
        parts.append(piece)
        start += len(piece)
    return "".join(parts), offsets
