"""The contract of a file format."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import ClassVar, NamedTuple

from srlfw.data.sentence import MAX_SENTENCE_WORDS, Layer, Origin, Sentence
from srlfw.errors import RecordError, SrlfwError
from srlfw.plugins.component import Component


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
        """Cut a file into records. Here, each line that is not blank is one."""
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

    def read(self, lines: Iterable[str], source: str) -> Iterator[Sentence]:
        return (self.sentence(record, source) for record in self.records(lines))


def blocks(lines: Iterable[str]) -> Iterator[Record]:
    """Records that any number of blank lines separate."""
    for blank, group in groupby(enumerate(lines, 1), lambda numbered: numbered[1].isspace()):
        if not blank:
            # A longer block is refused for its length anyway, so it need not be held in memory.
            kept = [pair for pair, _ in zip(group, range(4 * MAX_SENTENCE_WORDS), strict=False)]
            yield Record(kept[0][0], "".join(line for _, line in kept).rstrip("\n"))
