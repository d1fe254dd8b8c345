"""The errors that a user can put right. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

SHOWN_CHOICES = 30


class SrlfwError(ValueError):
    """A mistake in a recipe, a file or a request. Its message says where, and what to do."""


class RecordError(SrlfwError):
    """A fault in one record of a file. Whoever knows the file adds its name and line."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.line = line  # counted from the record's first line


def unknown(kind: str, name: object, known: Iterable[str]) -> SrlfwError:
    """The error for a name that does not exist, with its near match or else those that do."""
    choices = sorted(known)
    near = get_close_matches(str(name).lower(), choices, n=1)
    more = f" and {len(choices) - SHOWN_CHOICES:,} more" if len(choices) > SHOWN_CHOICES else ""
    listed = ", ".join(choices[:SHOWN_CHOICES]) or "(none)"
    advice = f"did you mean {near[0]!r}?" if near else f"choose from: {listed}{more}"
    return SrlfwError(f"unknown {kind} {name!r}; {advice}")
