"""Running tasks on a Dask cluster, whose workers need share no disk with the study.

In the graph, a task depends on the first task to train each stage that it shares. It is given the cache
entries that those made, and any that the study has for its stages, and it returns the entries that it makes.
"""

import time
from concurrent.futures import CancelledError
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from srlfw.errors import SrlfwError
from srlfw.files import replacing
from srlfw.reporting import Reporter
from srlfw.studies.tasks import DIED, Failure, Finished, Task, unpacked

Output: TypeAlias = tuple[dict[str, bytes], Failure | None]  # cache entries by their files' names

CONNECTION_SECONDS = 10


class Cluster(ExitStack):
    def __init__(self, worker: bytes, address: str, reporter: Reporter) -> None:
        super().__init__()
        try:
            import dask
            from distributed import Client
            from distributed.comm import get_address_host
        except ImportError:
            raise SrlfwError(
                '--scheduler needs Dask: in srlfw\'s folder, run pip install ".[dask]"'
            ) from None
        try:
            get_address_host(address)  # a client with a malformed address takes long to close
            self._client = self.enter_context(
                Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
            )
        except (OSError, ValueError) as error:
            advice = "start one with `dask scheduler`"
            raise SrlfwError(f"no Dask scheduler answers at {address} ({error}); {advice}") from None
        # Data travels inside the graph. Scattered data would be lost with a worker that dies.
        self.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}))
        self._worker = worker
        if not self._client.nthreads():
            reporter.note(f"The scheduler has no workers yet. Start some with: dask worker {address}")

    def run(self, tasks: list[Task], folder: Path) -> Finished:
        from distributed import KilledWorker, as_completed

        futures, blamed, held_up = self._submit(tasks, folder), list[Task](), list[Task]()
        keys = {future.key for future in futures}
        for future in as_completed(futures, loop=self._client.loop):
            task = futures.pop(future)
            try:
                entries, failure = future.result()
            except CancelledError:
                raise SrlfwError(
                    "the Dask scheduler has gone away; call the study again, and it resumes"
                ) from None
            except KilledWorker as death:  # Dask blames every task that the dead worker had been given
                entries, failure = {}, DIED
                if len(tasks) > 1:
                    (held_up if death.task in keys - {future.key} else blamed).append(task)
                    continue
            except Exception as error:  # such as a worker that lacks srlfw
                entries, failure = {}, Failure.of(error)
            _write(entries, folder)
            yield task, failure
        for again in filter(None, [*([task] for task in blamed), held_up]):
            yield from self.run(again, folder)

    def _submit(self, tasks: list[Task], folder: Path) -> dict[Any, Task]:
        submit = self._client.submit
        worker = submit(bytes, self._worker, pure=False)
        stored = cache(lambda file: submit(_entry, file.name, file.read_bytes(), pure=False))
        first: dict[tuple[str, str], Any] = {}
        futures = {}
        for task in tasks:
            inputs = [stored(file) for prefix, _ in task.stages for file in folder.glob(f"{prefix}-*.zip")]
            inputs += {first[stage] for stage in task.stages if stage in first}
            futures[future := submit(_run, worker, task, *inputs, pure=False)] = task
            first = dict.fromkeys(task.stages, future) | first
        return futures


def _entry(name: str, data: bytes) -> Output:
    return {name: data}, None


def _write(entries: dict[str, bytes], folder: Path) -> None:
    for name, data in entries.items():
        with replacing(folder / Path(name).name) as scratch:
            scratch.write_bytes(data)


def _run(worker: bytes, task: Task, *inputs: Output) -> Output:
    from distributed import get_worker

    # Where other tasks may run in the same process, only this thread's time is this task's.
    timer = time.process_time if get_worker().state.nthreads == 1 else time.thread_time
    with TemporaryDirectory() as scratch:
        _write(
            given := {name: data for entries, _ in inputs for name, data in entries.items()}, Path(scratch)
        )
        failure = unpacked(worker).run(task, Path(scratch), timer)
        files = {file.name: file.read_bytes() for file in Path(scratch).glob("*.zip")}
    return {name: data for name, data in files.items() if data != given.get(name)}, failure
