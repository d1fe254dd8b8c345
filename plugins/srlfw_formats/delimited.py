"""CSV and TSV, as spreadsheets and scripts write them, and as Excel opens them."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, ClassVar

from srlfw import RecordError
from srlfw.files import MAX_LINE_CHARACTERS
from srlfw.reading import Record, TableFormat, cell_text
from srlfw.reporting import never_a_formula

DELIMITERS = ",\t;|"
MAX_TITLE_LINES = 20  # above the header

_SEPARATOR_LINE = re.compile(r"sep=.\s*")  # it tells Excel the delimiter


class Csv(TableFormat):
    """A table with a header: texts to label in one column, or a row for each proposition."""

    name = "csv"
    suffixes: ClassVar[tuple[str, ...]] = (".csv",)
    delimiter: ClassVar[str] = ","

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
        numbered = enumerate(lines, 1)
        if not (header := self._header(numbered)):
            return
        first, delimiter = header
        rows = _rows(chain([first], numbered), delimiter)
        names = _distinct(next(rows)[1])
        if (column := self.text_column(names)) is None:
            raise self.no_such_column(names, first[0])
        needed = names.index(column) + 1  # a spreadsheet may leave empty cells off the end of a row
        for number, cells in rows:
            if not "".join(cells).strip():
                continue
            if len(cells) < needed or any(cells[len(names) :]):
                advice = f"a cell with {delimiter!r} or a line break must be between quotation marks"
                cause = f"the row has {len(cells)} cells, and the header {len(names)}; {advice}"
                yield self.bad_record(number, cause)
            else:
                cells += [""] * (len(names) - len(cells))
                yield self.record(number, dict(zip(names, cells, strict=False)), column)

    def _header(self, lines: Iterator[tuple[int, str]]) -> tuple[tuple[int, str], str] | None:
        """The first line that has the column, and the delimiter that shows it."""
        seen: list[tuple[list[str], int]] = []
        with_text = (it for it in lines if not it[1].isspace() and not _SEPARATOR_LINE.fullmatch(it[1]))
        for number, line in islice(with_text, MAX_TITLE_LINES):
            for delimiter in dict.fromkeys(self.delimiter + DELIMITERS):
                names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                # Below a row that is as wide, this is no header, but a row with that word in a cell.
                if self.text_column(names) is not None and all(_width(own) < len(names) for own, _ in seen):
                    return (number, line), delimiter
            ways = (next(csv.reader([line], delimiter=delimiter)) for delimiter in DELIMITERS)
            seen.append((max(ways, key=len), number))
        if seen:
            raise self.no_such_column(*next((it for it in seen if _width(it[0]) > 1), seen[0]))
        return None

    def write_table(self, columns: Mapping[str, Any], batches: Iterable[list[list[Any]]]) -> Iterator[str]:
        """It starts with a byte order mark, without which Excel garbles Chinese."""
        yield "\ufeff" + self._text([list(columns)])
        yield from map(self._text, batches)

    def _text(self, rows: list[list[Any]]) -> str:
        csv.writer(text := io.StringIO(), delimiter=self.delimiter).writerows(
            [cell and _cell(cell) for cell in row] for row in rows
        )
        return text.getvalue()


class Tsv(Csv):
    """The same as `csv`, with tabs between the cells."""

    name = "tsv"
    suffixes = (".tsv", ".tab")
    delimiter = "\t"


def _cell(value: Any) -> Any:
    return value if isinstance(value, int | float) else never_a_formula(cell_text(value) or "")


def _width(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _distinct(header: Sequence[str]) -> list[str]:
    """The columns' names. One that is empty or repeated gets its number."""
    names: dict[str, None] = {}
    for number, name in enumerate(map(str.strip, header), 1):
        while not name or name in names:
            name = f"{name or 'column'}_{number}"
        names[name] = None
    return list(names)


def _rows(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells.

    Scripts often quote nothing, so a line whose quotation marks are not those of CSV is taken as it stands.
    """
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line[1]

    width, is_spaced = 0, False
    while True:
        reader = csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
        try:
            cells = next(reader, None)
        except csv.Error as error:
            (number, line), *later = taken
            cells = line.rstrip("\n").split(delimiter)
            if width and len(cells) != width:
                raise RecordError(
                    f"a quotation mark in this row is out of place or unclosed: {error}", number
                ) from None
            again.extendleft(reversed(later))
        if cells is None:
            return
        if not width and (is_spaced := len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])):
            cells = next(csv.reader([line for _, line in taken], delimiter=delimiter, skipinitialspace=True))
        width = width or len(cells)
        yield taken[0][0], cells
        taken.clear()
