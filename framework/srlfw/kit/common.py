"""How a check fails, and what the checks of several kinds share."""

from pathlib import Path
from tempfile import TemporaryDirectory

from srlfw import storage
from srlfw.learning.learner import State


class CheckFailed(AssertionError):
    """A plugin breaks its contract."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise CheckFailed(otherwise)


def reloaded(state: State) -> State:
    """The state as it comes back from a model file."""
    with TemporaryDirectory() as folder:
        try:
            storage.save({"state": state}, Path(folder, "model"))
        except (TypeError, ValueError) as error:
            raise CheckFailed(f"its state cannot be saved: {error}") from None
        return storage.load(Path(folder, "model"))["state"]
