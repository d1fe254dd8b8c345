"""Labeling and converting files as streams, in memory that does not grow with them."""

from __future__ import annotations

import os
import signal
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack
from importlib.metadata import version
from itertools import chain, islice, tee
from pathlib import Path
from typing import IO, Any

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, refuse_to_overwrite, write_texts
from srlfw.parallel import batches_by, end_with_parent, map_in_order, tune_process
from srlfw.pipeline.model import Model
from srlfw.plugins.registry import Registry
from srlfw.reading.formats import Format, Record
from srlfw.reading.recognition import every_format, named_by_suffix
from srlfw.reading.sources import open_source
from srlfw.reporting import Reporter
from srlfw.sentences.sentence import Sentence
from srlfw.storage import content_key
from srlfw.streaming.blocks import Block, Choices, Labeler
from srlfw.streaming.journal import Journal, journal_of
from srlfw.streaming.losses import Losses

DEFAULT_FORMAT = "jsonl"
BLOCK_CHARACTERS = 300_000
RECORD_CHARACTERS = 100  # what a record costs besides its length
BLOCK_WORDS = 1000
SHOWN_ERRORS = 20


def convert(
    sentences: Iterable[Sentence], to: str | Format, reporter: Reporter | None = None
) -> Iterator[str]:
    """The text of the sentences in another format. The reporter hears what that format left out."""
    target = Registry().create(Format, to) if isinstance(to, str) else to

    def written(batch: list[Sentence]) -> Block:
        block = Block()
        for sentence in batch:
            block.write(sentence, target)
        return block

    reporter = reporter or Reporter()
    batches = batches_by(sentences, lambda s: 1 + len(s.words or s.text or ()), BLOCK_WORDS)
    return _texts(_tracked(map(written, batches), "Converting", reporter), target, reporter)


def output_format(to: str | Format | None, out: PathLike | IO[str], registry: Registry) -> Format:
    """The format that is asked for, or else the one that the file's suffix names, or else JSONL."""
    if to is None and isinstance(out, str | os.PathLike):
        to = next(iter(named_by_suffix(out, every_format(registry))), None)
    return to if isinstance(to, Format) else registry.create(Format, to or DEFAULT_FORMAT)


def label_file(
    model: Model,
    file: PathLike,
    out: PathLike | IO[str],
    *,
    format: str | Format | None = None,
    encoding: str | None = None,
    to: str | Format | None = None,
    keep: Collection[str] = (),
    replace: Collection[str] = (),
    min_confidence: float = 0,
    jobs: int = 1,
    keep_going: bool = False,
    reporter: Reporter | None = None,
) -> None:
    """Label a file, or standard input (`-`), into an open stream or a file.

    A file appears whole or not at all, and a call that was cut short goes on where it stopped. With
    `keep_going`, a bad record becomes an error record, and the error is raised once all is written.
    """
    reporter, errors = reporter or Reporter(), _Errors()
    writer = output_format(to, out, model.registry)
    choices = Choices(sorted(keep), sorted(replace), min_confidence)
    model.label([], **choices._asdict())  # a wrong option is refused even if the input is empty
    with ExitStack() as stack:
        source = stack.enter_context(
            open_source(file, model.registry, format, encoding, raw_text=True, lenient=keep_going)
        )
        labeler = Labeler(model, source.name, source.format, writer, choices, keep_going)
        limit, jobs = (1, 1) if source.typed else (BLOCK_CHARACTERS, jobs)
        work = batches_by(source.records, lambda record: RECORD_CHARACTERS + len(record.text), limit)
        if isinstance(out, str | os.PathLike) and (Path(out).is_file() or not Path(out).exists()):
            refuse_to_overwrite(Path(out), file)
            journal = stack.enter_context(journal_of(Path(out).resolve()))
            _fill(journal, labeler, work, jobs, reporter)
            blocks = journal.blocks()
        else:
            blocks = _tracked(_labeled(labeler, work, jobs), "Labeling", reporter)
        write_texts(_texts(errors.watch(blocks, writer, reporter), writer, reporter), out)
    if errors.count:
        raise SrlfwError(
            f"{errors.count:,} of the records of {source.name} could not be labeled; the rest were"
        )


def _fill(
    journal: Journal, labeler: Labeler, work: Iterator[list[Record]], jobs: int, reporter: Reporter
) -> None:
    """Label the blocks that the journal lacks: all from the first whose input or settings have changed."""
    model, formats = labeler.model, [labeler.reader.table(), labeler.writer.table()]
    code = version("srlfw"), model.registry.versions_in_use()
    settings = content_key(model.content, model.terms, formats, labeler.choices, code)
    keyed: Iterator[tuple[bytes, list[Record]]] = (
        (content_key(settings, repr(records)), records) for records in work
    )
    done = 0
    for key, records in keyed:
        if not journal.skip(key, with_errors=labeler.keep_going):
            keyed = chain([(key, records)], keyed)
            break
        done += len(records)
    if done:
        reporter.note(f"Resuming: an earlier run has labeled the first {done:,} records.")
    keyed, again = tee(keyed)
    blocks = _tracked(_labeled(labeler, (records for _, records in keyed), jobs), "Labeling", reporter)
    for block, (key, _) in zip(blocks, again, strict=True):
        journal.add(key, block)


def _labeled(labeler: Labeler, work: Iterator[list[Record]], jobs: int) -> Iterator[Block]:
    """Other processes take a second to start, so a small input does without them."""
    first = list(islice(work, 2 if jobs > 1 else 0))
    if len(first) < 2:
        yield from map(labeler, chain(first, work))
        return
    from loky import ProcessPoolExecutor

    model = labeler.model
    files = [plugin.path for plugin in model.registry.files]
    rest = vars(labeler) | {"model": None, "reader": labeler.reader.table(), "writer": labeler.writer.table()}
    with ProcessPoolExecutor(
        jobs, initializer=_start_worker, initargs=(model.content, model.terms, files, rest)
    ) as pool:
        yield from map_in_order(pool, _work, chain(first, work), jobs)


_worker: list[Labeler] = []  # filled only inside a pool's process


def _start_worker(content: Any, terms: list[str], files: list[Path], rest: dict[str, Any]) -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker with no traceback of its own
    tune_process()
    end_with_parent()
    registry = Registry().with_files(files)
    formats = {key: registry.create(Format, rest[key]) for key in ("reader", "writer")}
    rest |= formats | {"model": Model(content, registry, terms)}
    _worker.append(Labeler(**rest))


def _work(records: list[Record]) -> Block:
    return _worker[0](records)


class _Errors:
    count = 0

    def watch(self, blocks: Iterable[Block], target: Format, reporter: Reporter) -> Iterator[Block]:
        """Where the output holds no error records, each bad record must be named here."""
        for block in blocks:
            for message in block.errors:
                if self.count < SHOWN_ERRORS or not target.lossless:
                    reporter.note(message)
                self.count += 1
            yield block


def _tracked(blocks: Iterable[Block], doing: str, reporter: Reporter) -> Iterator[Block]:
    task = reporter.start(f"{doing} sentences", None)
    try:
        for block in blocks:
            reporter.advance(task, len(block.texts))
            yield block
    finally:
        reporter.finish(task)


def _texts(blocks: Iterable[Block], target: Format, reporter: Reporter) -> Iterator[str]:
    losses, current = Losses(), None
    for block in blocks:
        losses.add(block.losses)
        parts = []
        for _, document, text in block.texts:
            if text and document != current:
                parts.append(target.heading(current := document))
            parts.append(text)
        yield "".join(parts)
    losses.report(target.name, reporter)
