"""The kinds of chart. Each is a function that draws plain numbers on matplotlib's axes."""

import io
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from srlfw.reporting import printable
from srlfw.statistics.resampling import Estimate

Axes: TypeAlias = Any  # matplotlib is imported only when a chart is rendered

# Okabe and Ito's colors, which color-blind readers can tell apart, with a darker yellow.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a6a00", "#4b4b4b")
PART_COLORS = ("#27374d", "#5b7ba3", "#6f8f72", "#a8503c", "#c98a3d")
INK, SOFT, GRID, OTHER = "#1c2430", "#5d6878", "#e4e8ee", "#9aa4b2"
WIDE, HALF, ROW = 10, 4.88, 0.29  # inches
MAX_LABEL_CHARACTERS = 44
CHINESE_FONTS = {"Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Hiragino Sans GB", "Microsoft YaHei"}
STYLE = {
    "svg.fonttype": "none", "pdf.fonttype": 42, "text.parse_math": False, "font.size": 9, "text.color": INK,
    "axes.spines.top": False, "axes.spines.right": False, "axes.spines.left": False, "axes.edgecolor": OTHER,
    "axes.grid": True, "axes.axisbelow": True, "grid.color": GRID, "axes.labelcolor": SOFT,
    "xtick.color": SOFT, "ytick.color": SOFT, "xtick.bottom": False, "ytick.left": False,
    "legend.frameon": False, "legend.handlelength": 1, "legend.columnspacing": 1.5,
    "lines.markersize": 9, "lines.markeredgecolor": "white",
}  # fmt: skip


