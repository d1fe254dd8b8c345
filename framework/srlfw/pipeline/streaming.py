"""Labeling and converting files as streams, in memory that does not grow with them."""

from __future__ import annotations

import gc
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from srlfw.data.formats import Format, Record
from srlfw.data.losses import Losses
from srlfw.data.reading import Source
from srlfw.data.sentence import Layer, Sentence
from srlfw.parallel import GC_THRESHOLD, map_in_order
from srlfw.pipeline.batching import batches_by
from srlfw.pipeline.model import Model
from srlfw.plugins.registry import Registry
from srlfw.reporting import Reporter

BLOCK_CHARACTERS = 300_000
BLOCK_WORDS = 1000


@dataclass(frozen=True)
class Block:
    """Some sentences as written."""

    texts: list[tuple[object, str]]  # each with its document
    losses: Losses


def write_block(sentences: Iterable[Sentence], target: Format) -> Block:
    block = Block([], Losses())
    for sentence in sentences:
        text = target.text(sentence)
        block.texts.append((sentence.document, text))
        if not target.lossless:
            block.losses.compare(sentence, target.read_back(sentence, text))
    return block


def convert(sentences: Iterable[Sentence], target: Format, reporter: Reporter | None = None) -> Iterator[str]:
    """The text of the sentences in another format. The reporter hears what that format left out."""
    batches = batches_by(
        sentences, lambda sentence: 1 + len(sentence.words or sentence.text or ()), BLOCK_WORDS
    )
    return _texts((write_block(batch, target) for batch in batches), target, "Converting", reporter)


@dataclass(frozen=True)
class _Labeler:
    """From records to written text: all the work of `label`, so that processes can share it out."""

    model: Model
    source: str
    reader: Format
    writer: Format
    keep: Collection[Layer]
    replace: Collection[Layer]

    def __call__(self, records: list[Record]) -> Block:
        sentences = (self.reader.sentence(record, self.source) for record in records)
        return write_block(self.model.label(sentences, keep=self.keep, replace=self.replace), self.writer)


def label_source(
    model: Model,
    source: Source,
    target: Format,
    *,
    keep: Collection[Layer] = (),
    replace: Collection[Layer] = (),
    jobs: int = 1,
    reporter: Reporter | None = None,
) -> Iterator[str]:
    """The text of an open file's sentences, labeled."""
    work = batches_by(source.records, lambda record: len(record.text), BLOCK_CHARACTERS)
    options = source.name, source.format, target, keep, replace
    blocks = map(_Labeler(model, *options), work) if jobs == 1 else _in_processes(model, options, work, jobs)
    return _texts(blocks, target, "Labeling", reporter)


def _in_processes(
    model: Model, options: tuple[Any, ...], work: Iterable[list[Record]], jobs: int
) -> Iterator[Block]:
    from loky import ProcessPoolExecutor

    source, reader, writer, *layers = options
    files = [plugin.path for plugin in model.registry.files]
    setup = model.content, files, source, reader.table(), writer.table(), *layers
    with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=setup) as pool:
        yield from map_in_order(pool, _work, work, jobs)


_worker: list[_Labeler] = []  # filled only inside a pool's process


def _start_worker(
    content: Any, files: list[Path], source: str, reader: Any, writer: Any, *layers: Any
) -> None:
    gc.set_threshold(GC_THRESHOLD)
    registry = Registry().with_files(files)
    formats = registry.create(Format, reader), registry.create(Format, writer)
    _worker.append(_Labeler(Model(content, registry), source, *formats, *layers))


def _work(records: list[Record]) -> Block:
    return _worker[0](records)


def _texts(blocks: Iterable[Block], target: Format, doing: str, reporter: Reporter | None) -> Iterator[str]:
    reporter = reporter or Reporter()
    losses, current = Losses(), None
    task = reporter.start(f"{doing} sentences", None)
    try:
        for block in blocks:
            losses.add(block.losses)
            reporter.advance(task, len(block.texts))
            parts = []
            for document, text in block.texts:
                if text and document != current:
                    parts.append(target.heading(current := document))
                parts.append(text)
            yield "".join(parts)
    finally:
        reporter.finish(task)
    losses.report(target.name, reporter)
