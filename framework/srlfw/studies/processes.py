"""Running tasks in other processes of this machine, which share the cache on its disk."""

import signal
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from pathlib import Path

from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

from srlfw.parallel import end_with_parent, tune_process
from srlfw.studies.tasks import DIED, Failure, Finished, Task, unpacked


class Processes(ExitStack):
    """Each process has a pool to itself, since one that dies takes its whole pool with it."""

    def __init__(self, worker: bytes, jobs: int) -> None:
        super().__init__()
        self._worker, self._jobs = worker, min(jobs, cpu_count())
        self._idle: list[ProcessPoolExecutor] = []

    def run(self, tasks: list[Task], folder: Path) -> Finished:
        waiting = deque(tasks)
        running: dict[Future[Failure | None], tuple[Task, ProcessPoolExecutor]] = {}
        while waiting or running:
            while waiting and len(running) < self._jobs:
                task, pool = waiting.popleft(), self._idle.pop() if self._idle else self._new_pool()
                running[pool.submit(_run, self._worker, task, folder)] = task, pool
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task, pool = running.pop(future)
                if not (died := isinstance(future.exception(), BrokenProcessPool)):
                    self._idle.append(pool)
                yield task, DIED if died else future.result()

    def _new_pool(self) -> ProcessPoolExecutor:
        pool = ProcessPoolExecutor(1, initializer=_start)
        self.callback(pool.shutdown, kill_workers=True)
        return pool


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the study ends its workers itself
    tune_process()
    end_with_parent()


def _run(worker: bytes, task: Task, folder: Path) -> Failure | None:
    return unpacked(worker).run(task, folder)
