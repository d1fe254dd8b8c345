"""Text as people write it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from srlfw import Format, Sentence
from srlfw.reading import Record, most

MAX_MEAN_WORD = 2.5  # characters; the bakeoffs' corpora have about 1.6

_PROSE = re.compile(r'[^\t{"][^\t]*[^\W\d][。！？.!?][”」"]?')
_STOP = re.compile("[，。！？；]")
_CHINESE_WORD = re.compile("[\u3001-\u9fff\uff01-\uff5e]+")


class PlainText(Format):
    """Raw text, a paragraph or a sentence on each line. `label` cuts each line into sentences."""

    name = "text"
    holds_raw_text = True

    def recognizes(self, lines: Sequence[str]) -> bool:
        return True

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        return most(_PROSE.fullmatch, lines)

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

    def recognizes(self, lines: Sequence[str]) -> bool:
        """Only Chinese shows it, since other prose has spaces too."""
        words = " ".join(lines).split()
        is_spaced = len(words) > 2 * len(lines) and len("".join(words)) < MAX_MEAN_WORD * len(words)
        return is_spaced and most(_CHINESE_WORD.fullmatch, words) and not any("\t" in line for line in lines)

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        """Subtitles and verse have spaces, but not around their punctuation or between most words."""
        words = " ".join(lines).split()
        marks = [word for word in words if _STOP.search(word)]
        return (
            len(lines) > 1
            and self.recognizes(lines)
            and 2 * len(marks) >= len(lines)
            and sum(len(mark) > 1 for mark in marks) <= len(marks) / 20
            and any(len(word) > 1 and _CHINESE_WORD.fullmatch(word) for word in words)
        )

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return (record for record in super().records(lines) if not record.text.isspace())

    def parse(self, text: str) -> Sentence:
        return Sentence(text.split())

    def write(self, sentence: Sentence) -> str:
        return " ".join("_".join(word.split()) or "_" for word in sentence.words) + "\n"
