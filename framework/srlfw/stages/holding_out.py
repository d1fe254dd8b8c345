"""Setting some training sentences aside, to see how a model does on ones that it never saw."""

from collections.abc import Sequence
from typing import TypeVar

from pydantic import Field

from srlfw.plugins.component import Options

T = TypeVar("T")

RUNS = 8
MIN_SENTENCES = 2 * RUNS


class HeldOut(Options):
    share: float = Field(0.05, ge=0, le=0.5, description="The share of training sentences to hold out")
    refit: bool = Field(False, description="Then train again on all of them, which doubles the time")

    def split(self, items: Sequence[T]) -> tuple[list[T], list[T]]:
        """Those to train on, and those held out: none, if there would be too few to learn from.

        They are a few evenly spaced runs, so that they span the corpus and documents mostly stay whole.
        """
        size = len(items)
        if size * self.share < MIN_SENTENCES:
            return list(items), []
        is_held = [(place * RUNS / size) % 1 >= 1 - self.share for place in range(size)]
        kept, held = (
            [item for item, its in zip(items, is_held, strict=True) if its == side] for side in (False, True)
        )
        return kept, held
