"""`srlfw models` and `srlfw senses`."""

from collections.abc import Iterable
from typing import Annotated

from rich.table import Table
from rich.text import Text
from typer import Argument

import srlfw
from srlfw.cli.options import ModelPath, PluginFiles, registry_with
from srlfw.cli.terminal import console, printable


def models(
    model: Annotated[
        str | None, Argument(help="A model to describe: its name, its file or its run.", show_default=False)
    ] = None,
    plugins: PluginFiles = None,
) -> None:
    """List the ready models with their licenses, data, scores and limits, or describe any one model."""
    registry = registry_with(plugins)
    for name in [model] if model else registry.names("model"):
        _show(name, srlfw.describe(name, registry=registry).items())


def senses(
    model: ModelPath,
    verb: Annotated[str, Argument(help="A verb, in any of its forms.")],
    plugins: PluginFiles = None,
) -> None:
    """Show the senses that a model knows of a verb, and what each of their roles means."""
    if not (found := srlfw.senses(model, verb, registry=registry_with(plugins))):
        raise srlfw.SrlfwError(f"{model} has no description of the senses of {verb!r}")
    for sense, entry in found.items():
        _show(f"{sense}  {entry.get('meaning', '')}", (row for row in entry.items() if row[0] != "meaning"))


def _show(title: str, rows: Iterable[tuple[str, str]]) -> None:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    for key, text in rows:
        grid.add_row(Text(f"  {printable(key)}"), Text(printable(text)))
    console().print(Text(printable(title.strip()), "bold"), grid, "")
