"""The passes of training over whole sequences, which is all that parts the perceptron from the SVM.

Both step toward a sequence's right answer and away from the best rival, where a rival gains 1 for each
mistake. The perceptron's step is constant, and its result is the mean of its weights over time.

The structured SVM (Tsochantaridis and others 2005) minimizes

    |w - w0|²/2 + C * the sum over sequences of max over y of (mistakes(y) + w·φ(y) - w·φ(right))

by stochastic subgradient descent, as Pegasos does: pass k shrinks w - w0 by 1/k and has the step C/k. Its
mean weighs later weights more (Lacoste-Julien and others 2012). w0 is where training starts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srlfw import Ints, LearnerContext
from srlfw.arrays import Floats


class Pass(NamedTuple):
    """One pass over the sequences.

    Attributes:
        order: The sequences, shuffled.
        times: For each of them, the share of the mean that lies before it.
        step: The size of an update.
        weights: Each array of weights, with the sum of its updates times when they came. The first less
            the second is the mean.
    """

    order: Ints
    times: NDArray[np.float64]
    step: float
    weights: list[tuple[Floats, Floats]]


@dataclass(frozen=True)
class Schedule:
    """The SVM's schedule if `regularized`, and otherwise the perceptron's."""

    c: float
    epochs: int
    regularized: bool

    def passes(self, arrays: Sequence[Floats], sequences: int, context: LearnerContext) -> Iterator[Pass]:
        """The passes that update `arrays`. After the last, each array becomes its mean."""
        weights = [(array, np.zeros_like(array)) for array in arrays]
        starts = [array.copy() for array in arrays if self.regularized]
        random = np.random.default_rng(context.seed)
        for epoch in context.reporter.track(range(self.epochs), context.description):
            times, step = (epoch + np.arange(sequences) / sequences) / self.epochs, self.c
            if self.regularized:
                times, step = times**2, step / (epoch + 1)
                for (array, late), start in zip(weights, starts, strict=True):
                    array += (shrinkage := (start - array) / (epoch + 1))
                    late += shrinkage * np.float32(times[0])
            yield Pass(random.permutation(sequences), times, step, weights)
        for array, late in weights:
            array -= late
