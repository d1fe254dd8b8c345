"""Sharing blocks out among processes."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any, Self

from srlfw.errors import SrlfwError
from srlfw.parallel import end_with_parent, map_with_helpers, tune_process
from srlfw.pipeline.model import Model
from srlfw.pipeline.pins import parts_of
from srlfw.reading.formats import Format
from srlfw.storage import content_key
from srlfw.streaming.blocks import Block, Choices, Labeler
from srlfw.streaming.inputs import Work

BLOCK_CHARACTERS = 150_000  # a few tenths of a second, for a model of hand-made features
ANNOTATED_LENGTH = 3  # an annotated record is at least this many times as long as its text

_loader: list[Callable[[], Model]] = []  # filled only inside a pool's process


def block_characters(model: Model) -> int:
    """The size of a block. It depends on the model alone, so that no result depends on jobs or timing."""
    size = BLOCK_CHARACTERS * (ANNOTATED_LENGTH if model.recipe.given else 1)
    return size // max(getattr(type(it), "slowness", 1) for it in parts_of(model.recipe.stages))


class Workers:
    """This process, and `jobs - 1` others that call `load` for their model once there is work to share."""

    def __init__(self, jobs: int, load: Callable[[], Model]) -> None:
        self._helpers = jobs - 1
        self._pool: Executor | None = None
        if self._helpers:
            from loky import ProcessPoolExecutor

            self._pool = ProcessPoolExecutor(self._helpers, initializer=_start, initargs=[load])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown()

    def start_now(self) -> None:
        """Let the others load the model while this process does."""
        if self._pool:
            self._pool.submit(int)

    def label(self, labeler: Labeler, work: Iterator[Work]) -> Iterator[Block]:
        """The blocks in order. All that are under way are finished before a paused pipe is read again."""
        if not (pool := self._pool):
            yield from map(labeler, work)
            return
        # A format goes as its table, since the worker may need a local plugin to make it.
        settings = _key_of(labeler.model), labeler.writer.table(), labeler.choices, labeler.keep_going

        def hand_over(own: Work) -> Future[Block]:
            return pool.submit(_label, *settings, own._asdict() | {"reader": own.reader.table()})

        def until_a_pause(first: Work) -> Iterator[Work]:
            for own in chain([first], work):
                yield own
                if own.is_awaited:
                    return

        for first in work:
            yield from map_with_helpers(labeler, hand_over, until_a_pause(first), self._helpers)


def _key_of(model: Model) -> bytes:
    return content_key(model.content, model.terms)


def _start(load: Callable[[], Model]) -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker with no traceback of its own
    tune_process()
    end_with_parent()
    _loader.append(load)
    with suppress(SrlfwError, OSError):  # the first block raises it again, where the parent hears it
        _loaded()


@cache
def _loaded() -> tuple[Model, bytes]:
    return (model := _loader[0]()), _key_of(model)


def _label(
    key: bytes, writer: dict[str, Any], choices: Choices, keep_going: bool, work: dict[str, Any]
) -> Block:
    model, own_key = _loaded()
    if own_key != key:
        raise SrlfwError("the model's file was replaced while it was being loaded; run the command again")
    labeler = Labeler(model, model.registry.create(Format, writer), choices, keep_going)
    work["reader"] = model.registry.create(Format, work["reader"])
    return labeler(Work(**work))
