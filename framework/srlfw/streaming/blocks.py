"""The work of `label` and `convert` comes in blocks, which processes can share out and a journal can keep."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby, repeat
from operator import itemgetter
from typing import Any, NamedTuple

from srlfw.errors import SrlfwError
from srlfw.pipeline.model import Model
from srlfw.reading.formats import Format, Record
from srlfw.reading.sources import naming_the_guess
from srlfw.reading.tables import TableFormat
from srlfw.sentences.layers import Dependencies, Lemmas, Morphology
from srlfw.sentences.records import KEYS
from srlfw.sentences.sentence import Origin, Sentence
from srlfw.streaming.inputs import Work
from srlfw.streaming.losses import Losses
from srlfw.tables.rows import Row, named_apart, roles_in, rows_of
from srlfw.tables.types import add_types, type_name
from srlfw.text.language import Language

# A record's own keys go to each of its sentences or rows, unless it passes both these limits.
MAX_COPIES = 20
MAX_COPIED_CHARACTERS = 2000

_NAMING_KEYS = "id", "document"
_TAKEN_KEYS = KEYS.difference(_NAMING_KEYS)
_UNDECODED = re.compile("[\udc80-\udcff]")  # what Python puts for a byte that is not of the encoding


@dataclass
class Block:
    """Some sentences as written.

    Attributes:
        texts: Each sentence's line, its document, and its text.
        rows: For a table, in place of `texts`: the input's own cells, and the rows that share them.
        losses: What the format could not hold.
        errors: Why each bad record could not be labeled.
        own_columns: The name of the type of each of the input's own columns.
        roles: Those that the rows have.
        sentences: How many were written.
    """

    texts: list[tuple[int, Any, str]] = field(default_factory=list)
    rows: list[tuple[Row, list[Row]]] = field(default_factory=list)
    losses: Losses = field(default_factory=Losses)
    errors: list[str] = field(default_factory=list)
    own_columns: dict[str, str] = field(default_factory=dict)
    roles: set[str] = field(default_factory=set)
    sentences: int = 0

    def write(self, sentence: Sentence, target: Format) -> None:
        text = target.text(sentence)
        if not target.lossless and target.can_read:
            self.losses.compare(sentence, target.read_back(sentence, text))
        self.texts.append((sentence.origin.line if sentence.origin else 0, sentence.document, text))
        self.sentences += 1

    def add_rows(self, parts: Sequence[Sentence], own: Row, unmarked: Language | None = None) -> None:
        """Add the rows of the sentences that one record was cut into."""
        rows = [row for sentence in parts for row in rows_of(sentence, unmarked)]
        later = _repeated(own, len(rows))
        self.rows += [(own, rows)] if later is own else [(own, rows[:1]), (later, rows[1:])]
        add_types(self.own_columns, zip(own, map(type_name, own.values()), strict=True))
        self.roles |= roles_in(rows)
        self.sentences += len(parts)


def own_keys(sentence: Sentence) -> Row:
    """What a record has besides its text and its annotation."""
    if sentence.words and sentence.extra:
        sentence = sentence.without(
            [layer.name for layer in (Lemmas, Morphology, Dependencies) if layer.fits(sentence)]
        )
    named = {key: getattr(sentence, key) for key in _NAMING_KEYS if key not in sentence.extra}
    return {key: value for key, value in named.items() if value is not None} | sentence.extra


def _repeated(own: Row, copies: int) -> Row:
    """Those of a record's own keys that go to more than its first sentence or row: all, or the shortest."""
    if copies <= MAX_COPIES or len(repr(own)) <= MAX_COPIED_CHARACTERS:
        return own
    room, kept = MAX_COPIED_CHARACTERS, set()
    for size, key in sorted((len(repr(item)), item[0]) for item in own.items()):
        if (room := room - size) >= 0:
            kept.add(key)
    return {key: value for key, value in own.items() if key in kept}


class Choices(NamedTuple):
    """The options of `label_file` that bear on what is written."""

    keep: Sequence[str]
    replace: Sequence[str]
    min_confidence: float
    markers: bool
    names_files: bool


@dataclass(frozen=True)
class Labeler:
    """From records to what is written."""

    model: Model
    writer: Format
    choices: Choices
    keep_going: bool

    def __call__(self, work: Work) -> Block:
        block, by_line = Block(), {record.line: record for record in work.records}

        def fail(sentence: Sentence, error: SrlfwError) -> None:
            if not self.keep_going or not sentence.origin:
                raise error
            line = sentence.origin.line
            written = self.writer.error_text(by_line[line], sentence.id, str(error))
            block.texts.append((line, sentence.document, written))
            block.errors.append(str(error))

        sentences = []
        with naming_the_guess(work.reader if work.is_guessed else None):
            for record in work.records:
                try:
                    sentences.append(self._parse(record, work))
                except SrlfwError as error:
                    fail(Sentence(document=record.document, origin=Origin(work.source, record.line)), error)
        # Two records can start on one line, so it takes the identity of an origin to tell them apart.
        own = {id(sentence.origin): self._take_own_keys(sentence) for sentence in sentences}
        keep, replace, least, markers, _ = self.choices
        labeled = self.model.label(
            sentences, keep=keep, replace=replace, min_confidence=least, on_error=fail,
            any_script=True,  # that is judged of the whole input
        )  # fmt: skip
        for origin, parts in groupby(labeled, lambda sentence: id(sentence.origin)):
            if self._writes_table:
                block.add_rows(list(parts), own[origin], None if markers else self.model.context.language)
                continue
            for sentence in _with_own_keys(list(parts), own[origin]) if own[origin] else parts:
                try:
                    block.write(sentence, self.writer)
                except SrlfwError as error:
                    fail(sentence, error)
        block.texts.sort(key=itemgetter(0))  # errors come to light before their neighbors are labeled
        return block

    @cached_property
    def _writes_table(self) -> bool:
        return isinstance(self.writer, TableFormat)

    def _parse(self, record: Record, work: Work) -> Sentence:
        if self.keep_going and _UNDECODED.search(record.text):
            raise SrlfwError(f"{Origin(work.source, record.line)}: its bytes are not text; check --encoding")
        sentence = work.reader.sentence(record, work.source)
        if self._writes_table or (self.writer.lossless and (sentence.id is None or not sentence.words)):
            sentence.input_line = sentence.input_line or record.line
        if self.choices.names_files and (self._writes_table or self.writer.lossless):
            sentence.extra = {"input_file": work.source} | sentence.extra
        return sentence

    def _take_own_keys(self, sentence: Sentence) -> Row:
        """Raw text goes through the model without them, since it may be cut into very many sentences."""
        if sentence.words:
            return own_keys(sentence) if self._writes_table else {}
        own, used = own_keys(sentence), (*self.model.recipe.given, *self.choices.keep)
        sentence.extra = {key: own[key] for key in used if key in own}
        return own


def _with_own_keys(parts: list[Sentence], own: Row) -> list[Sentence]:
    if not own.keys().isdisjoint(_TAKEN_KEYS):  # as a table's columns may be
        own = dict(zip(named_apart(own, _TAKEN_KEYS), own.values(), strict=True))
    for sentence, keys in zip(parts, chain([own], repeat(_repeated(own, len(parts)))), strict=False):
        sentence.extra = keys | sentence.extra
        sentence.id, sentence.document = sentence.extra.pop("id", None), sentence.extra.pop("document", None)
    return parts
