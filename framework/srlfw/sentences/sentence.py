"""A sentence and its layers of annotation.

Throughout, None means unknown and an empty list means none. Spans count words from 0, and exclude `end`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import srlfw
from srlfw.errors import RecordError
from srlfw.sentences.annotations import MAX_SENTENCE_WORDS, Argument, Chunk, Proposition
from srlfw.sentences.layer import check_span
from srlfw.sentences.layers import Layers, stored_as, to_drop, to_hide
from srlfw.sentences.spacing import joiner, running_text, squeezed
from srlfw.sentences.tree import Tree

MAX_DRAWN = 100


class Origin(NamedTuple):
    """Where a sentence was read.

    Attributes:
        source: The file's name.
        line: The number of the record's first line.
    """

    source: str
    line: int

    def __str__(self) -> str:
        return f"{self.source}, line {self.line}"


@dataclass(slots=True)
class Sentence:
    """Words with any layers of annotation, or raw text that has no words yet.

    A layer that is None is unknown, and one that is an empty list is known to have nothing.

    Attributes:
        words: The words. Raw text has none.
        pos: Each word's part of speech.
        chunks: Phrases that do not nest or overlap.
        tree: The phrase-structure tree.
        props: A proposition for each predicate.
        id: The user's own name for the sentence.
        document: The name of the document that it is in.
        text: The sentence as it was written.
        offsets: Where each word starts and ends in `text`.
        extra: The other layers by name, and any keys of the user's own, which pass through.
        origin: The file and line that it was read from.
        input_line: The line of the input that it was labeled from.
        input_start: Where `text` begins in that line, record or string.
        provisional_words: Whether the record had no words, so that these are only the stretches between the
            edges of its spans.
    """

    words: list[str] = field(default_factory=list)
    pos: list[str] | None = None
    chunks: list[Chunk] | None = None
    tree: Tree | None = None
    props: list[Proposition] | None = None
    id: Any = None
    document: Any = None
    text: str | None = None
    offsets: list[tuple[int, int]] | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    origin: Origin | None = field(default=None, compare=False)
    input_line: int | None = None
    input_start: int | None = None
    provisional_words: bool = False

    @property
    def where(self) -> str:
        """How a message names this sentence."""
        return str(self.origin) if self.origin else repr((self.text or " ".join(self.words))[:60])

    def has(self, layer: str) -> bool:
        """Whether the `layer` of this name is known."""
        return stored_as(layer).has(self)

    def has_all(self, layers: Iterable[str]) -> bool:
        """Whether all the `layers` of these names are known."""
        for layer in layers:  # noqa: SIM110 - a generator takes twice as long, once a sentence and stage
            if not stored_as(layer).has(self):
                return False
        return True

    def has_spans(self) -> bool:
        """Whether the sentence has any chunk, tree or argument."""
        return bool(self.chunks or self.tree or any(prop.args for prop in self.props or ()))

    def raw_text(self) -> str:
        """The `text`, if it spells the words, or else the words as they would be typed."""
        if self.text is not None and (not self.words or squeezed(self.text) == squeezed("".join(self.words))):
            return self.text
        return running_text(self.words)

    def text_of(self, span: Argument | Chunk) -> str:
        """The characters of a `span`, which is an argument or a chunk."""
        return self.speller()(span.start, span.end)

    def speller(self) -> Callable[[int, int], str]:
        """A function that gives the characters of the words from a start up to an end."""
        text, words, offsets = self.text, self.words, self.offsets
        if text is not None and offsets is not None and len(offsets) == len(words):
            return lambda start, end: text[offsets[start][0] : offsets[end - 1][1]]
        join = joiner(words)
        return lambda start, end: join(words[start:end])

    def take_offsets(self, offsets: list[tuple[int, int]]) -> None:
        """Set the words to the stretches of `text` that `offsets` gives as pairs of start and end."""
        text = self.text or ""
        self.words, self.offsets = [text[start:end] for start, end in offsets], offsets
        self.provisional_words = False

    def take_layers(self, other: Sentence, layers: Layers) -> None:
        """Take from `other`, which has the same words, its propositions and the `layers` that this lacks."""
        self.props = other.props
        for layer in layers.values():
            if not layer.has(self) and (value := layer.get(other)) is not None:
                layer.set(self, value)

    def without(self, layers: Collection[str]) -> Sentence:
        """A copy without these `layers` and the built-in ones that rest on them."""
        props = self.props and [
            Proposition(p.predicate, p.args, p.lemma, p.roleset, p.particles, p.extra) for p in self.props
        ]
        copy = Sentence(
            self.words, self.pos, self.chunks, self.tree, props,
            self.id, self.document, self.text, self.offsets, self.extra, self.origin,
            self.input_line, self.input_start, self.provisional_words,
        )  # fmt: skip
        for layer in to_drop(tuple(layers)):
            layer.set(copy, None)
        return copy

    def only(self, layers: Collection[str]) -> Sentence:
        """A copy with these `layers` and no other annotation, not even the predicates' lemmas."""
        shown = self.without(to_hide(tuple(layers)))
        for prop in shown.props or ():
            prop.lemma = prop.particles = prop.extra = None
        shown.extra = {}
        for layer in map(stored_as, layers) if self.extra else ():
            if not layer.has(shown) and (value := layer.get(self)) is not None:
                layer.set(shown, value)
        return shown

    def _repr_html_(self) -> str:
        return srlfw.sentence_html(self)  # by its public name, which loads the views only now

    def check(self) -> Sentence:
        """Raise `RecordError` if the built-in layers do not fit the words, and otherwise return itself."""
        length = len(self.words)
        if length > MAX_SENTENCE_WORDS:
            raise RecordError(
                f"{length:,} words is past the limit of {MAX_SENTENCE_WORDS:,} in a sentence; split it"
            )
        if "" in self.words:
            raise RecordError(f"word {self.words.index('')} is empty")
        for name, column in ("pos", self.pos), ("offsets", self.offsets):
            if column is not None and len(column) != length:
                raise RecordError(f"{length} words, but {len(column)} in {name!r}")
        if self.chunks:
            _check_chunks(self.chunks, length)
        if self.props:
            _check_propositions(self.props, length)
        return self


class Sentences(list[Sentence]):
    """The sentences of a text. A notebook draws them."""

    def _repr_html_(self) -> str:
        more = f"<p>… and {len(self) - MAX_DRAWN:,} more</p>" * (len(self) > MAX_DRAWN)
        return "".join(map(srlfw.sentence_html, self[:MAX_DRAWN])) + more


def _check_chunks(chunks: list[Chunk], length: int) -> None:
    chunks.sort(key=lambda chunk: chunk.start)
    reached = 0
    for chunk in chunks:
        check_span(chunk.start, chunk.end, chunk.label, length)
        if chunk.start < reached:
            raise RecordError(f"two chunks overlap at word {chunk.start}")
        reached = chunk.end


def _check_propositions(props: list[Proposition], length: int) -> None:
    seen = set()
    for prop in props:
        if not 0 <= prop.predicate < length:
            raise RecordError(f"predicate {prop.predicate} is out of range: the {length} words count from 0")
        if prop.predicate in seen:
            raise RecordError(f"predicate {prop.predicate} is listed twice")
        seen.add(prop.predicate)
        for word in prop.particles or ():
            if not 0 <= word < length:
                raise RecordError(f"predicate {prop.predicate} takes in word {word}, which is out of range")
        for arg in prop.args or ():
            check_span(arg.start, arg.end, arg.role, length)
