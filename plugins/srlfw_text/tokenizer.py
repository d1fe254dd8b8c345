"""Words by spaCy's rules, for languages that put spaces between them."""

import re
from collections.abc import Sequence
from threading import Lock
from typing import Any

import regex
from pydantic import Field

from srlfw import Batch, Context, Predictor, Sentence, SrlfwError, Stage, State
from srlfw.text import Folding, is_mark, pieces_of

_ROW = re.compile(r"[!?]+|([*_=+~#$<>^])\1+")  # spaCy cuts these up, and a treebank does not
_PICTURE = regex.compile(r"[\p{So}\p{Extended_Pictographic}](?<!\p{P}|\p{Sm})")
_SPELLING = 65  # spacy.attrs.ORTH
_PATTERNS = {
    "prefix_search": "search", "suffix_search": "search", "infix_finditer": "finditer",
    "token_match": "match", "url_match": "match",
}  # fmt: skip


class Tokenizer(Stage):
    """Cuts text into words by spaCy's rules. It learns nothing, and downloads nothing."""

    name = "tokenizer"
    gives = "words"
    needs = ()

    language: str = Field("en", pattern="^[a-z]{2,3}$", description="spaCy's code for the language")

    @property
    def learns_from(self) -> frozenset[str]:
        return frozenset()

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        """The model keeps the rules, since another version of spaCy may have others."""
        if context.earlier:
            return context.earlier
        rules = _installed(self.language).tokenizer
        if not hasattr(rules, "rules"):  # it cuts by characters, or by another library
            return {}
        patterns = {key: getattr(rules, key).__self__.pattern for key in _PATTERNS if getattr(rules, key)}
        words = {text: [part[_SPELLING] for part in parts] for text, parts in rules.rules.items()}
        return {"patterns": patterns, "exceptions": words}

    def load(self, state: State, context: Context) -> Predictor:
        return _Rules(_restored(state) if state else _installed(self.language))


def _installed(language: str) -> Any:
    import spacy

    try:
        return spacy.blank(language)
    except ImportError as error:
        raise SrlfwError(f"spaCy cannot tokenize the language {language!r}: {error}") from None


def _restored(state: State) -> Any:
    from spacy import language, tokenizer

    rules = {text: [{_SPELLING: word} for word in words] for text, words in state["exceptions"].items()}
    methods = {key: getattr(re.compile(text), _PATTERNS[key]) for key, text in state["patterns"].items()}
    return language.Language(create_tokenizer=lambda own: tokenizer.Tokenizer(own.vocab, rules, **methods))


class _Rules(Predictor):
    def __init__(self, spacy: Any) -> None:
        self._spacy = spacy
        self._lock = Lock()

    def abbreviations(self) -> list[str]:
        """Some languages write an ordinal with a period, as in "am 3. Mai". A year is no ordinal."""
        ordinals = range(1, 1000) if len(self._spacy.tokenizer("3.")) == 1 else ()
        dotted = [word for word in self._spacy.tokenizer.rules or () if word[-1] == "." and word[0].isalpha()]
        return dotted + [f"{number}." for number in ordinals] + [f"0{number}." for number in ordinals[:9]]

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
        if is_mark(piece) and _PICTURE.match(piece):
            offsets.append((start, start + len(piece)))
            piece = " " * len(piece)
        parts.append(piece)
        start += len(piece)
    return "".join(parts), offsets
