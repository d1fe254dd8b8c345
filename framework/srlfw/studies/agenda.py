"""The cells that a study has asked for. Equal cells are one, and one that is on the shelf is not run."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from srlfw.reporting import Reporter
from srlfw.studies.cells import Cell, Failure, Outcome, Workshop
from srlfw.studies.jobs import Finished
from srlfw.studies.portions import Portion
from srlfw.studies.results import Scored
from srlfw.studies.shelf import Shelf
from srlfw.studies.systems import System

Execute: TypeAlias = Callable[[Sequence[Cell], Workshop, Shelf], Finished]
Promise: TypeAlias = Callable[[], Scored | None]
"""Call it after `Agenda.run`. It gives None if any of its cells failed."""


class Agenda:
    def __init__(
        self,
        workshop: Workshop,
        shelf: Shelf,
        execute: Execute,
        reporter: Reporter,
    ) -> None:
        self._workshop = workshop
        self._shelf = shelf
        self._execute = execute
        self._reporter = reporter
        self._cells: dict[str, Cell] = {}
        self._outcomes: dict[str, Outcome | None] = {}
        self._heard: set[str] = set()
        self.failures: dict[str, Failure] = {}
        self.code: dict[str, str] = {}
        self.cells_run = self.cells_reused = 0

    def ask(
        self, title: str, system: System, corpus: str, portions: Sequence[Portion], seeds: Sequence[int]
    ) -> Promise:
        """The system's scores with each seed, over the portions taken together."""

        def add(seed: int, portion: Portion) -> str:
            recipe = system.recipe.model_copy(update={"seed": seed})
            where = f"{title} on {self._workshop.corpora[corpus].name} {portion}, seed {seed}"
            cell = self._workshop.cell(where, recipe, system.registry, corpus, portion)
            self.code |= cell.code
            return self._cells.setdefault(cell.key, cell).key

        keys = [[add(seed, portion) for portion in portions] for seed in seeds]

        def scored() -> Scored | None:
            found = [[outcome for key in folds if (outcome := self._outcomes[key])] for folds in keys]
            if any(len(folds) < len(portions) for folds in found):
                return None
            return Scored(system.name, system.layer, list(map(Outcome.pooled, found)))

        return scored

    def run(self, description: str) -> None:
        new = {key: Outcome.get(self._shelf, key) for key in self._cells if key not in self._outcomes}
        self._outcomes |= new
        # Test cells go last: their stages are trained by then, so that no job waits for another.
        cells = sorted(
            (self._cells[key] for key in new if not new[key]), key=lambda c: c.portion.split == "test"
        )
        self.cells_run += len(cells)
        self.cells_reused += len(new) - len(cells)
        if not cells:
            return
        task = self._reporter.start(description, len(cells))
        try:
            for cell, failure in self._execute(cells, self._workshop, self._shelf):
                self._finish(cell, failure)
                self._reporter.advance(task)
        finally:
            self._reporter.finish(task)

    def _finish(self, cell: Cell, failure: Failure | None) -> None:
        outcome = self._outcomes[cell.key] = Outcome.get(self._shelf, cell.key)
        if outcome is None:
            self.failures[cell.title] = failure = failure or Failure("its result is gone from the cache")
            self._reporter.note(f"{cell.title} failed: {failure.message}")
        elif cell.portion.size is None:
            for note in outcome.notes:
                if (
                    gist := re.sub("[0-9,]", "", note)
                ) not in self._heard:  # other cells say it in other numbers
                    self._heard.add(gist)
                    self._reporter.note(note)
