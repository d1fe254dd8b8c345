"""A table of a report. It is data, which each output spells in its own way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import compress
from typing import TypeAlias

from srlfw.views.charts import Chart, one_line
from srlfw.views.html import grid_html

Value: TypeAlias = str | float | None
Rows: TypeAlias = Sequence[Sequence[Value]]


class Change(float):
    """A difference, which is shown with its sign."""


class Mean(float):
    """A mean count or time, which is shown to one decimal."""


class PValue(float):
    """A probability, which is shown to four decimals."""


_FORMATS = {int: ",", Change: "+z.2f", Mean: ",.1f", PValue: ".4f"}


@dataclass
class Table:
    """Rows of text and numbers. A column that no row fills, such as the spread of one seed, is dropped."""

    key: str
    title: str
    note: str
    headers: Sequence[str]
    rows: Rows
    charts: Sequence[Chart] = ()
    headline: bool = False  # a finding, and not the detail behind one

    def __post_init__(self) -> None:
        filled = [any(value is not None for value in column) for column in zip(*self.rows, strict=True)]
        self.headers = list(map(one_line, compress(self.headers, filled)))
        self.rows = [list(compress(row, filled)) for row in self.rows]

    @property
    def numeric(self) -> list[bool]:
        """Whether each column holds numbers."""
        return [
            not any(isinstance(value, str) for value in column) for column in zip(*self.rows, strict=True)
        ]

    def shown_rows(self) -> Iterator[list[str]]:
        return (list(map(_shown, row)) for row in self.rows)

    def records(self) -> list[dict[str, Value]]:
        """The rows, each by its columns' names."""
        return [dict(zip(self.headers, row, strict=True)) for row in self.rows]

    def _repr_html_(self) -> str:
        drawn = [grid_html([self.headers, *self.shown_rows()]), *(chart.inline for chart in self.charts)]
        return f"<h4>{escape(self.title)}</h4><p>{escape(self.note)}</p>" + "".join(drawn)


def _shown(value: Value) -> str:
    if value is None or isinstance(value, str):
        return one_line(value or "")
    return format(value, _FORMATS.get(type(value), ".2f"))
