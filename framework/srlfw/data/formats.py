"""The contract of a file format."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import ClassVar, NamedTuple

from srlfw.data.sentence import MAX_SENTENCE_WORDS, Layer, Origin, Sentence
from srlfw.errors import RecordError, SrlfwError
from srlfw.files import decode_lines
from srlfw.plugins.component import Component

MAX_RECORD_LINES = 10 * MAX_SENTENCE_WORDS


class Record(NamedTuple):
    """The unparsed text of one sentence, and the number of its first line."""

    line: int
    text: str


class Format(Component):
    """Reading has two steps, so that the costly one, `parse`, can run in other processes."""

    kind = "format"
    suffixes: ClassVar[tuple[str, ...]] = ()
    encoding: ClassVar[str] = "utf-8"
    holds: ClassVar[frozenset[Layer]] = frozenset()  # the layers that `write` keeps

    def recognizes(self, lines: Sequence[str]) -> bool:
        """Whether a file looks like this format, from its first lines that are not blank."""
        return False

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        """Cut a file into records. Here, each line that is not blank is one.

        A `RecordError` raised here gives the line's number in the file.
        """
        for number, line in enumerate(lines, 1):
            if text := line.strip(" \t\n"):
                yield Record(number, text)

    def parse(self, text: str) -> Sentence:
        """Read one record. Raise `RecordError` if it is malformed."""
        raise SrlfwError(f"the {self.name} format cannot be read")

    def write(self, sentence: Sentence) -> str:
        """One record, with its line ends. Raise `RecordError` if the format cannot say it."""
        raise SrlfwError(f"the {self.name} format cannot be written")

    def left_out(self, sentence: Sentence, layers: Iterable[Layer]) -> set[str]:
        """What `write` would lose of a sentence that has these layers."""
        return {layer for layer in layers if layer not in self.holds}

    def sentence(self, record: Record, source: str) -> Sentence:
        """Parse and check a record, and name its file and line in any error."""
        try:
            sentence = self.parse(record.text).check()
        except RecordError as error:
            raise SrlfwError(f"{Origin(source, record.line + error.line)}: {error}") from None
        sentence.origin = Origin(source, record.line)
        return sentence

    def text(self, sentence: Sentence) -> str:
        """Write a sentence, and name where it came from in any error."""
        try:
            return self.write(sentence)
        except RecordError as error:
            raise SrlfwError(f"{sentence.where}: cannot be written as {self.name}: {error}") from None

    def cut(self, lines: Iterable[str], source: str) -> Iterator[Record]:
        """`records`, with the file named in any error."""
        try:
            yield from self.records(lines)
        except RecordError as error:
            raise SrlfwError(f"{Origin(source, error.line)}: {error}") from None

    def read(self, lines: Iterable[str], source: str) -> Iterator[Sentence]:
        return (self.sentence(record, source) for record in self.cut(lines, source))

    def read_bytes(self, content: bytes, source: str, encoding: str | None = None) -> list[Sentence]:
        return list(self.read(decode_lines(io.BytesIO(content), source, encoding or self.encoding), source))


def blocks(lines: Iterable[str]) -> Iterator[Record]:
    """Records that any number of blank lines separate."""
    block: list[str] = []
    for number, line in enumerate(chain(lines, ["\n"]), 1):
        if line.isspace():
            if block:
                yield Record(number - len(block), "".join(block).rstrip("\n"))
                block = []
        elif len(block) < MAX_RECORD_LINES:
            block.append(line)
        else:
            raise RecordError(
                f"no blank line follows for {len(block):,} lines, past the limit of "
                f"{MAX_SENTENCE_WORDS:,} words in a sentence; end each sentence with one",
                number - len(block),
            )
