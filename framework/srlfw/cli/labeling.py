"""`srlfw label` and `convert`."""

import sys
from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Option

import srlfw
from srlfw.cli.options import Encoding, FormatName, Jobs, ModelPath, OutFile, PluginFiles, SplitName
from srlfw.cli.terminal import console, emit, reporting
from srlfw.cli.views import sentence_view
from srlfw.errors import SrlfwError

DEFAULT_FORMAT = "jsonl"


def label(
    model: ModelPath,
    file: Annotated[str, Argument(help="The sentences to label, or - for standard input.")] = "-",
    format: FormatName = None,
    to: Annotated[
        str | None,
        Option(help="The output's format.", show_default="jsonl, or a readable view on a terminal"),
    ] = None,
    jobs: Jobs = 1,
    out: OutFile = None,
    keep: Annotated[list[str] | None, Option(help="Use this layer of the input, such as chunks.")] = None,
    replace: Annotated[list[str] | None, Option(help="Predict this layer anew, such as pos.")] = None,
    encoding: Encoding = None,
    plugins: PluginFiles = None,
) -> None:
    """Label sentences with a saved model. Their words, tags and predicates are kept."""
    _refuse_to_overwrite(out, file, model)
    loaded = srlfw.load(model, plugins=plugins or ())
    kept, replaced = (cast("list[srlfw.Layer]", layers or []) for layers in (keep, replace))
    on_terminal = out is None and sys.stdout.isatty()
    target = loaded.registry.create(srlfw.Format, to or DEFAULT_FORMAT)
    with (
        srlfw.open_source(file, loaded.registry, format, encoding) as source,
        reporting(not on_terminal) as reporter,
    ):
        if on_terminal and to is None:
            for sentence in loaded.label(source, keep=kept, replace=replaced, jobs=jobs):
                console().print(sentence_view(sentence))
        else:
            emit(
                srlfw.label_source(
                    loaded, source, target, keep=kept, replace=replaced, jobs=jobs, reporter=reporter
                ),
                out,
            )


def convert(
    source: Annotated[str, Argument(help="A file, - for standard input, or a corpus.", metavar="FILE|NAME")],
    to: Annotated[str, Option(help="The output's format.")],
    split: Annotated[
        SplitName | None, Option(case_sensitive=False, help="One split of a corpus.", show_default="all")
    ] = None,
    format: FormatName = None,
    encoding: Encoding = None,
    out: OutFile = None,
    language: Annotated[str | None, Option(help="Derive chunks from trees by this language's rules.")] = None,
    widen: Annotated[bool, Option("--widen", help="Widen roles on head words to spans.")] = False,
) -> None:
    """Write a file or a corpus in another format."""
    _refuse_to_overwrite(out, source)
    registry = srlfw.Registry()
    target = registry.create(srlfw.Format, to)
    with reporting(out is not None or not sys.stdout.isatty()) as reporter:
        sentences = srlfw.sentences_of(
            source, split.value if split else None, format, encoding,
            language=language, registry=registry, reporter=reporter,
        )  # fmt: skip
        emit(srlfw.convert(map(srlfw.widen, sentences) if widen else sentences, target, reporter), out)


def _refuse_to_overwrite(out: Path | None, *inputs: str | Path) -> None:
    if out and out.is_file() and any(Path(path).exists() and out.samefile(path) for path in inputs):
        raise SrlfwError(f"{out} is also an input, which writing it would destroy; choose another --out")
