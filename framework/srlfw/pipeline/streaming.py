"""Labeling and converting files as streams, in memory that does not grow with them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from srlfw.data.formats import Format, Record
from srlfw.data.reading import Source
from srlfw.data.sentence import LAYERS, Layer, Sentence
from srlfw.parallel import map_in_order
from srlfw.pipeline.batching import batches_by
from srlfw.pipeline.model import Model
from srlfw.plugins.registry import Registry
from srlfw.reporting import Reporter

BLOCK_CHARACTERS = 300_000


@dataclass(frozen=True)
class Block:
    """Some sentences as written."""

    text: str
    sentences: int
    left_out: Counter[str]  # in how many of them the format lost each thing


def write_block(sentences: Iterable[Sentence], target: Format) -> Block:
    texts: list[str] = []
    left_out: Counter[str] = Counter()
    lossless = target.holds.issuperset(LAYERS)
    for sentence in sentences:
        texts.append(target.text(sentence))
        if not lossless:
            left_out.update(target.left_out(sentence, filter(sentence.has, LAYERS)))
    return Block("".join(texts), len(texts), left_out)


def convert(sentences: Iterable[Sentence], target: Format, reporter: Reporter | None = None) -> Iterator[str]:
    """The text of the sentences in another format. The reporter hears what that format left out."""
    batches = batches_by(sentences, lambda _: 1, 1000)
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
    registry = Registry().with_files(files)
    formats = registry.create(Format, reader), registry.create(Format, writer)
    _worker.append(_Labeler(Model(content, registry), source, *formats, *layers))


def _work(records: list[Record]) -> Block:
    return _worker[0](records)


def _texts(blocks: Iterable[Block], target: Format, doing: str, reporter: Reporter | None) -> Iterator[str]:
    reporter = reporter or Reporter()
    left_out: Counter[str] = Counter()
    task = reporter.start(f"{doing} sentences", None)
    try:
        for block in blocks:
            left_out += block.left_out
            reporter.advance(task, block.sentences)
            yield block.text
    finally:
        reporter.finish(task)
    if left_out:
        lost = ", ".join(f"{name} ({count:,} sentences)" for name, count in sorted(left_out.items()))
        reporter.note(f"Left out, since {target.name} cannot hold it: {lost}")
