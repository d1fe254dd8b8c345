"""Labeling and converting files as streams, in memory that does not grow with them."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from importlib.metadata import version
from itertools import chain, tee
from pathlib import Path
from typing import IO, Any

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, display_name, refuse_to_overwrite
from srlfw.parallel import batches_by
from srlfw.pipeline.model import Model, opened
from srlfw.plugins.registry import Registry
from srlfw.reading.formats import Format
from srlfw.reading.sources import Source, open_source
from srlfw.reading.tables import TableFormat
from srlfw.reporting import Reporter
from srlfw.sentences.sentence import Sentence
from srlfw.storage import content_key
from srlfw.streaming.blocks import Block, Choices, Labeler, own_keys
from srlfw.streaming.inputs import Work, files_in, in_scripts, work_of
from srlfw.streaming.journal import Journal, journal_of
from srlfw.streaming.output import Table, output_format, texts_of, write
from srlfw.streaming.workers import Workers, block_characters
from srlfw.text.language import Language

BLOCK_WORDS = 1000
SHOWN_ERRORS = 20


def convert(
    sentences: Iterable[Sentence], to: str | Format, reporter: Reporter | None = None
) -> Iterator[Any]:
    """The sentences in another format, as parts of a file: strings, or bytes for Parquet.

    Args:
        sentences: What to write.
        to: The format, or its name.
        reporter: Hears progress, and what the format left out.
    """
    target = Registry().create(Format, to) if isinstance(to, str) else to
    is_table = isinstance(target, TableFormat)

    def written(batch: list[Sentence]) -> Block:
        block = Block()
        for sentence in batch:
            block.add_rows([sentence], own_keys(sentence)) if is_table else block.write(sentence, target)
        return block

    reporter = reporter or Reporter()
    batches = batches_by(sentences, lambda s: 1 + len(s.words or s.text or ()), BLOCK_WORDS)
    blocks = _tracked(map(written, batches), "Converting", reporter)
    if isinstance(target, TableFormat):
        return Table(target, Language.model_construct()).after_all(blocks)
    return texts_of(blocks, target, reporter)


def label_file(
    model: PathLike | Model,
    file: PathLike | Sequence[PathLike],
    out: PathLike | IO[str],
    *,
    format: str | Format | None = None,
    encoding: str | None = None,
    column: str | None = None,
    to: str | Format | None = None,
    keep: Collection[str] = (),
    replace: Collection[str] = (),
    min_confidence: float = 0,
    markers: bool = True,
    any_script: bool = False,
    jobs: int | Workers = 1,
    keep_going: bool = False,
    reporter: Reporter | None = None,
) -> None:
    """Label files into an open stream, or into a file, which appears whole or not at all.

    A call that was cut short goes on where it stopped.

    Args:
        model: A model, or its path or name.
        file: A file, a folder or standard input (`-`), or a list of them.
        out: A path, or a text stream.
        format: The input's format. By default, each file's is recognized.
        encoding: Its encoding, likewise.
        column: The column of a table that holds the text; by default, `text`.
        to: The output's format; by default, the one that the suffix of `out` names, or JSONL.
        keep: Layers of the input to use, as for `Model.label`.
        replace: Layers to predict anew.
        min_confidence: Less confident arguments are left out.
        markers: Whether a table's cells keep markers such as 被, 把 and "by".
        any_script: Whether to label input that is mostly in none of the model's scripts.
        jobs: How many processes to use, or some that have been started.
        keep_going: Whether a bad record becomes an error record. The error is raised once all is written.
        reporter: Hears notes and progress.
    """
    model = opened(model, reporter=reporter)
    reporter, paths = reporter or Reporter(), [file] if isinstance(file, str | os.PathLike) else list(file)
    files, writer = files_in(paths, out), output_format(to, out, model.registry)
    refuse_to_overwrite(
        out, *files, model.file.path if model.file else None, *(it.path for it in model.registry.files)
    )
    model.label([], keep=keep, replace=replace)  # a wrong option is refused even if the input is empty
    table = Table(writer, model.context.language, {*model.roles}) if isinstance(writer, TableFormat) else None
    if not markers and not table:
        raise SrlfwError("markers can be left off only in a table; add --to csv, tsv or parquet")
    choices = Choices(
        sorted(keep), sorted(replace), min_confidence, markers, files != paths or len(files) > 1
    )
    labeler, errors = Labeler(model, writer, choices, keep_going), _Errors(writer, reporter)
    is_kept = isinstance(out, str | os.PathLike) and (Path(out).is_file() or not Path(out).exists())
    readers: list[Format] = []

    def sources() -> Iterator[Source]:
        for path in files:
            with open_source(
                path, model.registry, format, encoding,
                column=column, raw_text=True, lenient=keep_going, is_awaited=not is_kept,
            ) as source:  # fmt: skip
                readers.append(source.format)
                yield source

    with ExitStack() as stack:
        inputs = stack.enter_context(closing(sources()))  # type: ignore[type-var]
        work = work_of(chain([next(inputs)], inputs), block_characters(model))
        work = work if any_script else in_scripts(work, model.scripts)
        workers = jobs if isinstance(jobs, Workers) else stack.enter_context(Workers(jobs, lambda: model))
        label = partial(workers.label, labeler)
        if is_kept:
            journal = stack.enter_context(journal_of(Path(out).resolve()))  # type: ignore[arg-type]
            made = _resumed(journal, _settings(labeler), work, label, keep_going, reporter)
        else:
            made = _tracked(label(work), "Labeling", reporter)
        blocks = errors.watch(stack.enter_context(closing(made)))
        if not table:
            parts = texts_of(blocks, writer, reporter)
        elif len(files) == 1 and model.roles and _starts_at_once(readers[0], table.target):
            parts = table.after_the_first(blocks)
        else:
            parts = table.after_all(blocks, journal if is_kept else None, lambda: _types(files, readers))
        write(parts, writer, out)
    if errors.count:
        names = ", ".join(map(display_name, paths[:3])) + ", ..." * (len(paths) > 3)
        raise SrlfwError(f"{errors.count:,} of the records of {names} could not be labeled; the rest were")


def _starts_at_once(reader: Format, target: TableFormat) -> bool:
    """Whether the first record shows all the input's columns, and their types do not matter."""
    return (reader.holds_raw_text or isinstance(reader, TableFormat)) and not target.is_binary


