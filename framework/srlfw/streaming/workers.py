"""Sharing blocks out among processes."""

from __future__ import annotations

import signal
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from srlfw.parallel import end_with_parent, map_with_helpers, tune_process
from srlfw.pipeline.model import Model
from srlfw.plugins.component import Options
from srlfw.reading.formats import Format
from srlfw.streaming.blocks import Block, Choices, Labeler
from srlfw.streaming.inputs import Work

BLOCK_CHARACTERS = 150_000  # a few tenths of a second, for a model of hand-made features

_worker: list[Any] = []  # filled only inside a pool's process


def block_characters(model: Model) -> int:
    """The size of a block. It depends on the model alone, so that no result depends on jobs or timing."""

    def slowness(option: Any) -> int:
        inner = dict(option).values() if isinstance(option, Options | Mapping) else ()
        return max([getattr(type(option), "slowness", 1), *map(slowness, inner)])

    return BLOCK_CHARACTERS // slowness(model.recipe.stages)


def labeled_blocks(labeler: Labeler, work: Iterator[Work], jobs: int) -> Iterator[Block]:
    """This process is one of the jobs. The others start only once there are two blocks to label."""
    if jobs == 1:
        yield from map(labeler, work)
        return
    from loky import ProcessPoolExecutor

    def hand_over(own: Work) -> Any:
        return pool.submit(_label, own.reader.table(), own._replace(reader=None))  # type: ignore[arg-type]

    def until_a_pause(first: Work) -> Iterator[Work]:
        for own in chain([first], work):
            yield own
            if own.is_awaited:
                return

    # A format goes as its table, since the worker may need a local plugin to make it.
    start = labeler.model, labeler.writer.table(), labeler.choices, labeler.keep_going
    with ProcessPoolExecutor(jobs - 1, initializer=_start, initargs=start) as pool:
        for first in work:
            yield from map_with_helpers(labeler, hand_over, until_a_pause(first), jobs - 1)


def _start(model: Model, writer: dict[str, Any], choices: Choices, keep_going: bool) -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker with no traceback of its own
    tune_process()
    end_with_parent()
    _worker.extend([model, writer, choices, keep_going])


def _label(reader: dict[str, Any], work: Work) -> Block:
    model, writer, choices, keep_going = _worker
    labeler = Labeler(model, model.registry.create(Format, writer), choices, keep_going)
    return labeler(work._replace(reader=model.registry.create(Format, reader)))
