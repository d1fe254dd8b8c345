"""`srlfw label` and `convert`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import srlfw
from srlfw.cli.options import (
    ColumnName,
    DictionaryFile,
    Encoding,
    FormatName,
    InputFiles,
    Jobs,
    ModelPath,
    OutFile,
    PluginFiles,
    SplitName,
    registry_with,
)
from srlfw.cli.terminal import reporting, say
from srlfw.files import STANDARD_INPUT, refuse_to_overwrite

LARGE_BYTES = 50_000  # of input, past which workers are sure to be needed


def label(
    model: ModelPath,
    files: InputFiles = None,
    column: ColumnName = None,
    format: FormatName = None,
    to: Annotated[
        str | None,
        Option(
            help="The output's format.",
            show_default="by --out's suffix, or jsonl; on a terminal, a readable view",
        ),
    ] = None,
    jobs: Jobs = 1,
    out: OutFile = None,
    keep: Annotated[list[str] | None, Option(help="Use this layer of the input, such as chunks.")] = None,
    replace: Annotated[list[str] | None, Option(help="Predict this layer anew, such as pos.")] = None,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Leave out less confident arguments.")] = 0,
    markers: Annotated[bool, Option(help='In a table, keep markers such as 被, 把 and "by".')] = True,
    any_script: Annotated[
        bool, Option("--any-script", help="Label input in a script that the model was not trained on.")
    ] = False,
    dictionary: DictionaryFile = None,
    keep_going: Annotated[
        bool, Option("--keep-going", help="Write an error record for a bad line, and fail only at the end.")
    ] = False,
    encoding: Encoding = None,
    plugins: PluginFiles = None,
) -> None:
    """Label text, a table's column or sentences. Their words, tags and predicates are kept.

    A run with --out that was cut short goes on where it stopped.
    """
    from srlfw.streaming.workers import Workers
    from srlfw.text.dictionary import read_terms

    files = files or [STANDARD_INPUT]
    refuse_to_overwrite(out or sys.stdout, dictionary)
    on_terminal = out is None and sys.stdout.isatty()
    readable = on_terminal and to is None
    terms = read_terms(dictionary or ())
    load = partial(srlfw.load, model, dictionary=terms, plugins=plugins or ())
    with Workers(1 if readable else jobs, load) as workers:
        if len(files) > 1 or (files != [STANDARD_INPUT] and _is_large(Path(files[0]))):
            workers.start_now()
        with reporting() as reporter:
            loaded = load(reporter=reporter)
        if is_typed := STANDARD_INPUT in files and sys.stdin.isatty():
            say("Type a sentence and press Enter. Ctrl-D ends.", "dim")
        with reporting(not on_terminal and not is_typed) as reporter:
            srlfw.label_file(
                loaded, files, out or sys.stdout, format=format, encoding=encoding, column=column,
                to=_readable(loaded) if readable else to, keep=keep or (), replace=replace or (),
                min_confidence=min_confidence, markers=markers, jobs=workers, keep_going=keep_going,
                any_script=any_script, reporter=reporter,
            )  # fmt: skip


def _is_large(path: Path) -> bool:
    return path.is_dir() or path.stat().st_size > LARGE_BYTES


def _readable(model: "srlfw.Model") -> "srlfw.Format":
    from srlfw.cli.readable import Readable

    return Readable(glossary=model.glossary, layers=model.registry.layers.added)


def convert(
    source: Annotated[str, Argument(help="A file, - for standard input, or a corpus.", metavar="FILE|NAME")],
    to: Annotated[
        str | None, Option(help="The output's format.", show_default="by --out's suffix, or jsonl")
    ] = None,
    split: Annotated[
        SplitName | None, Option(case_sensitive=False, help="One split of a corpus.", show_default="all")
    ] = None,
    format: FormatName = None,
    encoding: Encoding = None,
    out: OutFile = None,
    language: Annotated[str | None, Option(help="Derive chunks from trees by this language's rules.")] = None,
    widen: Annotated[bool, Option("--widen", help="Widen roles on head words to spans.")] = False,
    plugins: PluginFiles = None,
) -> None:
    """Write a file or a corpus in another format."""
    from srlfw.streaming.output import output_format, write

    registry = registry_with(plugins)
    target = output_format(to, out or sys.stdout, registry)
    with reporting(out is not None or not sys.stdout.isatty()) as reporter:
        sentences = srlfw.sentences_of(
            source, split.value if split else None, format, encoding,
            language=language, out=out or sys.stdout, registry=registry, reporter=reporter,
        )  # fmt: skip
        texts = srlfw.convert(map(srlfw.widen, sentences) if widen else sentences, target, reporter)
        write(texts, target, out or sys.stdout)
