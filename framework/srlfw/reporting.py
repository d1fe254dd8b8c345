"""How the library tells its caller what is going on. It never prints."""

import re
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

__all__ = ["never_a_formula"]

T = TypeVar("T")

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"(?![-+]?[0-9]+(?:\.[0-9]+)?%?\Z)\s*[=+\-@＝＋－＠]")  # a number is none


def printable(text: object) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def never_a_formula(cell: str) -> str:
    """The text of a `cell`, after an apostrophe if a spreadsheet would otherwise run it."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


class Reporter:
    """Receives notes and progress, and ignores them. Subclass it to show them."""

    def note(self, message: str) -> None:
        """Receive a `message` that the user should see, such as that data was left out."""

    def start(self, description: str, total: int | None) -> object:
        """Begin a task with this `description` and `total` steps, and return a handle on it."""
        return None

    def advance(self, task: object, steps: int = 1) -> None:
        """Count finished `steps` of a `task`."""

    def finish(self, task: object) -> None:
        """End a `task`, whether or not all its steps were taken."""

    def track(self, items: Iterable[T], description: str) -> Iterator[T]:
        """Yield `items`, each as one step of a task with this `description`."""
        task = self.start(description, len(items) if isinstance(items, Sized) else None)
        try:
            for item in items:
                yield item
                self.advance(task)
        finally:
            self.finish(task)
