"""Standard output for results, standard error for all else. Users' text is only ever shown as text."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import cast

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from srlfw.reporting import Reporter
from srlfw.reporting import printable as printable


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(message: object, style: str | None = None) -> None:
    console(stderr=True).print(printable(message), style=style, soft_wrap=True)


class TerminalReporter(Reporter):
    """Notes on standard error, and a bar for each running task if that is a terminal."""

    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._last = ""

    def note(self, message: str) -> None:
        if message == self._last:  # as when a recipe is trained again after its calibration
            return
        self._last = message
        self._bars.console.print(printable(message), style="yellow", soft_wrap=True)

    def start(self, description: str, total: int | None) -> TaskID:
        return self._bars.add_task(printable(description), total=total)

    def advance(self, task: object, steps: int = 1) -> None:
        self._bars.advance(cast(TaskID, task), steps)

    def finish(self, task: object) -> None:
        self._bars.remove_task(cast(TaskID, task))


class _NoteOnce(logging.Handler):
    """For what the library logs where it has no reporter at hand."""

    def __init__(self, reporter: Reporter) -> None:
        super().__init__()
        self._note = cache(reporter.note)

    def emit(self, record: logging.LogRecord) -> None:
        self._note(record.getMessage())


@contextmanager
def reporting(bars: bool = True) -> Iterator[Reporter]:
    errors = console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
    )
    with Progress(
        *columns,
        console=errors,
        transient=True,
        redirect_stdout=False,
        disable=not (bars and errors.is_terminal),
    ) as progress:
        reporter, log = TerminalReporter(progress), logging.getLogger("srlfw")
        log.setLevel(logging.INFO)
        log.addHandler(handler := _NoteOnce(reporter))
        try:
            yield reporter
        finally:
            log.removeHandler(handler)
