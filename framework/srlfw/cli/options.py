"""The arguments and options that several commands share."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import srlfw
from srlfw.errors import SrlfwError
from srlfw.files import STANDARD_INPUT


class SplitName(StrEnum):
    train = "train"
    dev = "dev"
    test = "test"


def _unless_standard_output(path: Path | None) -> Path | None:
    """A file that standard output is redirected to must be added to, and never replaced."""
    return None if str(path) in ("-", "/dev/stdout", "/dev/fd/1") else path


def _existing(file: str) -> str:
    if file != STANDARD_INPUT and not os.path.exists(file):  # noqa: PTH110 - a long text is no valid path
        raise SrlfwError(
            f"there is no file {file}; text itself goes to standard input: echo TEXT | srlfw ..."
        )
    return file


InputFile = Annotated[
    str, Argument(callback=_existing, help="A file of text or sentences, or - for standard input.")
]
InputFiles = Annotated[
    list[str] | None,
    Argument(
        callback=lambda files: files and list(map(_existing, files)),
        help="Files or folders of text, tables or sentences.",
        show_default="standard input",
    ),
]
ColumnName = Annotated[
    str | None,
    Option(help="The column of a CSV, TSV or Parquet file that holds the text.", show_default="text"),
]
DictionaryFile = Annotated[Path | None, Option(help="A file of terms to keep whole, one on each line.")]
ModelPath = Annotated[
    Path,
    Argument(help="A ready model, a model file, a run's folder, or a Hugging Face name.", show_default=False),
]
CORPUS_HELP = "A corpus's name, a file, a folder with train, dev and test files, or a corpus TOML."
CORPORA_HELP = f"{CORPUS_HELP} A second one is added to the first."
ScoredSplit = Annotated[SplitName, Option(case_sensitive=False, help="The split to score on.")]
FormatName = Annotated[
    str | None, Option("--format", help="The input's format, with any options: conllu:tags=xpos.")
]
Encoding = Annotated[str | None, Option(help="The input's encoding, if not UTF-8, UTF-16, GB18030 or Big5.")]
Jobs = Annotated[int, Option(min=1, max=1024, help="How many cores to use. Results do not depend on it.")]
AsJson = Annotated[bool, Option("--json", help="Print the scores as JSON.")]
OutFile = Annotated[
    Path | None,
    Option("--out", callback=_unless_standard_output, help="Write to this file, not to standard output."),
]
PluginFiles = Annotated[
    list[Path] | None, Option("--plugin", help="Run this Python file as a plugin. May be repeated.")
]


def registry_with(plugins: list[Path] | None) -> "srlfw.Registry":
    return srlfw.Registry().with_files(plugins or ())
