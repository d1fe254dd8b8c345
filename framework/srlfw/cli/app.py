"""The `srlfw` command, and how it ends when something is wrong."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

from typer import Exit, Option, Typer

from srlfw.cli import data, explain, labeling, models, plugins, study, training
from srlfw.cli.terminal import say
from srlfw.errors import SrlfwError
from srlfw.parallel import tune_process

USER_ERROR = 2

app = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    training.run,
    labeling.label,
    explain.explain,
    training.evaluate,
    training.score,
    labeling.convert,
    study.study,
    models.models,
    models.senses,
):
    app.command()(command)
app.add_typer(data.app, name="data")
app.add_typer(plugins.app, name="plugins")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"srlfw {version('srlfw')}")
        raise Exit


@app.callback()
def _options(
    _: Annotated[bool, Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Semantic role labeling, Chinese first. Start with: echo 他买了书。 | srlfw label zh_small"""


def main(arguments: list[str] | None = None) -> None:
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        app(arguments, prog_name="srlfw")
    except SrlfwError as error:
        _fail(error)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)


def _fail(message: object) -> None:
    say(f"srlfw: {message}", "red")
    sys.exit(USER_ERROR)
