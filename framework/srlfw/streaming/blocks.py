"""The work of `label` and `convert` comes in blocks, which processes can share out and a journal can keep."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from srlfw.errors import SrlfwError
from srlfw.pipeline.model import Model
from srlfw.reading.formats import Format, Record
from srlfw.sentences.sentence import Origin, Sentence
from srlfw.streaming.losses import Losses

_UNDECODED = re.compile("[\udc80-\udcff]")  # what Python puts for a byte that is not of the encoding


@dataclass
class Block:
    """Some sentences as written."""

    texts: list[tuple[int, Any, str]] = field(default_factory=list)  # each after its line and its document
    losses: Losses = field(default_factory=Losses)
    errors: list[str] = field(default_factory=list)

    def write(self, sentence: Sentence, target: Format) -> None:
        text = target.text(sentence)
        if not target.lossless:
            self.losses.compare(sentence, target.read_back(sentence, text))
        self.texts.append((sentence.origin.line if sentence.origin else 0, sentence.document, text))


class Choices(NamedTuple):
    """The options of `Model.label` that bear on what is written."""

    keep: Sequence[str]
    replace: Sequence[str]
    min_confidence: float


@dataclass(frozen=True)
class Labeler:
    """From records to written text."""

    model: Model
    source: str
    reader: Format
    writer: Format
    choices: Choices
    keep_going: bool

    def __call__(self, records: list[Record]) -> Block:
        block, by_line = Block(), {record.line: record for record in records}

        def fail(sentence: Sentence, error: SrlfwError) -> None:
            if not self.keep_going or not sentence.origin:
                raise error
            line = sentence.origin.line
            written = self.writer.error_text(by_line[line], sentence.id, str(error))
            block.texts.append((line, sentence.document, written))
            block.errors.append(str(error))

        def parsed() -> Iterator[Sentence]:
            for record in records:
                try:
                    yield self._parse(record)
                except SrlfwError as error:
                    fail(Sentence(document=record.document, origin=Origin(self.source, record.line)), error)

        for sentence in self.model.label(parsed(), on_error=fail, **self.choices._asdict()):
            try:
                block.write(sentence, self.writer)
            except SrlfwError as error:
                fail(sentence, error)
        block.texts.sort(key=itemgetter(0))  # errors come to light before their neighbors are labeled
        return block

    def _parse(self, record: Record) -> Sentence:
        if self.keep_going and _UNDECODED.search(record.text):
            raise SrlfwError(f"{Origin(self.source, record.line)}: its bytes are not text; check --encoding")
        sentence = self.reader.sentence(record, self.source)
        if (
            self.writer.lossless
            and not sentence.input_line
            and (sentence.id is None or not sentence.has("words"))
        ):
            sentence.input_line = record.line
        return sentence
