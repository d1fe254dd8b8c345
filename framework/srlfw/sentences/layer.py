"""The contract of a layer, which is one kind of annotation, and its two usual shapes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, TypeVar

import msgspec

from srlfw.errors import RecordError
from srlfw.sentences.annotations import PLACEHOLDER, Argument, Chunk

if TYPE_CHECKING:
    from srlfw.sentences.sentence import Sentence

Span = TypeVar("Span", Chunk, Argument)

Item: TypeAlias = tuple[str, Hashable]
"""One thing to score: a label to count it under, and what else must be equal for two items to match."""

Places: TypeAlias = Sequence[range]
"""For each word of a sentence, the words that it becomes when the same text is cut differently."""

OUTSIDE = "O"


class Layer:
    """One kind of annotation. This base holds any JSON value, such as a label for the whole sentence.

    A layer is used as a class, with no instances. Its value is stored in `sentence.extra` under its
    `name`, which is also its key in JSONL. None means unknown, which is not the same as empty.

    Attributes:
        name: What recipes, templates and commands call it.
        rests_on: The layers that it refers to. It is dropped whenever one of them is.
        optional: Whether a recipe does without it when the corpus lacks it.
    """

    name: ClassVar[str]
    rests_on: ClassVar[tuple[str, ...]] = ("words",)
    optional: ClassVar[bool] = False

    @classmethod
    def get(cls, sentence: Sentence) -> Any:
        """The layer's value in `sentence`, or None if it is unknown."""
        return sentence.extra.get(cls.name)

    @classmethod
    def set(cls, sentence: Sentence, value: Any) -> None:
        """Write `value` into `sentence`. None makes the layer unknown."""
        store(sentence, cls.name, value)

    @classmethod
    def has(cls, sentence: Sentence) -> bool:
        """Whether the layer is known in `sentence`."""
        return sentence.extra.get(cls.name) is not None

    @classmethod
    def check(cls, sentence: Sentence) -> None:
        """Raise `RecordError` if the value that was read into `sentence` does not fit it."""

    @classmethod
    def fits(cls, sentence: Sentence) -> bool:
        """Whether the layer is known and passes `check`. If not, its key is the user's own data."""
        try:
            if known := cls.has(sentence):
                cls.check(sentence)
        except RecordError:
            return False
        return known

    @classmethod
    def moved(cls, value: Any, places: Places, length: int) -> Any:
        """`value` over `length` other words, of which the old word i has become `places[i]`."""
        return value

    @classmethod
    def items(cls, sentence: Sentence) -> Iterable[Item]:
        """What is scored in `sentence`, unless a metric has the layer's name."""
        return [(str(cls.get(sentence)), None)]

    @classmethod
    def by_word(cls, sentence: Sentence) -> Sequence[str]:
        """A string for each word of `sentence`, which templates read as `batch.column(name)`."""
        return [str(cls.get(sentence))] * len(sentence.words)


class WordLayer(Layer):
    """A layer whose value is a list with a string for each word."""

    @classmethod
    def check(cls, sentence: Sentence) -> None:
        if (count := len(_converted(cls.name, cls.get(sentence), list[str]))) != len(sentence.words):
            raise RecordError(f"{len(sentence.words)} words, but {count} in {cls.name!r}")

    @classmethod
    def moved(cls, value: list[str], places: Places, length: int, fill: str = PLACEHOLDER) -> list[str]:
        moved = [fill] * length
        for own, place in zip(value, places, strict=True):
            moved[place.start : place.stop] = [own] * len(place)
        return moved

    @classmethod
    def items(cls, sentence: Sentence) -> Iterable[Item]:
        return ((own, word) for word, own in enumerate(cls.get(sentence)) if sentence.words[word])

    @classmethod
    def by_word(cls, sentence: Sentence) -> Sequence[str]:
        return cls.get(sentence)


class SpanLayer(Layer):
    """A layer whose value is a list of `Chunk`s. JSONL has each as `start`, `end` and `label`."""

    @classmethod
    def get(cls, sentence: Sentence) -> list[Chunk] | None:
        return _converted(cls.name, super().get(sentence), list[Chunk] | None)

    @classmethod
    def set(cls, sentence: Sentence, value: list[Chunk] | None) -> None:
        super().set(sentence, msgspec.to_builtins(value))

    @classmethod
    def check(cls, sentence: Sentence) -> None:
        for span in cls.get(sentence) or ():
            check_span(span.start, span.end, span.label, len(sentence.words))

    @classmethod
    def moved(cls, value: list[Chunk], places: Places, length: int) -> list[Chunk]:
        return moved_spans(value, places)

    @classmethod
    def items(cls, sentence: Sentence) -> Iterable[Item]:
        return ((span.label, (span.start, span.end)) for span in cls.get(sentence) or ())

    @classmethod
    def by_word(cls, sentence: Sentence) -> Sequence[str]:
        """Each word's IOB2 tag."""
        tags = [OUTSIDE] * len(sentence.words)
        for span in cls.get(sentence) or ():
            tags[span.start : span.end] = [f"I-{span.label}"] * (span.end - span.start)
            tags[span.start] = f"B-{span.label}"
        return tags


def store(sentence: Sentence, key: str, value: Any) -> None:
    """Copies of a sentence share its `extra`, so that is replaced and never changed."""
    if value is not None:
        sentence.extra = sentence.extra | {key: value}
    elif key in sentence.extra:
        sentence.extra = {other: kept for other, kept in sentence.extra.items() if other != key}


def moved_spans(spans: list[Span], places: Places) -> list[Span]:
    """A span that is left with no word is dropped."""
    replace = msgspec.structs.replace
    moved = (replace(s, start=places[s.start].start, end=places[s.end - 1].stop) for s in spans)
    return [span for span in moved if span.start < span.end]


def check_span(start: int, end: int, label: str, length: int) -> None:
    if not label:
        raise RecordError(f"the span {start}..{end} has no label")
    if not 0 <= start < end <= length:
        raise RecordError(
            f"{label!r} spans {start}..{end}, which is empty or outside the {length} words "
            "(words count from 0, and end is exclusive)"
        )


def _converted(name: str, value: Any, shape: Any) -> Any:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise RecordError(f"{name!r}: {error}") from None
