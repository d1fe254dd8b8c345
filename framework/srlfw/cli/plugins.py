"""`srlfw plugins`."""

from itertools import groupby

from typer import Context, Typer

import srlfw
from srlfw.cli.terminal import console, say
from srlfw.cli.views import table

app = Typer(help="List, create and check plugins.")


@app.callback(invoke_without_command=True)
def default(context: Context) -> None:
    if context.invoked_subcommand is None:
        list_plugins()


@app.command("list")
def list_plugins() -> None:
    """Show every registered name, with its package, options and purpose."""
    registry = srlfw.Registry()
    for kind, entries in groupby(registry, lambda entry: entry.kind):
        rows = [(entry.name, entry.package, entry.summary, ", ".join(entry.options)) for entry in entries]
        console().print(table((kind, "package", "what it is", "options"), rows, text_columns=4), "")
    for problem in registry.problems():
        say(problem, "yellow")
