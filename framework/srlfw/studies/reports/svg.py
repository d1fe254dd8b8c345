"""A small canvas with axes. Its pictures stand alone, so a paper can take them as they are."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Self
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, SubElement, tostring

from srlfw.studies.reports.table import Chart, one_line

# Okabe and Ito's colors, which color-blind readers can tell apart, with a darker yellow.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a6a00", "#4b4b4b")
INK, SOFT, GRID, OTHER = "#1c2430", "#5d6878", "#e4e8ee", "#9aa4b2"
FONT_SIZE = 12
MAX_LABEL_CHARACTERS = 44


@dataclass(frozen=True)
class Scale:
    """From values to pixels."""

    low: float
    high: float
    ticks: dict[float, str]
    logarithmic: bool = False
    start: float = 0
    end: float = 1

    def __call__(self, value: float) -> float:
        low, high, value = map(math.log if self.logarithmic else float, (self.low, self.high, value))
        return self.start + (value - low) / (high - low) * (self.end - self.start)

    def over(self, start: float, end: float) -> Scale:
        return Scale(self.low, self.high, self.ticks, self.logarithmic, start, end)

    @classmethod
    def linear(cls, values: Iterable[float]) -> Self:
        low, high = min(values := list(values)), max(values)
        margin = 0.06 * (high - low) or 1
        low, high = low - margin, high + margin
        step = next(step for step in _round_numbers(high - low) if (high - low) / step <= 7)
        ticks = (n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1))
        return cls(low, high, {tick: _number(tick) for tick in ticks})

    @classmethod
    def log(cls, values: Iterable[float]) -> Self:
        low, high = min(values := list(values)) / 1.5, max(values) * 1.5
        ticks = [number for number in takewhile(lambda n: n <= high, _round_numbers(low)) if number >= low]
        if len(ticks) > 8:
            ticks = [tick for tick in ticks if f"{tick:e}".startswith("1")]
        return cls(low, high, {tick: _number(tick) for tick in ticks}, logarithmic=True)

    @classmethod
    def categories(cls, names: list[str]) -> Self:
        return cls(-0.5, len(names) - 0.5, dict(enumerate(names)))


def _round_numbers(near: float) -> Iterator[float]:
    """1, 2, 5, 10, ..., from a hundredth of `near` or less."""
    return (digit * 10.0**power for power in count(math.floor(math.log10(near)) - 2) for digit in (1, 2, 5))


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:z.4g}".replace("-", "−")


def shortened(text: str) -> str:
    text, half = one_line(text), MAX_LABEL_CHARACTERS // 2
    return text if len(text) <= MAX_LABEL_CHARACTERS else f"{text[: half - 1]}…{text[-half:]}"


def text_width(text: str) -> float:
    """An estimate, since the reader's fonts are unknown."""
    return FONT_SIZE * sum(
        1 if east_asian_width(c) in "WF" else 0.76 if c.isupper() or c in "mw" else 0.6
        for c in shortened(text)
    )


class Canvas:
    def __init__(self, title: str, width: float, height: float) -> None:
        self._width = width
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self._root.attrib |= {
            "viewBox": f"0 0 {width:.0f} {height:.0f}",
            "width": f"{width:.0f}",
            "aria-label": one_line(title),
            "font-family": "system-ui, 'Helvetica Neue', Arial, sans-serif",
            "font-size": str(FONT_SIZE),
        }

    def add(self, tag: str, **attributes: str | float) -> Element:
        spelled = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
            for name, value in attributes.items()
        }
        return SubElement(self._root, tag, spelled)

    def text(
        self, x: float, y: float, text: str, anchor: str = "start", fill: str = INK, **more: str
    ) -> None:
        """`y` is the middle of the line."""
        if not text:
            return
        self.add("text", x=x, y=y + 0.35 * FONT_SIZE, text_anchor=anchor, fill=fill, **more).text = shortened(
            text
        )

    def line(self, x1: float, y1: float, x2: float, y2: float, color: str = GRID, width: float = 1) -> None:
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=color, stroke_width=width, stroke_linecap="round")

    def dot(self, x: float, y: float, color: str, radius: float = 5, hollow: bool = False) -> None:
        fill, stroke = ("white", color) if hollow else (color, "white")
        self.add("circle", cx=x, cy=y, r=radius, fill=fill, stroke=stroke, stroke_width=1.5)

    def x_axis(self, x: Scale, top: float, bottom: float, title: str) -> None:
        for value, label in x.ticks.items():
            self.line(x(value), top, x(value), bottom)
            self.text(min(x(value), self._width - text_width(label) / 2), bottom + 13, label, "middle", SOFT)
        self.line(x.start, bottom, x.end, bottom, OTHER)
        self.text((x.start + x.end) / 2, bottom + 33, title, "middle", SOFT)

    def y_axis(self, y: Scale, left: float, right: float, title: str) -> None:
        for value, label in y.ticks.items():
            self.line(left, y(value), right, y(value))
            self.text(left - 8, y(value), label, "end", SOFT)
        self.text(left - 8, y.end - 12, title, "end", SOFT)

    def chart(self, key: str) -> Chart:
        return Chart(key, tostring(self._root, "unicode"))
