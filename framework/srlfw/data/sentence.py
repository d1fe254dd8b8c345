"""A sentence and its layers of annotation.

Throughout, None means unknown and an empty list means none. Spans count words from 0, and exclude `end`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from msgspec import Struct

from srlfw.data.drawing import sentence_html
from srlfw.data.roles import marks_predicate
from srlfw.data.spacing import running_text, squeezed
from srlfw.data.tree import Tree
from srlfw.errors import RecordError

Layer: TypeAlias = Literal["words", "pos", "predicates", "chunks", "tree", "heads", "arguments"]
LAYERS: tuple[Layer, ...] = get_args(Layer)

MAX_SENTENCE_WORDS = 1000
MAX_DRAWN = 100
PLACEHOLDER = "_"  # stands for a word or a tag that a file does not give


class Origin(NamedTuple):
    """Where a sentence was read."""

    source: str
    line: int

    def __str__(self) -> str:
        return f"{self.source}, line {self.line}"


# Chunks and arguments are made by the million: a Struct is built, and written as JSON, in compiled code.
class Chunk(Struct, gc=False, omit_defaults=True):
    start: int
    end: int
    label: str
    extra: dict[str, Any] | None = None


class Argument(Struct, gc=False, omit_defaults=True):
    """One argument, or one piece of a split argument: later pieces have the role `C-X`."""

    start: int
    end: int
    role: str
    confidence: float | None = None
    extra: dict[str, Any] | None = None


@dataclass(slots=True)
class Proposition:
    """A predicate with its arguments."""

    predicate: int
    args: list[Argument] | None = None
    lemma: str | None = None
    roleset: str | None = None
    particles: list[int] | None = None  # the other words of a predicate such as "break down"
    extra: dict[str, Any] | None = None

    def take_spans(self, spans: Iterable[Argument]) -> Proposition:
        """Set the arguments from a file's spans, among which the predicate's own may be."""
        self.args = []
        for span in spans:
            if not marks_predicate(span.role):
                self.args.append(span)
            # `check` refuses a span that is out of range, so only its start need be held.
            elif others := set(range(span.start, span.end)[: MAX_SENTENCE_WORDS + 1]) - {self.predicate}:
                self.particles = sorted(others.union(self.particles or ()))
        return self


@dataclass(slots=True)
class Sentence:
    """Words with any layers of annotation, or raw `text` that has no words yet."""

    words: list[str] = field(default_factory=list)
    pos: list[str] | None = None
    chunks: list[Chunk] | None = None
    tree: Tree | None = None
    props: list[Proposition] | None = None
    id: Any = None
    document: Any = None
    text: str | None = None
    offsets: list[tuple[int, int]] | None = None  # each word's characters in `text`
    extra: dict[str, Any] = field(default_factory=dict)  # passed through untouched
    origin: Origin | None = field(default=None, compare=False)
    input_line: int | None = None  # the line of the input that it was labeled from
    input_start: int | None = None  # where `text` begins in that line, record or string

    @property
    def where(self) -> str:
        """How a message names this sentence."""
        return str(self.origin) if self.origin else repr((self.text or " ".join(self.words))[:60])

    def has(self, layer: Layer) -> bool:
        match layer:
            case "words":
                return bool(self.words) or not self.text or self.text.isspace()
            case "predicates":
                return self.props is not None
            case "arguments":
                props = self.props
                return props is not None and (not props or any(p.args is not None for p in props))
            case "heads":
                return self.tree is not None and self.tree.heads is not None
            case _:
                return getattr(self, layer) is not None

    def raw_text(self) -> str:
        """The `text`, if it spells the words, or else the words as they would be typed."""
        if self.text is not None and (not self.words or squeezed(self.text) == squeezed("".join(self.words))):
            return self.text
        return running_text(self.words)

    def text_of(self, span: Argument | Chunk) -> str:
        """The characters of an argument or a chunk."""
        if self.text is None or self.offsets is None:
            return running_text(self.words[span.start : span.end])
        return self.text[self.offsets[span.start][0] : self.offsets[span.end - 1][1]]

    def take_offsets(self, offsets: list[tuple[int, int]]) -> None:
        """Set the words, as these stretches of `text`."""
        text = self.text or ""
        self.words, self.offsets = [text[start:end] for start, end in offsets], offsets

    def without(self, layers: Collection[Layer]) -> Sentence:
        """A copy less these layers and all that rest on them. Stages may write into it."""
        if "words" in layers:
            text = self.raw_text()
            return replace(
                self, words=[], pos=None, chunks=None, tree=None, props=None, text=text, offsets=None
            )
        tree = None if "tree" in layers else self.tree
        if tree and tree.heads is not None and "heads" in layers:
            tree = tree.without_heads()
        props = None
        if self.props is not None and "predicates" not in layers:
            drop = "arguments" in layers
            props = [
                Proposition(p.predicate, None if drop else p.args, p.lemma, p.roleset, p.particles, p.extra)
                for p in self.props
            ]
        pos = None if "pos" in layers else self.pos
        chunks = None if "chunks" in layers else self.chunks
        return Sentence(
            self.words, pos, chunks, tree, props,
            self.id, self.document, self.text, self.offsets, self.extra, self.origin,
            self.input_line, self.input_start,
        )  # fmt: skip

    def only(self, layers: Collection[Layer]) -> Sentence:
        """A copy that shows these layers and no other annotation, not even lemmas and rolesets."""
        shown = self.without([layer for layer in LAYERS if layer not in layers])
        shown.extra = {}
        if shown.props:
            shown.props = [Proposition(prop.predicate, prop.args) for prop in shown.props]
        return shown

    def _repr_html_(self) -> str:
        return sentence_html(self)

    def check(self) -> Sentence:
        """Refuse a sentence whose layers do not fit its words."""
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
        return "".join(map(sentence_html, self[:MAX_DRAWN])) + more


def _check_span(start: int, end: int, label: str, length: int) -> None:
    if not label:
        raise RecordError(f"the span {start}..{end} has no label")
    if not 0 <= start < end <= length:
        raise RecordError(
            f"{label!r} spans {start}..{end}, which is empty or outside the {length} words "
            "(words count from 0, and end is exclusive)"
        )


def _check_chunks(chunks: list[Chunk], length: int) -> None:
    chunks.sort(key=lambda chunk: chunk.start)
    reached = 0
    for chunk in chunks:
        _check_span(chunk.start, chunk.end, chunk.label, length)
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
            _check_span(arg.start, arg.end, arg.role, length)
