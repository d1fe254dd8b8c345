"""What formats with a row for each word share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, TypeAlias

from srlfw import Format, RecordError
from srlfw.reading import Record, blocks
from srlfw_formats.repeats import join_repeats

Column: TypeAlias = Sequence[str]

NONE = "-"


class Columns(Format):
    """A row for each word, and blank lines between sentences."""

    may_repeat: ClassVar[bool] = True  # a sentence, for each of its predicates

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return join_repeats(blocks(lines), self.parse) if self.may_repeat else blocks(lines)


def fields(line: str) -> list[str]:
    """Only spaces and tabs separate: U+3000 can be in a word."""
    return (
        line.split() if line.isascii() else [field for field in line.replace("\t", " ").split(" ") if field]
    )


def tab_fields(line: str) -> list[str]:
    """Tabs separate where there are any, so that a word can hold a space."""
    line = line.strip(" \t")
    if "\t" not in line:
        return fields(line)
    return [field.strip(" ") for field in line.split("\t")] if " " in line else line.split("\t")


def tab_columns(text: str) -> list[Column]:
    """The columns of lines, as `tab_fields` splits them."""
    lines = text.split("\n")
    is_clean = " " not in text and "\t\n" not in f"{text}\n" and "\n\t" not in f"\n{text}"
    return transpose([line.split("\t") for line in lines] if is_clean else list(map(tab_fields, lines)))


def split_columns(text: str) -> list[Column]:
    """Columns that white space separates, or only tabs where that alone makes the rows equally wide."""
    lines = text.split("\n")
    rows = list(map(fields, lines))
    if "\t" in text and " " in text and (len(rows) == 1 or len(set(map(len, rows))) > 1):
        by_tabs = list(map(tab_fields, lines))
        if len(set(map(len, by_tabs))) == 1 and all(map(all, by_tabs)):
            rows = by_tabs
    return transpose(rows)


def transpose(rows: Sequence[Sequence[str]]) -> list[Column]:
    try:
        return list(zip(*rows, strict=True))
    except ValueError:
        widths = [len(row) for row in rows]
        usual = max(dict.fromkeys(widths), key=widths.count)
        odd = next(number for number, width in enumerate(widths) if width != usual)
        raise RecordError(
            f"{widths[odd]} columns, where the sentence's other rows have {usual}", odd
        ) from None


def join_columns(columns: Iterable[Column], separator: str = "\t") -> str:
    return "\n".join(map(separator.join, zip(*columns, strict=True))) + "\n\n"


def filled(column: Column, blank: str = NONE) -> list[int]:
    """The rows that hold something."""
    return [row for row, cell in enumerate(column) if cell != blank]
