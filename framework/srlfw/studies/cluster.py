"""Running cells on a Dask cluster, whose workers need share no disk with the study.

The shelf stays with the study. A worker runs a cell until it needs an entry that it was not sent, and hands
back what it has made. The cell then goes out again: with that entry, or with leave to make it, or after
waiting for the cell that has that leave. So a task is a plain function, and no worker ever waits.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from srlfw.errors import SrlfwError
from srlfw.files import replacing
from srlfw.reporting import Reporter
from srlfw.studies.cells import Cell, Failure, Workshop, unpacked
from srlfw.studies.jobs import DIED, Finished
from srlfw.studies.shelf import Shelf

CONNECTION_SECONDS = 10


@dataclass
class _Errand:
    """A cell on its way."""

    cell: Cell
    keys: set[str] = field(default_factory=set)  # the entries that it is sent, or else may make
    lacks: str | None = None


@contextmanager
def connected(address: str, reporter: Reporter) -> Iterator[Any]:
    try:
        import dask
        from distributed import Client
        from distributed.comm import get_address_host
    except ImportError:
        raise SrlfwError('--scheduler needs Dask: in srlfw\'s folder, run pip install ".[dask]"') from None
    try:
        get_address_host(address)  # a client with a malformed address takes long to close
        client = Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SrlfwError(
            f"no Dask scheduler answers at {address} ({error}); start one with `dask scheduler`"
        ) from None
    # Entries travel inside tasks. Scattered ones would be lost with a worker that dies.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        if not client.nthreads():
            reporter.note(f"The scheduler has no workers yet. Start some with: dask worker {address}")
        yield client


def run_on(client: Any, cells: Sequence[Cell], workshop: Workshop, shelf: Shelf) -> Finished:
    from distributed import as_completed

    packed = client.submit(bytes, workshop.packed(), pure=False)
    ready = deque(map(_Errand, cells))
    running: dict[Any, _Errand] = {}
    waiting: dict[str, list[_Errand]] = {}  # by the entry that a running errand has leave to make
    returns = as_completed(loop=client.loop)
    while ready or running:
        room = max(1, sum(client.nthreads().values()))
        while ready and len(running) < room:
            errand = ready.popleft()
            if errand.lacks in waiting:
                waiting[errand.lacks].append(errand)
                continue
            if errand.lacks:
                errand.keys.add(errand.lacks)
                if shelf.get(errand.lacks):
                    errand.lacks = None
                else:
                    waiting[errand.lacks] = []
            sent = {key: shelf.path(key).read_bytes() for key in errand.keys if shelf.path(key).exists()}
            future = client.submit(_run, packed, _Parcel(errand.cell, errand.keys, sent), pure=False)
            running[future] = errand
            returns.add(future)

        errand = running.pop(future := next(returns))
        ready.extendleft(waiting.pop(errand.lacks or "", ()))
        errand.lacks, failure = _receive(future, shelf)
        if errand.lacks:
            ready.appendleft(errand)
        else:
            yield errand.cell, failure


def _receive(future: Any, shelf: Shelf) -> tuple[str | None, Failure | None]:
    """Shelve what a task has made. Returns the entry that its cell lacks, and how the cell failed."""
    from distributed import KilledWorker

    try:
        made, lacks, failure = future.result()
    except CancelledError:
        raise SrlfwError("the Dask scheduler has gone away; call the study again, and it resumes") from None
    except KilledWorker:
        return None, DIED
    except Exception as error:  # such as a worker that lacks srlfw
        return None, Failure.of(error)
    for key, data in made.items():
        with replacing(shelf.path(key)) as scratch:
            scratch.write_bytes(data)
    return lacks, failure


@dataclass(frozen=True)
class _Parcel:
    cell: Cell
    may_make: set[str]
    entries: dict[str, bytes]


class _Lacks(BaseException):
    """It passes through plugins' code, which must not take it for an error of its own."""


class _BorrowedShelf(Shelf):
    def __init__(self, folder: Path, parcel: _Parcel) -> None:
        super().__init__(folder)
        self._parcel = parcel
        for key, data in parcel.entries.items():
            self.path(key).write_bytes(data)

    @contextmanager
    def claim(self, key: str) -> Iterator[None]:
        if key not in self._parcel.may_make:
            raise _Lacks(key)
        yield

    def made(self) -> dict[str, bytes]:
        return {f.stem: f.read_bytes() for f in self.folder.iterdir() if f.stem not in self._parcel.entries}


def _run(workshop: bytes, parcel: _Parcel) -> tuple[dict[str, bytes], str | None, Failure | None]:
    from distributed import get_worker

    # Where other cells may run in the same process, only this thread's time is this cell's.
    timer = time.process_time if get_worker().state.nthreads == 1 else time.thread_time
    with TemporaryDirectory() as scratch:
        shelf = _BorrowedShelf(Path(scratch), parcel)
        try:
            failure = unpacked(workshop).run(parcel.cell, shelf, timer)
        except _Lacks as lacks:
            return shelf.made(), str(lacks), None
        return shelf.made(), None, failure
