"""Bootstrap intervals and paired randomization tests over sentences.

A system is counts of shape [sentences, seeds, 3], and its score is the mean of its seeds' scores. A sentence
is drawn, or swapped, with all its seeds at once, so more seeds never pass for more sentences.

A score depends only on summed counts, so each resample is a row of weights, and all resamples of all
systems are one matrix product. SciPy's `bootstrap` and `permutation_test` copy the data for each resample.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from srlfw.arrays import Ints

Doubles: TypeAlias = NDArray[np.float64]
Figure: TypeAlias = Literal["precision", "recall", "f1"]

RESAMPLES = 10_000
ALPHA = 0.05
_BLOCK_WEIGHTS = 1 << 18
_ROUNDING = 1e-9
# A figure is 100 · correct / (these weights · [correct, excess, missed]).
_DENOMINATORS = {"precision": (1, 1, 0), "recall": (1, 0, 1), "f1": (1, 0.5, 0.5)}


def figure_of(totals: Ints | Doubles, figure: Figure = "f1") -> Doubles:
    """[..., 3] -> [...], in percent. Nothing out of nothing is 0."""
    whole = totals @ np.array(_DENOMINATORS[figure], float)
    return 100 * totals[..., 0] / np.where(whole, whole, 1)


@dataclass(frozen=True)
class Estimate:
    """A score, with its 95% percentile interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Difference(Estimate):
    """One system's score less another's. `p` is two-sided."""

    p: float


class Resampling:
    """Several systems on the same sentences. A system's figures do not depend on which others are here."""

    def __init__(self, systems: Sequence[Ints], resamples: int = RESAMPLES, seed: int = 0) -> None:
        self._counts = np.stack(systems, axis=1, dtype=float)  # [sentences, systems, seeds, 3]
        self._totals = self._counts.sum(axis=0)
        self._resamples = resamples
        self._seed = seed

    def estimate(self, system: int, figure: Figure = "f1") -> Estimate:
        drawn = _score(self._drawn[system], figure)
        return Estimate(float(_score(self._totals[system], figure)), *_interval(drawn))

    def difference(self, first: int, second: int, figure: Figure = "f1") -> Difference:
        def gap(a: Doubles, b: Doubles) -> Doubles:
            return _score(a, figure) - _score(b, figure)

        observed = float(gap(self._totals[first], self._totals[second]))
        moved = self._swapped[second] - self._swapped[first]
        by_chance = gap(self._totals[first] + moved, self._totals[second] - moved)
        # The observed assignment counts as one of them, which keeps the test valid and p above 0.
        p = (1 + np.count_nonzero(abs(by_chance) >= abs(observed) - _ROUNDING)) / (1 + self._resamples)
        return Difference(observed, *_interval(gap(self._drawn[first], self._drawn[second])), float(p))

    @cached_property
    def _drawn(self) -> Doubles:
        return self._weighted_totals(_times_drawn)

    @cached_property
    def _swapped(self) -> Doubles:
        return self._weighted_totals(_coin_flips)

    def _weighted_totals(
        self, weights: Callable[[np.random.Generator, int, int], NDArray[np.integer]]
    ) -> Doubles:
        """[systems, resamples, seeds, 3]"""
        random, sentences = np.random.default_rng(self._seed), len(self._counts)
        flat, block = self._counts.reshape(sentences, -1), max(1, _BLOCK_WEIGHTS // sentences)
        sums = [
            weights(random, min(block, self._resamples - start), sentences).astype(float) @ flat
            for start in range(0, self._resamples, block)
        ]
        return np.vstack(sums).reshape(self._resamples, *self._totals.shape).swapaxes(0, 1)


def _times_drawn(random: np.random.Generator, resamples: int, sentences: int) -> Ints:
    drawn = random.integers(sentences, size=(resamples, sentences))
    drawn += sentences * np.arange(resamples)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)


def _coin_flips(random: np.random.Generator, resamples: int, sentences: int) -> NDArray[np.uint8]:
    bits = random.integers(256, size=(resamples, (sentences + 7) // 8), dtype=np.uint8)
    return np.unpackbits(bits, axis=1, count=sentences)


def _score(totals: Doubles, figure: Figure) -> Doubles:
    return figure_of(totals, figure).mean(axis=-1)


def _interval(values: Doubles) -> tuple[float, float]:
    low, high = np.quantile(values, [ALPHA / 2, 1 - ALPHA / 2]).tolist()
    return low, high


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment: the i-th smallest of m is multiplied by m - i, and order is kept."""
    order = np.argsort(ps, kind="stable")
    adjusted = np.empty(len(ps))
    adjusted[order] = np.maximum.accumulate(np.sort(ps) * np.arange(len(ps), 0, -1)).clip(max=1)
    return adjusted.tolist()
