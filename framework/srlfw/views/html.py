"""Sentences and scores as HTML, for notebooks and pages. Styles are inline, and all text is escaped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from zlib import crc32

from srlfw.scoring.report import Report
from srlfw.sentences.roles import PREDICATE_ROLE
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.tree import Tree

Cell = tuple[int, int, str, str]  # start, end, text and style

# Translucent colors suit both light and dark pages.
_TABLE = "border-collapse:separate;border-spacing:2px;margin:0 0 1em;width:auto;table-layout:auto"
_CELL = "text-align:center;white-space:nowrap;padding:.15em .5em;border-radius:4px"
_WORD = "font-size:1.25em"
_FAINT = "font-size:.8em;opacity:.7"
_PHRASE = "font-size:.8em;background:#8882"
_PREDICATE = "font-weight:bold;background:#e0404066"


def sentence_html(sentence: Sentence) -> str:
    """Draw `sentence` as an HTML table of its tree, words, tags, chunks and propositions."""
    words = sentence.words or [sentence.text or ""]
    rows = [("", level) for level in (_levels(sentence.tree) if sentence.tree else ())]
    rows.append(("", [(place, place + 1, word, _WORD) for place, word in enumerate(words)]))
    if sentence.pos:
        rows.append(("tags", [(place, place + 1, tag, _FAINT) for place, tag in enumerate(sentence.pos)]))
    if sentence.chunks:
        rows.append(("chunks", [(c.start, c.end, c.label, _PHRASE) for c in sentence.chunks]))
    for prop in sentence.props or ():
        cells = [(prop.predicate, prop.predicate + 1, PREDICATE_ROLE, _PREDICATE)]
        for arg in prop.args or ():
            text = arg.role if arg.confidence is None else f"{arg.role} {arg.confidence:.0%}"
            cells.append((arg.start, arg.end, text, f"background:hsla({_hue(arg.role)},70%,50%,.3)"))
        rows += [(words[prop.predicate], layer) for layer in _without_overlaps(cells)]
    return _table(_row(title, cells, len(words)) for title, cells in rows)


def report_html(report: Report) -> str:
    """Each metric's figures. A share has only a recall."""
    rows = [("", "correct", "excess", "missed", "precision", "recall", "F1")]
    for name, metric in report.metrics.items():
        c = report.tallies[name].total
        precision, f1 = ("", "") if metric.share else (f"{c.precision:.2f}", f"{c.f1:.2f}")
        rows.append(
            (
                metric.title,
                f"{c.correct:,}",
                f"{c.excess:,}",
                f"{c.missed:,}",
                precision,
                f"{c.recall:.2f}",
                f1,
            )
        )
    return grid_html(rows) + "".join(f"<p>{escape(warning)}</p>" for warning in report.warnings)


def grid_html(rows: Iterable[Sequence[str]]) -> str:
    """A plain table, whose first row is its heading."""
    return _table(
        "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row)
        for number, row in enumerate(rows)
        for tag in ["td" if number else "th"]
    )


def _hue(role: str) -> int:
    """Any but the predicate's red."""
    return 30 + crc32(role.encode(errors="replace")) * 47 % 290


def _levels(tree: Tree) -> Iterator[list[Cell]]:
    """The phrases at each depth. A star marks a head."""
    level = [(tree, False)]
    while level:
        yield [(p.start, p.end, "*" * is_head + p.label, _PHRASE) for p, is_head in level]
        level = [
            (child, place in (phrase.heads or ()))
            for phrase, _ in level
            for place, child in enumerate(phrase.children)
            if isinstance(child, Tree)
        ]


def _without_overlaps(cells: list[Cell]) -> list[list[Cell]]:
    layers: list[list[Cell]] = []
    for cell in sorted(cells):
        if free := next((layer for layer in layers if layer[-1][1] <= cell[0]), None):
            free.append(cell)
        else:
            layers.append([cell])
    return layers


def _row(title: str, cells: list[Cell], length: int) -> str:
    parts, reached = (
        [f'<th scope="row" style="text-align:right;white-space:nowrap;{_FAINT}">{escape(title)}</th>'],
        0,
    )
    for start, end, text, style in cells:
        parts.append("<td></td>" * (start - reached))
        parts.append(f'<td colspan="{end - start}" style="{_CELL};{style}">{escape(text)}</td>')
        reached = end
    return "".join(parts) + "<td></td>" * (length - reached)


def _table(rows: Iterable[str]) -> str:
    # The classes keep a notebook from reading dollar signs as formulas.
    body = "".join(f'<tr style="background:none">{row}</tr>' for row in rows)
    frame = '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">'
    return f'{frame}<table style="{_TABLE}">{body}</table></div>'
