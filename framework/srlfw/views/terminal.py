"""Scores and sentences, drawn for a person at a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from xxhash import xxh3_64_intdigest

from srlfw.reporting import printable
from srlfw.sentences.layer import Layer, SpanLayer, WordLayer
from srlfw.views.tree import tree_lines

if TYPE_CHECKING:
    from srlfw.scoring.metric import Counts
    from srlfw.scoring.report import Report
    from srlfw.sentences.sentence import Sentence
    from srlfw.text.frames import Glossary

MAX_LABEL_ROWS = 20
_COLORS = ("cyan", "green", "magenta", "yellow", "blue", "bright_cyan", "bright_green", "bright_magenta")


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> Table:
    """Text on the left, and figures after it."""
    drawn = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for place, header in enumerate(headers):
        drawn.add_column(
            Text(printable(header)), justify="left" if place < text_columns else "right", overflow="fold"
        )
    for row in rows:
        drawn.add_row(*(Text(_cell(value)) for value in row))
    return drawn


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else printable(value)


def _figures(counts: Counts) -> tuple[object, ...]:
    return counts.correct, counts.excess, counts.missed, counts.precision, counts.recall, counts.f1


def report_view(report: Report) -> Group:
    headers = "correct", "excess", "missed", "precision", "recall", "F1"
    by_label = sorted(
        report.tallies[report.layer].items(), key=lambda row: (-row[1].correct - row[1].missed, row[0])
    )
    rows = [(label, *_figures(counts)) for label, counts in by_label[:MAX_LABEL_ROWS] if label]
    if rest := [counts for _, counts in by_label[MAX_LABEL_ROWS:]]:
        rows.append((f"({len(rest)} more)", *_figures(sum(rest[1:], rest[0]))))
    totals = [(metric, report.tallies[name].total) for name, metric in report.metrics.items()]
    scores = table(("", *headers), [(m.title, *_figures(counts)) for m, counts in totals if not m.share])
    scores.rows[0].style = "bold"
    shares = {m.title: counts.recall for m, counts in totals if m.share} | report.diagnoses
    parts: list[RenderableType] = [table(("", *headers), rows), ""] if len(rows) > 1 else []
    parts += [scores, ""]
    parts += [Text(f"{value:6.2f}%  {printable(title)}") for title, value in shares.items()]
    if "calibration_error" in report.details:
        parts.append(
            Text(f"{report.details['calibration_error']:7.3f}  Expected calibration error of confidence")
        )
    parts += [
        Text(f"Left out, as gold does not annotate them: {n:,} {what}")
        for what, n in report.left_out.items()
        if n
    ]
    return Group(*parts, *(Text(printable(warning), "yellow") for warning in report.warnings))


def sentence_view(
    sentence: Sentence, glossary: Glossary | None = None, layers: Iterable[type[Layer]] = ()
) -> Group:
    """The words, and a line for each proposition and each of `layers`. The glossary explains the roles."""
    added = (_layer_line(sentence, layer) for layer in layers if layer.fits(sentence))
    return Group(*_sentence_lines(sentence, glossary or {}), *added, "")


def _layer_line(sentence: Sentence, layer: type[Layer]) -> Text:
    name, value = Text(f"  {layer.name}:", "dim"), layer.get(sentence)
    if issubclass(layer, SpanLayer):
        return Text.assemble(name, _bracketed(sentence.words, [(s.start, s.end, s.label) for s in value], {}))
    return Text.assemble(name, "  ", printable(" ".join(value) if issubclass(layer, WordLayer) else value))


def _sentence_lines(sentence: Sentence, glossary: Glossary) -> Iterator[RenderableType]:
    from srlfw.text.frames import role_meanings

    yield Text(printable(" ".join(sentence.words) + str(sentence.extra.get("mark", ""))), "bold")
    for prop in sentence.props or ():
        spans = [(arg.start, arg.end, arg.role) for arg in prop.args or ()]
        own, particles = prop.predicate + 1, sorted(prop.particles or ())
        while particles[:1] == [own]:  # "give up" is one span, and "give it up" is two
            own = particles.pop(0) + 1
        spans += [(prop.predicate, own, "V"), *((word, word + 1, "V") for word in particles)]
        yield _bracketed(sentence.words, spans, role_meanings(sentence, prop, glossary))
    if sentence.props is None and sentence.tree:
        yield from tree_lines(sentence.tree, sentence)
    elif sentence.props == []:
        yield Text("  (no predicate)", "dim")
    elif sentence.props is None and sentence.chunks:
        yield _bracketed(sentence.words, [(c.start, c.end, c.label) for c in sentence.chunks], {})


def _bracketed(
    words: Sequence[str], spans: Iterable[tuple[int, int, str]], meanings: Mapping[str, str]
) -> Text:
    parts, reached = [], 0
    for start, end, label in sorted(spans):
        parts += [Text(printable(word), "dim") for word in words[reached:start]]
        color = "bold red" if label == "V" else _COLORS[xxh3_64_intdigest(label.encode()) % len(_COLORS)]
        inside = printable(" ".join(words[start:end]))
        meaning = f"({printable(meanings[label])}) " if meanings.get(label) else ""
        parts.append(Text.assemble((f"[{printable(label)} ", color), (meaning, "dim"), inside, ("]", color)))
        reached = max(reached, end)
    parts += [Text(printable(word), "dim") for word in words[reached:]]
    return Text("  ") + Text(" ").join(parts)
