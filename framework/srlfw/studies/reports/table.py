"""What a report is made of. A table is data, which each output spells in its own way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import TypeAlias

from srlfw.reporting import printable
from srlfw.views.html import grid_html

Value: TypeAlias = str | float | None


@dataclass(frozen=True)
class Column:
    name: str
    style: str | None = None  # the format of its numbers; None for text

    def show(self, value: Value) -> str:
        if value is None:
            return ""
        return one_line(value) if isinstance(value, str) else format(value, self.style or "")


SCORE, CHANGE, COUNT, P_VALUE = ".2f", "+z.2f", ",.0f", ".4f"


def columns(style: str | None, *names: str) -> list[Column]:
    return [Column(name, style) for name in names]


@dataclass(frozen=True)
class Chart:
    key: str
    svg: str


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    note: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Value]]
    charts: Sequence[Chart] = ()
    headline: bool = False  # a finding, and not the detail behind one

    def __post_init__(self) -> None:
        """Drop the columns that no row fills, such as the spread of a single seed."""
        filled = [place for place in range(len(self.columns)) if any(r[place] is not None for r in self.rows)]
        object.__setattr__(self, "columns", [self.columns[place] for place in filled])
        object.__setattr__(self, "rows", [[row[place] for place in filled] for row in self.rows])

    @property
    def headers(self) -> list[str]:
        return [one_line(column.name) for column in self.columns]

    def shown_rows(self) -> Iterator[list[str]]:
        return (list(map(Column.show, self.columns, row)) for row in self.rows)

    def _repr_html_(self) -> str:
        drawn = [grid_html([self.headers, *self.shown_rows()]), *(chart.svg for chart in self.charts)]
        return f"<h4>{escape(self.title)}</h4><p>{escape(self.note)}</p>" + "".join(drawn)

    def records(self) -> list[dict[str, Value]]:
        return [dict(zip(self.headers, row, strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Mark:
    """A labeled span, drawn as a bar under its words."""

    start: int
    end: int
    label: str
    right: bool


@dataclass(frozen=True)
class Example:
    number: int
    words: list[str]
    focus: int | None  # the word that the marks are about
    lanes: list[tuple[str, list[list[Mark]]]]  # for gold and each system, lines of marks that do not overlap


@dataclass(frozen=True)
class Contrast:
    """Sentences on which two systems differ."""

    first: str
    second: str
    summary: str
    examples: list[Example]


@dataclass(frozen=True)
class Chapter:
    title: str
    lead: str
    tables: list[Table]
    contrasts: list[Contrast] = field(default_factory=list)


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")
