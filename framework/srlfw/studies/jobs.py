"""Running cells on this machine, which share the shelf on its disk."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from srlfw.parallel import end_with_parent
from srlfw.studies.cells import Cell, Failure, Workshop, unpacked
from srlfw.studies.shelf import Shelf

Finished: TypeAlias = Iterator[tuple[Cell, Failure | None]]

DIED = Failure("its process died: it crashed, or was killed for want of memory")


def run_here(cells: Sequence[Cell], workshop: Workshop, shelf: Shelf, jobs: int) -> Finished:
    if jobs == 1:
        return ((cell, workshop.run(cell, shelf)) for cell in cells)
    return _in_processes(cells, workshop.packed(), shelf, jobs)


def _in_processes(cells: Sequence[Cell], workshop: bytes, shelf: Shelf, jobs: int) -> Finished:
    from joblib import Parallel, cpu_count, delayed, parallel_config
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    # With one job, joblib would run the cells in this process.
    jobs = max(2, min(jobs, cpu_count(), len(cells)))
    pending = {cell.key: cell for cell in cells}
    suspects = 0  # one death ends the whole pool, so the cells that it held then run alone
    while pending:
        batch = list(pending.values())[: 1 if suspects else None]
        try:
            with parallel_config("loky", inner_max_num_threads=1):
                pool = Parallel(jobs, return_as="generator_unordered", batch_size=1, pre_dispatch="n_jobs")
                finished = pool(delayed(_run)(cell, workshop, shelf) for cell in batch)
            for key, failure in finished:
                yield pending.pop(key), failure
        except TerminatedWorkerError:
            if len(batch) > 1:
                suspects = 2 * jobs
                continue
            yield pending.pop(batch[0].key), DIED
        suspects = max(0, suspects - 1)


def _run(cell: Cell, workshop: bytes, shelf: Shelf) -> tuple[str, Failure | None]:
    end_with_parent()
    return cell.key, unpacked(workshop).run(cell, shelf)