@dataclass
class Chart:
    """One of the functions below, with its arguments after the axes."""

    draw: Callable[..., None]
    arguments: tuple[Any, ...]
    key: str = ""
    svg: bytes = b""

    @property
    def inline(self) -> str:
        """The SVG as part of a page, where the ids of several charts' groups would clash."""
        return re.sub(r'<g id="[^"]*"', "<g", self.svg[self.svg.index(b"<svg") :].decode())

    def render(self) -> tuple[bytes, bytes]:
        """The chart as SVG and as PDF. In both, text stays text."""
        from matplotlib import font_manager, style
        from matplotlib.figure import Figure

        fonts = ["sans-serif", *sorted(CHINESE_FONTS.intersection(font_manager.get_font_names()))]
        own = STYLE | {"font.family": fonts, "svg.hashsalt": self.key}
        svg, pdf = io.BytesIO(), io.BytesIO()
        with style.context(["default", own]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has its own fonts
            figure = Figure((WIDE, 3.6), layout="constrained")
            self.draw(figure.subplots(), *self.arguments)
            figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
            figure.set_layout_engine(None)
            figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        return svg.getvalue(), pdf.getvalue()


class Point(NamedTuple):
    name: str
    color: str
    estimate: Estimate
    hollow: bool = False
    seeds: Sequence[float] = ()


class Series(NamedTuple):
    name: str
    color: str
    values: Sequence[Any]  # a number or None for each label


def intervals(ax: Axes, points: Sequence[Point], axis: str, around_zero: bool = False) -> None:
    """A row for each point, with its interval and a tick for each seed."""
    _rows(ax, [point.name for point in points], axis)
    if around_zero:
        ax.axvline(0, color=INK, linewidth=0.8)
    for row, (_, color, found, hollow, seeds) in enumerate(points):
        ax.plot([found.low, found.high], [row, row], color=color, linewidth=2)
        ax.vlines(seeds, row - 0.3, row + 0.3, color, linewidth=0.8)
        ax.plot(found.value, row, "o", mfc="white" if hollow else color, mec=color if hollow else "white")
        text = format(found.value, "+z.2f" if around_zero else ".2f").replace("-", "−")
        ax.text(1.07, row, text, transform=ax.get_yaxis_transform(), ha="right", va="center", weight="bold")


def scatter(ax: Axes, points: Sequence[Point], across: Sequence[float], axis: str) -> None:
    """Scores with their intervals, against a logarithmic axis."""
    ax.figure.set_size_inches(HALF, 3.4)
    xs = np.maximum(across, 1e-3)
    low, high = xs.min() / 1.5, xs.max() * 1.5
    ax.set(xscale="log", xlim=(low, high), xlabel=axis, ylabel="F1")
    ticks = np.outer(10.0 ** np.arange(-3, 9), [1, 2, 5] if high < 500 * low else [1])
    _log_ticks(ax, ticks[(low < ticks) & (ticks < high)])
    for x, (_, color, found, *_) in zip(xs, points, strict=True):
        ax.vlines(x, found.low, found.high, color, alpha=0.3)
        ax.plot(x, found.value, "o", color=color)
    ax.figure.draw_without_rendering()
    taken = [dot.get_window_extent() for dot in ax.lines]
    for x, (name, color, found, *_) in zip(xs, points, strict=True):
        label = ax.annotate(_short(name), (x, found.value), (0, 0), textcoords="offset points", color=color)
        label.set(weight="bold", va="center", in_layout=False)
        for dy, dx in [*product((0, 10, -10, 20, -20), (7, -7)), (0, 7)]:  # the nearest place that is free
            label.set(position=(dx, dy), ha="left" if dx > 0 else "right")
            box = label.get_window_extent()
            if ax.bbox.x0 < box.x0 and box.x1 < ax.bbox.x1 and not box.count_overlaps(taken):
                break
        taken.append(box)


def lines(ax: Axes, labels: Sequence[Any], series: Sequence[Series], axis: str) -> None:
    """A line of scores for each series. Labels that are numbers get a logarithmic axis."""
    ax.set(xlabel=axis, ylabel="F1")
    for place, (_, color, values) in enumerate(series):
        known = [n for n, value in enumerate(values) if value is not None]
        ax.plot(
            [labels[n] for n in known], [values[n] for n in known], "o-", c=color, ms=7, zorder=99 - place
        )
    if not isinstance(labels[0], str):
        ax.set_xscale("log")
        _log_ticks(ax, labels)
    _legend(ax, ax.lines, series)


def dots(ax: Axes, labels: Sequence[str], series: Sequence[Series], axis: str) -> None:
    """A row for each label, with a dot for each series."""
    _rows(ax, labels, axis, 0.3)
    table = np.array([values for _, _, values in series], float)
    ax.hlines(range(len(labels)), np.fmin.reduce(table), np.fmax.reduce(table), OTHER)
    for place, (_, color, _) in enumerate(series):
        ax.plot(table[place], range(len(labels)), "o", color=color, zorder=99 - place)
    _legend(ax, ax.lines, series)


def stacked_bars(ax: Axes, labels: Sequence[str], series: Sequence[Series], axis: str) -> None:
    """A bar for each label, with a part for each series."""
    _rows(ax, labels, axis, 0.3)
    ends = np.cumsum([values for _, _, values in series], axis=0)
    for (_, color, values), end in zip(series, ends, strict=True):
        bars = ax.barh(range(len(labels)), values, 0.72, end - values, color=color, edgecolor="white")
        texts = [f"{value:,.0f}" if value > ends.max() / 25 else "" for value in values]
        ax.bar_label(bars, texts, label_type="center", color="white")
    _legend(ax, ax.containers, series)


def heat_map(ax: Axes, labels: Sequence[Sequence[str]], axes: Sequence[str], cells: dict[Any, Any]) -> None:
    """A grid with `labels` down and across. `cells` has a text and a depth of color by row and column."""
    rows, columns = (list(map(_short, own)) for own in labels)
    width = 0.2 + 0.09 * max(len(text) for text, _ in cells.values())
    margin = 0.6 + 0.08 * max(map(len, rows + columns))
    ax.figure.set_size_inches(max(margin + width * len(columns), HALF), 0.7 * margin + 0.32 * len(rows))
    depths = np.zeros((len(rows), len(columns), 1))
    for (row, column), (text, depth) in cells.items():
        depths[row, column], color = max(depth, 0.06), "white" if depth > 0.6 else INK
        if text:
            ax.text(column, row, text, ha="center", va="center", color=color, in_layout=False)
    shades = 1 - depths * (1 - np.array(list(bytes.fromhex(COLORS[0][1:]))) / 255)
    ax.pcolormesh(np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5, shades, ec="white")
    ax.set_xticks(range(len(columns)), columns, color=INK, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(rows)), rows, color=INK)
    ax.set(ylabel=axes[0], xlabel=axes[1], frame_on=False, ylim=(len(rows) - 0.5, -0.5))
    ax.grid(False)


def _rows(ax: Axes, names: Sequence[str], axis: str, below: float = 0) -> None:
    ax.figure.set_size_inches(WIDE, ROW * len(names) + 0.55 + below)
    ax.set_yticks(range(len(names)), map(_short, names), color=INK)
    ax.set(xlabel=axis, ylim=(len(names) - 0.4, -0.6))
    ax.yaxis.grid(False)


def _log_ticks(ax: Axes, ticks: Any) -> None:
    ax.set_xticks(ticks, [f"{tick:,.8g}" for tick in ticks])
    ax.minorticks_off()


def _legend(ax: Axes, handles: Iterable[Any], series: Sequence[Series]) -> None:
    names = [_short(own.name) for own in series]
    ax.figure.legend(
        list(handles), names, loc="outside lower center", ncols=115 // (max(map(len, names)) + 5)
    )


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def _short(text: str) -> str:
    text, half = one_line(text), MAX_LABEL_CHARACTERS // 2
    return text if len(text) <= MAX_LABEL_CHARACTERS else f"{text[: half - 1]}…{text[-half:]}"
