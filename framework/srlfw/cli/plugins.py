"""`srlfw plugins`."""

import shlex
from collections import Counter
from enum import StrEnum
from itertools import groupby
from typing import Annotated

from typer import Argument, Context, Exit, Option, Typer

import srlfw
from srlfw.cli.options import PluginFiles, registry_with
from srlfw.cli.terminal import console, printable, reporting, say
from srlfw.errors import unknown
from srlfw.views.terminal import table

app = Typer(help="List, create and check plugins.")


Kind = StrEnum("Kind", ["template", "learner", "strategy", "stage", "layer", "format"])


@app.callback(invoke_without_command=True)
def default(context: Context, plugins: PluginFiles = None) -> None:
    if context.invoked_subcommand is None:
        list_plugins(plugins=plugins)


@app.command("list")
def list_plugins(
    markdown: Annotated[bool, Option("--markdown", help="Write the whole reference as Markdown.")] = False,
    plugins: PluginFiles = None,
) -> None:
    """Show every registered name, with its package, options and purpose."""
    registry = registry_with(plugins)
    if markdown:
        from srlfw.plugins.reference import reference
        from srlfw.studies.definition import Study

        print(reference(registry, {"Recipe keys": srlfw.Recipe, "Study keys": Study}), end="")
    else:
        for kind, entries in groupby(registry, lambda entry: entry.kind):
            rows = [(entry.name, entry.package, entry.summary, ", ".join(entry.options)) for entry in entries]
            console().print(table((kind, "package", "what it is", "options"), rows, text_columns=4), "")
    for problem in registry.problems():
        say(problem, "yellow")


@app.command()
def show(
    name: Annotated[str, Argument(help="A registered name, such as svm.")], plugins: PluginFiles = None
) -> None:
    """Show one name's options, with their defaults and meanings."""
    from srlfw.plugins.reference import OPTION_HEADERS, members, option_rows

    registry = registry_with(plugins)
    if not (entries := [entry for entry in registry if entry.name == name]):
        raise unknown("name", name, (entry.name for entry in registry))
    for entry in entries:
        console().print(
            printable(f"The {entry.kind} {name}, of {entry.package}. {entry.summary}"), style="bold"
        )
        for member in members(entry):
            console().print(printable(f"  {member}"))
        if entry.options:
            console().print(table(OPTION_HEADERS, option_rows(entry.options), text_columns=3))


@app.command()
def new(
    name: Annotated[str, Argument(help="The name of the new distribution, and of its folder.")],
    kind: Annotated[Kind, Option(case_sensitive=False, help="What it starts with.")] = Kind.template,
) -> None:
    """Write a working plugin to start from, with its tests and a recipe."""
    from srlfw.kit.scaffolding import commands_to_try, new_plugin

    folder = shlex.quote(f"./{new_plugin(name, kind.value)}")
    say(f"Wrote {folder}. Next:")
    steps = (
        f"pip install -e {folder}",
        f"srlfw plugins check {name}",
        *commands_to_try(name, kind, f"{folder}/"),
    )
    say(f"  {' && '.join(steps)}", "bold")


@app.command()
def check(
    name: Annotated[
        str | None, Argument(help="A package, a registered name or a Python file.", show_default="all")
    ] = None,
    plugins: PluginFiles = None,
) -> None:
    """Check that layers, templates, learners, strategies, stages and formats keep their contracts."""
    registry = registry_with(plugins)
    verdicts: Counter[str] = Counter()
    with reporting(bars=False):
        for entry, own in groupby(srlfw.checks(name, registry=registry), lambda check: check.entry):
            faults = {fault for check in own if (fault := check.fault())}
            verdict = min((verdict for verdict, _ in faults), default="passed")
            verdicts[verdict] += 1
            console().print(
                printable(f"{verdict:8}{entry.kind} {entry.name}"),
                style="red" if verdict == "failed" else None,
            )
            for _, cause in sorted(faults):
                console().print(printable(f"          {cause}"), soft_wrap=True)
    problems = [] if name else registry.problems()
    for problem in problems:
        say(problem, "red")
    say(
        ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()) or "Nothing there has a check."
    )
    raise Exit(1 if verdicts["failed"] or problems else 0)
