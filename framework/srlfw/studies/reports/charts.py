"""The kinds of chart. Each takes plain numbers, and knows nothing of studies."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from srlfw.statistics.resampling import Estimate
from srlfw.studies.reports.svg import COLORS, FONT_SIZE, INK, OTHER, SOFT, Canvas, Scale, text_width
from srlfw.studies.reports.table import Chart

WIDE, HALF = 960, 470
ROW = 28
_AXIS = 46  # the room for an axis's ticks and title
_PLOT_HEIGHT = 250
_BOLD = 1.1  # how much wider bold text is
_PART_COLORS = ("#27374d", "#5b7ba3", "#a8503c", "#c98a3d")  # none is a system's

Box: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom


class Point(NamedTuple):
    name: str
    color: str
    estimate: Estimate
    hollow: bool = False
    seeds: Sequence[float] = ()


def intervals(key: str, points: Sequence[Point], axis: str, style: str, zero: bool = False) -> Chart:
    """A row for each point, with its interval and a tick for each seed."""
    left, bottom = max(text_width(point.name) for point in points) + 18, ROW * len(points) + 8
    values = [v for p in points for v in (p.estimate.low, p.estimate.high, p.estimate.value, *p.seeds)]
    x = Scale.linear([*values, 0] if zero else values).over(left, WIDE - 60)
    canvas = Canvas(axis, WIDE, bottom + _AXIS)
    canvas.x_axis(x, 0, bottom, axis)
    if zero:
        canvas.line(x(0), 0, x(0), bottom, INK)
    for row, (name, color, estimate, hollow, seeds) in enumerate(points):
        y = ROW * (row + 0.5) + 2
        canvas.text(left - 12, y, name, "end")
        canvas.line(x(estimate.low), y, x(estimate.high), y, color, 2.5)
        for seed in seeds:
            canvas.line(x(seed), y - 8, x(seed), y + 8, color)
        canvas.dot(x(estimate.value), y, color, 5.5, hollow)
        canvas.text(WIDE - 4, y, format(estimate.value, style).replace("-", "−"), "end", font_weight="600")
    return canvas.chart(key)


def scatter(key: str, points: Sequence[Point], across: Sequence[float], axis: str) -> Chart:
    """Scores with their intervals, against a logarithmic axis."""
    across = [max(value, 1e-3) for value in across]
    scores = [v for point in points for v in (point.estimate.low, point.estimate.high)]
    canvas, x, y = _plot(axis, Scale.log(across), Scale.linear(scores), 0)
    places = [(x(value), y(point.estimate.value)) for point, value in zip(points, across, strict=True)]
    for point, (left, _) in zip(points, places, strict=True):
        ends = {"x1": left, "x2": left, "y1": y(point.estimate.low), "y2": y(point.estimate.high)}
        canvas.add("line", **ends, stroke=point.color, stroke_width=2, stroke_opacity=0.3)
    taken: list[Box] = [(left - 6, top - 6, left + 6, top + 6) for left, top in places]
    for point, (left, top) in zip(points, places, strict=True):
        canvas.dot(left, top, point.color, 6)
        if box := _free_place(left, top, _BOLD * text_width(point.name), taken, x):
            taken.append(box)
            canvas.text(box[0], (box[1] + box[3]) / 2, point.name, fill=point.color, font_weight="600")
    return canvas.chart(key)


def _free_place(x: float, y: float, width: float, taken: list[Box], across: Scale) -> Box | None:
    """The nearest place for a point's label that covers nothing else."""
    half = FONT_SIZE / 2 + 0.5
    boxes = (
        (left, y + shift - half, left + width, y + shift + half)
        for shift in (0, -14, 14, -28, 28)
        for left in (x + 9, x - 9 - width, x - width / 2)
        if across.start <= left <= HALF - width
    )
    return next(
        (
            a
            for a in boxes
            if not any(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for b in taken)
        ),
        None,
    )


def lines(
    key: str,
    series: Mapping[str, Sequence[tuple[float, float]]],
    colors: Mapping[str, str],
    x: Scale,
    axis: str,
) -> Chart:
    """A line of scores for each name."""
    scores = [score for points in series.values() for _, score in points]
    legend = _legend({name: colors[name] for name in series}, WIDE)
    canvas, x, y = _plot(axis, x, Scale.linear(scores), legend[-1][1] + 14, WIDE)
    _draw_legend(canvas, legend, _PLOT_HEIGHT + _AXIS + 20)
    for name, points in reversed(list(series.items())):
        path = " ".join(f"{x(at):.1f},{y(score):.1f}" for at, score in points)
        canvas.add("polyline", points=path, fill="none", stroke=colors[name], stroke_width=2)
        for at, score in points:
            canvas.dot(x(at), y(score), colors[name], 4)
    return canvas.chart(key)


def _plot(axis: str, x: Scale, y: Scale, below: float, width: int = HALF) -> tuple[Canvas, Scale, Scale]:
    top, bottom = 22, 22 + _PLOT_HEIGHT
    canvas = Canvas(f"F1 against {axis}", width, bottom + _AXIS + below)
    x, y = x.over(48, width - 12), y.over(bottom, top)
    canvas.y_axis(y, x.start, x.end, "F1")
    canvas.x_axis(x, top, bottom, axis)
    return canvas, x, y


