"""The contract of a layer, which is one kind of annotation, and its two usual shapes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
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
"""The tag of a word that is in no span."""


class Layer:
    """One kind of annotation. This base holds any JSON value, such as a label for the whole sentence.

    A layer is used as a class, with no instances. Its value is stored in `sentence.extra` under its
    `name`, which is also its key in JSONL. None means unknown, which is not the same as empty. A value
    that refers to another layer does so by word numbers, which `moved` keeps right.

    Attributes:
        name: What recipes, templates and commands call it.
        rests_on: The layers that it refers to. It is dropped whenever one of them is.
        optional: Whether a recipe does without it when the corpus lacks it.
        sparse: Whether files leave it out wherever it is blank. Templates read it without needing it.
    """

    name: ClassVar[str]
    rests_on: ClassVar[tuple[str, ...]] = ("words",)
    optional: ClassVar[bool] = False
    sparse: ClassVar[bool] = False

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
        """Whether `sentence` has the layer and passes `check`. A key that fails is the user's own data."""
        try:
            if known := cls.has(sentence):
                cls.check(sentence)
        except RecordError:
            return False
        return known

    @classmethod
    def moved(cls, value: Any, places: Places, length: int) -> Any:
        """Renumber a value for the same text with other words, as when punctuation is hidden.

        Args:
            value: The value over the old words. It must not be changed.
            places: For each old word, the range of new words that it became, which is empty if it is gone.
            length: The number of new words.
        """
        return value

    @classmethod
    def merged(cls, first: Any, second: Any, start: int) -> Any:
        """Join the values of two clauses. By default lists are added, and of other values the first stays.

        Args:
            first: The value of the words before `start`, moved onto the whole sentence.
            second: The value of the words from `start` on, moved likewise.
            start: The number of the second clause's first word.
        """
        return first + [item for item in second if item not in first] if isinstance(first, list) else first

    @classmethod
    def items(cls, sentence: Sentence) -> Iterable[Item]:
        """What is scored in `sentence`, as pairs of label and key, unless a metric has the same name."""
        return [(str(cls.get(sentence)), None)]

    @classmethod
    def by_word(cls, sentence: Sentence) -> Sequence[str]:
        """A string for each word of `sentence`, which templates read as `batch.column(name)`."""
        return [str(cls.get(sentence))] * len(sentence.words)

    @classmethod
    def example(cls, sentence: Sentence) -> Any:
        """A made-up value for `sentence`, which has the earlier layers. `plugins check` trains on these."""
        return "".join(sentence.pos or ())[:2]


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
    def merged(cls, first: list[Any], second: list[Any], start: int) -> list[Any]:
        return first[:start] + second[start:]

    @classmethod
    def items(cls, sentence: Sentence) -> Iterable[Item]:
        # Where gold and the prediction cut the text differently, a word goes on over the empty ones after it.
        starts = (place for place, word in enumerate(sentence.words) if word)
        values = cls.get(sentence)
        return ((values[span[0]], span) for span in pairwise([*starts, len(values)]))

    @classmethod
    def by_word(cls, sentence: Sentence) -> Sequence[str]:
        return cls.get(sentence)

    @classmethod
    def example(cls, sentence: Sentence) -> list[str]:
        return [word[0] for word in sentence.words]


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
    def merged(cls, first: list[Chunk], second: list[Chunk], start: int) -> list[Chunk]:
        return first + second

    @classmethod
    def items(cls, sentence: Sentence) -> Iterable[Item]:
        return ((span.label, (span.start, span.end)) for span in cls.get(sentence) or ())

    @classmethod
    def by_word(cls, sentence: Sentence) -> Sequence[str]:
        """The IOB2 tag of each word of `sentence`."""
        tags = [OUTSIDE] * len(sentence.words)
        for span in cls.get(sentence) or ():
            tags[span.start : span.end] = [f"I-{span.label}"] * (span.end - span.start)
            tags[span.start] = f"B-{span.label}"
        return tags

    @classmethod
    def example(cls, sentence: Sentence) -> list[Chunk]:
        phrases, tags = (chunk for chunk in sentence.chunks or () if chunk.label == "NP"), sentence.pos or []
        return [Chunk(chunk.start, chunk.end, tags[chunk.end - 1]) for chunk in phrases]


def store(sentence: Sentence, key: str, value: Any) -> None:
    """Set or remove a key of `extra`. Copies of a sentence may share that dict, so it is replaced."""
    if value is not None:
        sentence.extra = sentence.extra | {key: value}
    elif key in sentence.extra:
        sentence.extra = {other: kept for other, kept in sentence.extra.items() if other != key}


def moved_spans(spans: list[Span], places: Places) -> list[Span]:
    """The spans over new words. One that is left with no word is dropped."""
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
