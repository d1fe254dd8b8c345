"""What the checks share."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from srlfw import storage
from srlfw.learning.learner import State
from srlfw.plugins.component import Component


class CheckFailed(AssertionError):
    """A plugin breaks its contract."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise CheckFailed(otherwise)


def tables_of(thing: type[Component], scratch: Path) -> list[dict[str, Any]]:
    """The tables that the thing is checked under. Any files that they name are put under `scratch`."""
    return [{thing.selector(): thing.name} | own for own in thing.check_options(Path(mkdtemp(dir=scratch)))]


def stored(state: State) -> State:
    """The state, as it comes back from a model file."""
    with TemporaryDirectory() as folder:
        try:
            storage.save({"state": state}, Path(folder, "model"))
        except (TypeError, ValueError) as error:
            raise CheckFailed(f"its state cannot be saved: {error}") from None
        return storage.load(Path(folder, "model"))["state"]
