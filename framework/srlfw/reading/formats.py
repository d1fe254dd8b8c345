"""The contract of a file format."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from srlfw.errors import RecordError, SrlfwError
from srlfw.files import decode_lines
from srlfw.parallel import batches_by, collection_paused
from srlfw.plugins.component import Component, Scope
from srlfw.sentences.annotations import MAX_SENTENCE_WORDS
from srlfw.sentences.sentence import Origin, Sentence

T = TypeVar("T")

MAX_RECORD_LINES = 10 * MAX_SENTENCE_WORDS
"""The most lines that one record may have."""
PARSED_CHARACTERS = 50_000  # at a time


class Record(NamedTuple):
    """The unparsed text of one sentence.

    Attributes:
        line: The number of its first line, from 1.
        text: The text.
        document: Its document, where an earlier line of the file names that.
        repeats: The line and text of each repeat of the sentence for a further predicate.
    """

    line: int
    text: str
    document: str | None = None
    repeats: tuple[tuple[int, str], ...] = ()


class MalformedFile(SrlfwError):
    """A `RecordError` that has been given its file and line."""


class Format(Component):
    """A way of writing sentences in a file.

    Reading has two steps, `records` and `parse`, so that the costly one can run in other processes.

    Attributes:
        suffixes: Those of file names that suggest it.
        encoding: The one that its files have. By default, each file's own is recognized.
        lossless: Whether it holds everything. If not, what is written is read back, to name what was lost.
        holds_raw_text: Whether it is prose, and so is taken only where no other format fits.
        is_drawn: Whether it is made for a terminal, so that its control characters are its own.
        example: The text of a short file, by which `plugins check` tries a format that it cannot write.
    """

    kind = "format"
    suffixes: ClassVar[tuple[str, ...]] = ()
    encoding: ClassVar[str | None] = None
    lossless: ClassVar[bool] = False
    holds_raw_text: ClassVar[bool] = False
    is_drawn: ClassVar[bool] = False
    example: ClassVar[str] = ""

    @classmethod
    def _from_table(cls, table: Any, handler: Callable[[Any], Self], scope: Scope) -> Self:
        """Options may follow the name, as a command line needs: `conllu:tags=xpos,roles=spans`."""
        if isinstance(table, str) and ":" in table:
            name, _, options = table.partition(":")
            table = dict(option.partition("=")[::2] for option in options.split(",")) | {"name": name}
        return super()._from_table(table, handler, scope)

    @property
    def can_read(self) -> bool:
        """Whether the format has a `parse`."""
        return type(self).parse is not Format.parse

    def recognizes(self, lines: Sequence[str]) -> bool:
        """Whether a file looks like this format, from its first `lines` that are not blank."""
        return False

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        """Whether those `lines` are like this format in a way that prose cannot be by accident.

        A few bad lines should not hide that. By default, it is the same as `recognizes`.
        """
        return self.recognizes(lines)

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        """Cut the `lines` of a file into records. By default, each line that is not blank is one.

        A `RecordError` raised here gives the line's number in the file.
        """
        for number, line in enumerate(lines, 1):
            if text := line.strip(" \t\n"):
                yield Record(number, text)

    def parse(self, text: str) -> Sentence:
        """Read the `text` of one record. Raise `RecordError` if it is malformed."""
        raise SrlfwError(f"the {self.name} format cannot be read")

    def write(self, sentence: Sentence) -> str:
        """The record of `sentence`, with its line ends. Raise `RecordError` if the format cannot hold it."""
        raise SrlfwError(f"the {self.name} format cannot be written")

    def error_text(self, record: Record, id: object, message: str) -> str:
        """What to write for a `record` with this `id` that could not be labeled, given the `message`."""
        return ""

    def heading(self, document: object) -> str:
        """What to write where a new `document` begins."""
        return ""

    def sentence(self, record: Record, source: str) -> Sentence:
        """Parse and check a `record`. An error names the file `source` and the line."""
        try:
            sentence = self.parse(record.text).check()
        except RecordError as error:
            raise MalformedFile(f"{Origin(source, record.line + error.line)}: {error}") from None
        sentence.origin = Origin(source, record.line)
        if record.document is not None:
            sentence.document = record.document
        if record.repeats:
            others = (self.sentence(Record(*repeat), source) for repeat in record.repeats)
            props = [prop for part in (sentence, *others) for prop in part.props or ()]
            sentence.props = sorted(props, key=lambda prop: prop.predicate)
        return sentence

    def text(self, sentence: Sentence) -> str:
        """Call `write`, and name where `sentence` came from in any error."""
        if not (sentence.words or self.lossless or (self.holds_raw_text and not sentence.has("words"))):
            return ""
        try:
            if sentence.provisional_words and not (self.lossless or self.holds_raw_text):
                raise RecordError("its spans count characters, and it has no words")
            return self.write(sentence)
        except RecordError as error:
            raise SrlfwError(f"{sentence.where}: cannot be written as {self.name}: {error}") from None

    def read_back(self, sentence: Sentence, text: str) -> Sentence | None:
        """What a reader gets from the `text` that was written for `sentence`."""
        source = "what would be written"
        if sentence.document is not None:
            text = self.heading(sentence.document) + text
        try:
            record = next(self.cut(io.StringIO(text), source), None)
            return record and self.sentence(record, source)
        except SrlfwError as error:
            raise SrlfwError(f"{sentence.where}: cannot be written as {self.name}: {error}") from None

    def cut(self, lines: Iterable[str], source: str) -> Iterator[Record]:
        """Call `records` on `lines`, and name the file `source` in any error."""
        return self.located(self.records(lines), source)

    @staticmethod
    def located(records: Iterator[Record], source: str) -> Iterator[Record]:
        """Yield `records`, and name the file `source` in any error of cutting them."""
        try:
            yield from records
        except RecordError as error:
            raise MalformedFile(f"{Origin(source, error.line)}: {error}") from None

    def sentences(self, records: Iterable[Record], source: str) -> Iterator[Sentence]:
        for batch in batches_by(records, lambda record: len(record.text), PARSED_CHARACTERS):
            with collection_paused():
                parsed = [self.sentence(record, source) for record in batch]
            yield from parsed

    def read(self, lines: Iterable[str], source: str) -> Iterator[Sentence]:
        """The sentences in the `lines` of a file, which errors call `source`."""
        return self.sentences(self.cut(lines, source), source)

    def read_bytes(self, content: bytes, source: str, encoding: str | None = None) -> list[Sentence]:
        return list(self.read(decode_lines(io.BytesIO(content), source, encoding or self.encoding), source))


def most(test: Callable[[T], object], lines: Sequence[T]) -> bool:
    """Whether the function `test` is true of more than half of `lines`."""
    return 2 * sum(map(bool, map(test, lines))) > len(lines)


def blocks(lines: Iterable[str]) -> Iterator[Record]:
    """Cut `lines` into records at each run of blank lines."""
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