def _types(files: Sequence[PathLike], readers: Sequence[Format]) -> dict[str, Any]:
    """The types of the columns on which all the files agree."""
    first, *rest = (
        reader.column_types(path) if isinstance(reader, TableFormat) else {}
        for path, reader in zip(files, readers, strict=True)
    )
    return {name: own for name, own in first.items() if all(it.get(name) == own for it in rest)}


def _settings(labeler: Labeler) -> bytes:
    """A hash of all, besides the input, that a block depends on."""
    model = labeler.model
    code = version("srlfw"), sorted({(entry.package, entry.version) for entry in model.registry})
    return content_key(model.content, model.terms, labeler.writer.table(), labeler.choices, code)


def _resumed(
    journal: Journal,
    settings: bytes,
    work: Iterator[Work],
    label: Callable[[Iterator[Work]], Iterator[Block]],
    with_errors: bool,
    reporter: Reporter,
) -> Generator[Block]:
    """The journal's blocks, up to the first whose input or settings have changed, and then new ones."""
    keyed: Iterator[tuple[bytes, Work]] = (
        (content_key(settings, own.source, own.reader.table(), repr(own.records)), own) for own in work
    )
    done = 0
    for key, own in keyed:
        if not (block := journal.skip(key, with_errors)):
            keyed = chain([(key, own)], keyed)
            break
        yield block
        done += len(own.records)
    if done:
        reporter.note(f"Resuming: an earlier run has labeled the first {done:,} records.")
    keyed, again = tee(keyed)
    blocks = _tracked(label(own for _, own in keyed), "Labeling", reporter)
    for block, (key, _) in zip(blocks, again, strict=True):
        journal.add(key, block)
        yield block


class _Errors:
    """Counts bad records. Where the output holds no error records, each must be named here."""

    def __init__(self, target: Format, reporter: Reporter) -> None:
        self.count, self._target, self._reporter = 0, target, reporter

    def watch(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            for message in block.errors:
                if self.count < SHOWN_ERRORS or not self._target.lossless:
                    self._reporter.note(message)
                self.count += 1
            yield block


def _tracked(blocks: Iterable[Block], doing: str, reporter: Reporter) -> Generator[Block]:
    task = reporter.start(f"{doing} sentences", None)
    try:
        for block in blocks:
            reporter.advance(task, block.sentences)
            yield block
    finally:
        reporter.finish(task)