def stacked_bars(key: str, bars: Mapping[str, Sequence[float]], parts: Sequence[str], axis: str) -> Chart:
    left, bottom = max(map(text_width, bars)) + 18, ROW * len(bars) + 8
    longest = max(1, *map(sum, bars.values()))
    ticks = {value: label for value, label in Scale.linear([0, longest]).ticks.items() if value >= 0}
    x = Scale(0, 1.06 * longest, ticks).over(left, WIDE - 24)
    legend = _legend(dict(zip(parts, _PART_COLORS, strict=True)), WIDE)
    canvas = Canvas(axis, WIDE, bottom + _AXIS + legend[-1][1] + 14)
    canvas.x_axis(x, 0, bottom, axis)
    _draw_legend(canvas, legend, bottom + _AXIS - 2)
    for row, (name, values) in enumerate(bars.items()):
        y, reached = ROW * (row + 0.5) + 2, 0.0
        canvas.text(left - 12, y, name, "end")
        for value, color in zip(values, _PART_COLORS, strict=True):
            width = x(value) - x(0)
            canvas.add("rect", x=x(reached), y=y - 10, width=width, height=20, fill=color, stroke="white")
            if width > text_width(label := f"{value:,.0f}") + 6:
                canvas.text(x(reached) + width / 2, y, label, "middle", "white")
            reached += value
    return canvas.chart(key)


def dots(key: str, rows: Mapping[str, Mapping[str, float]], colors: Mapping[str, str]) -> Chart:
    """A row for each label, with a dot for each name's score."""
    left, bottom = max(map(text_width, rows)) + 18, ROW * len(rows) + 8
    x = Scale.linear(score for scores in rows.values() for score in scores.values()).over(left, WIDE - 12)
    legend = _legend({name: colors[name] for scores in rows.values() for name in scores}, WIDE)
    canvas = Canvas("F1 by label", WIDE, bottom + _AXIS + legend[-1][1] + 14)
    canvas.x_axis(x, 0, bottom, "F1")
    _draw_legend(canvas, legend, bottom + _AXIS - 2)
    for row, (label, scores) in enumerate(rows.items()):
        y = ROW * (row + 0.5) + 2
        canvas.text(left - 12, y, label, "end")
        canvas.line(x(min(scores.values())), y, x(max(scores.values())), y, OTHER, 2)
        for name, score in reversed(list(scores.items())):
            canvas.dot(x(score), y, colors[name], 5.5)
    return canvas.chart(key)


def heat_map(
    key: str,
    cells: Mapping[tuple[str, str], tuple[str, float]],
    rows: Sequence[str],
    columns: Sequence[str],
    axes: tuple[str, str],
) -> Chart:
    """A table whose cells have a text, and a depth of color from 0 to 1."""
    width, height = max(36, *(text_width(text) + 18 for text, _ in cells.values())), 30
    left, slant = max(map(text_width, rows)) + 36, 0.72 * max(map(text_width, columns))
    top, right, bottom = slant + 42, left + width * len(columns), slant + 42 + height * len(rows)
    canvas = Canvas(" against ".join(axes), max(right + slant, left + text_width(axes[1])), bottom + 4)
    canvas.text(left, 8, axes[1], fill=SOFT)
    canvas.text(
        8, middle := (top + bottom) / 2, axes[0], "middle", SOFT, transform=f"rotate(-90 8 {middle:.0f})"
    )
    for column, name in enumerate(columns):
        x = left + width * (column + 0.5)
        canvas.text(x, top - 10, name, transform=f"rotate(-45 {x:.0f} {top - 10:.0f})")
    for row, down in enumerate(rows):
        y = top + height * row
        canvas.text(left - 8, y + height / 2, down, "end")
        for column, across in enumerate(columns):
            if (down, across) in cells:
                (text, depth), x = cells[down, across], left + width * column
                shape = {"x": x, "y": y, "width": width - 2, "height": height - 2, "rx": 3}
                canvas.add("rect", **shape, fill=COLORS[0], fill_opacity=max(depth, 0.06))
                canvas.text(
                    x + width / 2 - 1, y + height / 2 - 1, text, "middle", "white" if depth > 0.6 else INK
                )
    return canvas.chart(key)


def _legend(colors: Mapping[str, str], width: float) -> list[tuple[float, float, str, str]]:
    """Where each name goes, in centered lines that wrap."""
    rows: list[list[str]] = [[]]
    room = {name: text_width(name) + 36 for name in colors}
    for name in colors:
        if rows[-1] and sum(map(room.__getitem__, rows[-1])) + room[name] > width:
            rows.append([])
        rows[-1].append(name)
    places = []
    for number, row in enumerate(rows):
        left = (width - sum(map(room.__getitem__, row))) / 2 + 12
        for name in row:
            places.append((left, 14.0 + 20 * number, name, colors[name]))
            left += room[name]
    return places


def _draw_legend(canvas: Canvas, legend: list[tuple[float, float, str, str]], top: float) -> None:
    for x, y, name, color in legend:
        canvas.dot(x, top + y, color, 6)
        canvas.text(x + 11, top + y, name)
