"""`srlfw study`, and the comparison that `srlfw score` prints for two files."""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.cells import cell_len
from typer import Argument, Exit, Option

import srlfw
from srlfw.cli.options import (
    CORPORA_HELP,
    Encoding,
    FormatName,
    Jobs,
    PluginFiles,
    registry_with,
)
from srlfw.cli.terminal import console, printable, reporting, say
from srlfw.pipeline.recipe_files import parse_settings, shipped_names
from srlfw.views import terminal as views

if TYPE_CHECKING:
    from srlfw.views.table import Table

SOME_TASKS_FAILED = 1
DETAIL_ROWS = 12
UNBROKEN_CHARACTERS = 24


def study(
    study: Annotated[str, Argument(help=f"A study file, or a shipped study: {shipped_names('studies')}.")],
    corpus: Annotated[list[str] | None, Option(help=CORPORA_HELP, show_default="the study's")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one key of the study.")
    ] = None,
    jobs: Jobs = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the tasks on this Dask cluster.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(help="The study's folder, where it resumes.", show_default="runs/study-NAME[-CORPUS]"),
    ] = None,
    sentences: Annotated[
        bool, Option(help="Quote the corpus, and keep models and predictions. Not for licensed text.")
    ] = True,
    all_tables: Annotated[
        bool, Option("--all-tables", help="Print every table, and not only the main ones.")
    ] = False,
    format: FormatName = None,
    encoding: Encoding = None,
    plugins: PluginFiles = None,
) -> None:
    """Compare recipes, with intervals and significance tests, and write a report."""
    with reporting() as reporter:
        run = srlfw.study(
            study, corpus, settings=parse_settings(settings or ()), jobs=jobs, scheduler=scheduler,
            out=out, sentences=sentences, format=format, encoding=encoding,
            registry=registry_with(plugins), reporter=reporter,
        )  # fmt: skip
    for table in run.tables.values():
        if table.headline or all_tables:
            _show(table, len(table.rows) if table.headline else DETAIL_ROWS)
    say(f"Ran {run.tasks_run:,} tasks and reused {run.tasks_reused:,}. The report:")
    say(f"  {run.folder / 'report.html'}", "bold")
    if run.failures:
        say(f"{len(run.failures):,} tasks failed; {run.folder / 'study.json'} has the details.", "red")
        raise Exit(SOME_TASKS_FAILED)


def _show(table: Table, limit: int) -> None:
    rows = list(islice(table.shown_rows(), limit))
    drawn = views.table(table.headers, rows)
    for shown, numeric, cells in zip(
        drawn.columns, table.numeric, zip(table.headers, *rows, strict=True), strict=True
    ):
        # In a narrow terminal, a line runs over before a number or a name is torn.
        widest = max(map(cell_len, " ".join(cells).split()), default=0)
        shown.min_width = min(widest, UNBROKEN_CHARACTERS)
        shown.justify = "right" if numeric else "left"
    more = f" {len(table.rows) - limit:,} more rows are in the file." if len(table.rows) > limit else ""
    console().print(printable(f"{table.title}  (tables/{table.key}.csv)"), style="bold")
    console().print(drawn, crop=False)
    console().print(printable(f"{table.note}{more}".strip()), style="dim", end="\n\n")


def show_comparison(comparison: srlfw.Comparison) -> None:
    scores = [
        (
            name,
            file,
            report.counts.precision,
            report.counts.recall,
            f1.value,
            f"{f1.low:.2f} to {f1.high:.2f}",
        )
        for name, file, report, f1 in zip(
            "AB", comparison.files, comparison.reports, comparison.f1, strict=True
        )
    ]
    differences = [
        (figure.replace("f1", "F1"), f"{d.value:+z.2f}", f"{d.low:+z.2f} to {d.high:+z.2f}", f"{d.p:.4f}")
        for figure, d in comparison.differences.items()
    ]
    first = comparison.reports[0]
    console().print(
        views.table(("", first.layer, "precision", "recall", "F1", "95% interval"), scores, 2), ""
    )
    console().print(views.table(("A less B", "difference", "95% interval", "p"), differences), "")
    console().print(
        f"Bootstrap intervals and a two-sided paired randomization test, each by {comparison.resamples:,} "
        f"resamples of {first.sentences:,} sentences.",
        style="dim",
    )
