"""Running a study's tasks. Equal tasks are one, and a task whose result is in the cache is not run."""

import re
from collections.abc import Callable, Sequence

import msgspec

from srlfw.reporting import Reporter
from srlfw.studies.cache import Cache
from srlfw.studies.results import Result, Scores
from srlfw.studies.splits import Data
from srlfw.studies.systems import System
from srlfw.studies.tasks import Failure, Finished, Task, Worker, other_code


class Runner:
    """`execute` runs tasks, in this process or in others, and leaves their results in the cache."""

    def __init__(
        self, worker: Worker, cache: Cache, execute: Callable[[list[Task]], Finished], reporter: Reporter
    ) -> None:
        self._worker, self.cache, self._execute, self._reporter = worker, cache, execute, reporter
        self._tasks: dict[str, Task] = {}
        self._results: dict[str, Result | None] = {}
        self._scores: list[Scores] = []
        self._notes: set[str] = set()
        self.failures: dict[str, Failure] = {}  # by the task's title
        self.tasks_run = self.tasks_reused = 0

    def add(self, system: System, data: Sequence[Data], seeds: Sequence[int], final: bool = False) -> Scores:
        """Add a task for each seed and each fold of `data`. The scores are empty until `run` is called."""

        def key(seed: int, fold: Data) -> str:
            recipe = system.recipe.model_copy(update={"seed": seed})
            title = f"{system.name} {system.change}".strip()
            title += f" on {self._worker.corpora[fold.corpus].name} {fold.split}, seed {seed}"
            task = Task(title, recipe.table(), system.registry.files, fold, final)
            task = self._worker.keyed(task, recipe, system.registry)
            return self._tasks.setdefault(task.key, task).key

        self._scores.append(Scores(system, [[key(seed, fold) for fold in data] for seed in seeds if data]))
        return self._scores[-1]

    def run(self, description: str) -> None:
        """Run the tasks that have been added, and fill in their scores."""
        new = {key: self._load(key) for key in self._tasks if key not in self._results}
        self._results |= new
        # Test tasks go last: their stages are trained by then, so that no job waits for another.
        tasks = sorted(
            (self._tasks[k] for k in new if not new[k]), key=lambda task: task.data.split.scored == "test"
        )
        self.tasks_run += len(tasks)
        self.tasks_reused += len(new) - len(tasks)
        finished = self._execute(tasks)
        for _ in self._reporter.track(tasks, description) if tasks else ():
            self._finish(*next(finished))
        for scores in self._scores:
            found = [list(filter(None, map(self._results.get, folds))) for folds in scores.keys]
            scores.results[:] = found if list(map(len, found)) == list(map(len, scores.keys)) else []

    def _load(self, key: str) -> Result | None:
        entry = self.cache.get(key)
        return msgspec.convert(entry["result"], Result, dec_hook=lambda _, array: array) if entry else None

    def _finish(self, task: Task, failure: Failure | None) -> None:
        result = self._results[task.key] = self._load(task.key)
        if result is None:
            self.failures[task.title] = failure = failure or Failure.of(other_code(["library"]))
            self._reporter.note(f"{task.title} failed: {failure.message}")
        for note in result.notes if result and task.data.split.size is None else ():
            if (gist := re.sub("[0-9,]", "", note)) not in self._notes:  # other tasks say it in other numbers
                self._notes.add(gist)
                self._reporter.note(note)
