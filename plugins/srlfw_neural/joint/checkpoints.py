"""A training's progress, kept in the user's cache so that the same command goes on after a kill."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from srlfw.files import replacing
from srlfw.reading import cache_folder
from srlfw.storage import content_key

SECONDS_BETWEEN = 60


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._saved = time.monotonic()

    @staticmethod
    @contextmanager
    def of(*all_that_training_depends_on: Any) -> Iterator[Checkpoint]:
        """The checkpoint is removed when the block ends well."""
        path = cache_folder() / "checkpoints" / f"{content_key(*all_that_training_depends_on).hex()}.pt"
        yield Checkpoint(path)
        path.unlink(missing_ok=True)

    def restore(self, weights: dict[str, Any], optimizer: Any) -> int:
        """Load what was saved, and return how many updates had been made: 0 if nothing was."""
        if not self._path.exists():
            return 0
        saved = torch.load(self._path, map_location="cpu", weights_only=True)
        for name, own in weights.items():
            own.data.copy_(saved["weights"][name])
        optimizer.load_state_dict(saved["optimizer"])
        return int(saved["updates"])

    def save_if_due(self, updates: int, weights: dict[str, Any], optimizer: Any) -> None:
        if time.monotonic() - self._saved >= SECONDS_BETWEEN:
            with replacing(self._path) as scratch:
                torch.save(
                    {"updates": updates, "weights": weights, "optimizer": optimizer.state_dict()}, scratch
                )
            self._saved = time.monotonic()
