"""`srlfw explain`."""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from typer import Option

import srlfw
from srlfw.cli.options import (
    ColumnName,
    DictionaryFile,
    Encoding,
    FormatName,
    InputFile,
    ModelPath,
    PluginFiles,
)
from srlfw.cli.terminal import console, printable, reporting, say
from srlfw.files import STANDARD_INPUT, refuse_to_overwrite, write_texts
from srlfw.views.terminal import sentence_view, table

if TYPE_CHECKING:
    from srlfw.explaining.reasons import Step

MAX_VALUE_LENGTH = 80


def explain(
    model: ModelPath,
    file: InputFile = STANDARD_INPUT,
    html: Annotated[Path | None, Option(help="Write a page with every feature, and the tree.")] = None,
    top: Annotated[int, Option(min=1, help="How many features to show for each unit on a terminal.")] = 3,
    limit: Annotated[int, Option(min=1, help="How many sentences to explain.")] = 20,
    mistakes: Annotated[
        bool, Option("--mistakes", help="Show only where the model differs from the input's gold.")
    ] = False,
    dictionary: DictionaryFile = None,
    column: ColumnName = None,
    format: FormatName = None,
    encoding: Encoding = None,
    plugins: PluginFiles = None,
) -> None:
    """Show each stage's units, the features that decided their labels, the runners-up, and any gold."""
    from srlfw.explaining.explanation import explanation_page
    from srlfw.reading.sources import open_source

    with reporting(bars=False) as reporter:
        loaded = srlfw.load(model, dictionary=dictionary or (), plugins=plugins or (), reporter=reporter)
        refuse_to_overwrite(html, file, dictionary, loaded.file.path if loaded.file else None, *plugins or ())
        with open_source(file, loaded.registry, format, encoding, column=column, raw_text=True) as source:
            every = srlfw.explain(loaded, source, mistakes=mistakes)
            if html:
                write_texts([explanation_page(islice(every, limit))], html)
            else:
                explanation = None
                for explanation in islice(every, limit):
                    console().print(_view(explanation, top))
                if mistakes and explanation is None:
                    say("The model makes no mistake on this input.")
            if next(every, None):
                say(f"Those are the first {limit:,} sentences; --limit sets how many.")


def _view(explanation: srlfw.Explanation, top: int) -> Group:
    parts: list[RenderableType] = [sentence_view(explanation.sentence)]
    if explanation.gold and explanation.mistakes:
        parts += [Text("Gold", "bold"), sentence_view(explanation.gold)]
        parts += [table(explanation.mistakes[0]._fields, explanation.mistakes, 5), ""]
    elif explanation.gold:
        parts.append(Text("Gold is the same.\n", "dim"))
    for name in explanation.unexplained:
        parts += [Text(printable(name), "bold"), Text("This stage has no features to weigh.\n", "dim")]
    for step in explanation.steps:
        parts += [Text(printable(step.title), "bold"), Text(step.method, "dim"), _decisions(step, top), ""]
    return Group(*parts)


def _decisions(step: Step, top: int) -> Table:
    has_gold = step.decisions[0].gold is not None
    rows = [
        (
            decision.unit,
            decision.label,
            *[f"{decision.gold}{' ✗' * decision.is_mistake}"] * has_gold,
            decision.runner_up or "(not allowed)",
            "\n".join(f"{e.effect:+.2f} {e.feature} = {_cut(e.value)}" for e in decision.evidence[:top]),
            decision.lead if decision.runner_up else "",
        )
        for decision in step.decisions
    ]
    headers = "unit", "label", *["gold"] * has_gold, "runner-up", "strongest features", "lead"
    return table(headers, rows, len(headers) - 1)


def _cut(value: str) -> str:
    """A vector would fill the screen."""
    return value if len(value) <= MAX_VALUE_LENGTH else f"{value[:MAX_VALUE_LENGTH]}…"
