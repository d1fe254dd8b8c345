"""Text as people write it."""

from collections.abc import Iterable, Iterator, Sequence

from srlfw import Format, Sentence
from srlfw.reading import Record


class PlainText(Format):
    """Raw text, a paragraph or a sentence on each line. `label` cuts each line into sentences."""

    name = "text"
    holds_raw_text = True

    def recognizes(self, lines: Sequence[str]) -> bool:
        """Anything but a table."""
        return len(lines) < 2 or not all("\t" in line for line in lines if not line.startswith("#"))

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        """Spaces before the text stay, since offsets count them."""
        return (Record(number, line.rstrip()) for number, line in enumerate(lines, 1) if not line.isspace())

    def parse(self, text: str) -> Sentence:
        return Sentence(text=text)

    def write(self, sentence: Sentence) -> str:
        return " ".join((sentence.raw_text() + str(sentence.extra.get("mark", ""))).splitlines()) + "\n"


class Segmented(Format):
    """A sentence on each line, with spaces between its words, as in the SIGHAN bakeoffs."""

    name = "segmented"
    suffixes = (".seg",)

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return (record for record in super().records(lines) if not record.text.isspace())

    def parse(self, text: str) -> Sentence:
        return Sentence(text.split())

    def write(self, sentence: Sentence) -> str:
        return " ".join("_".join(word.split()) or "_" for word in sentence.words) + "\n"
