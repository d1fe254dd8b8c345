"""Pools whose results come in order, and do not depend on the number of jobs."""

import atexit
import gc
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, pairwise
from threading import Thread
from typing import TypeVar

__all__ = ["map_threads"]

T = TypeVar("T")
R = TypeVar("R")

GC_THRESHOLD = 200_000
LARGE_BLOCK = 30 << 20
MAX_LEAD = 16  # results that wait for an earlier one


def tune_process() -> None:
    """For processes that are ours alone."""
    gc.set_threshold(GC_THRESHOLD)  # sentences hold no cycles to search for
    atexit.register(gc.freeze)  # nor is there a need to at the end
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin
    bytes(LARGE_BLOCK)  # once glibc has freed such a block, it keeps smaller ones for the next batch


@contextmanager
def collection_paused() -> Iterator[None]:
    """In a caller's process, searching new sentences for cycles can take longer than making them."""
    if not gc.isenabled():  # by the caller, or by another thread that will enable it again
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def map_in_order(pool: Executor, work: Callable[[T], R], items: Iterable[T], jobs: int) -> Iterator[R]:
    """Like `pool.map`, but reads only a little ahead, so that an endless stream takes flat memory."""
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def map_with_helpers(
    work: Callable[[T], R], hand_over: Callable[[T], Future[R]], items: Iterable[T], helpers: int
) -> Iterator[R]:
    """`work` on each item, in order. This thread does the last, and any that come while all helpers are busy.

    So it works while they start, and the cores need no further process to feed them.
    """
    pending: deque[Future[R]] = deque()
    try:
        for item, following in pairwise(chain(items, [None])):
            assert item is not None
            if following is not None and sum(not future.done() for future in pending) < 2 * helpers:
                pending.append(hand_over(item))
            else:
                pending.append(done := Future[R]())
                try:
                    done.set_result(work(item))
                except Exception as error:  # it is raised after the results that come before it
                    done.set_exception(error)
                    break
            while pending and (pending[0].done() or len(pending) > 2 * helpers + MAX_LEAD):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def map_threads(work: Callable[[T], R], items: Iterable[T], jobs: int) -> Iterator[R]:
    """Yield what `work` makes of each of `items`, in order, from `jobs` threads.

    It is faster only for work that spends its time in NumPy or in kernels.
    """
    if jobs == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(jobs) as pool:
        yield from map_in_order(pool, work, items, jobs)


@cache
def end_with_parent() -> None:
    """The workers of a killed command would otherwise live on, with their memory and their locks."""
    from multiprocessing import parent_process

    def watch() -> None:
        wait_for_parent(parent.pid if (parent := parent_process()) and parent.pid else os.getppid())
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def wait_for_parent(parent: int) -> None:
    """Return once the process with this id, which started this one, has ended."""
    if sys.platform == "win32":  # there, an orphan's parent id stays the same
        import _winapi

        with suppress(OSError):  # it has ended already
            _winapi.WaitForSingleObject(
                _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE
            )
    else:
        while os.getppid() == parent:
            time.sleep(0.5)


def batches_by(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    batch: list[T] = []
    filled = 0
    for item in items:
        batch.append(item)
        filled += size(item)
        if filled >= limit:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch
