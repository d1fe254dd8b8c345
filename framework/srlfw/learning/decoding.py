"""The decoder: from any learner's scores to labels that are allowed and well formed."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from srlfw import learning
from srlfw.arrays import Floats, Ints
from srlfw.learning.learner import FORBIDDEN, AnyScores, Examples, Scores, SegmentScores, StepScores


class Labeling:
    """The best labels for some examples under a learner's scores.

    Attributes:
        examples: What was labeled.
        labels: The names of all the labels.
        path: The chosen labels as numbers, in the form of the `answers` that a learner trains on.
    """

    def __init__(self, examples: Examples, scores: AnyScores) -> None:
        self.examples = examples
        self.labels = examples.labels
        self.scores = scores
        offsets = examples.offsets
        if isinstance(scores, SegmentScores):
            first, last = (
                np.where(examples.allowed, edge, FORBIDDEN) for edge in (scores.first, scores.last)
            )
            self._segments = scores._replace(first=first, last=last), examples.candidates.offsets, offsets
            self.path = learning.semi_markov.all_best_segments(*self._segments)
        elif isinstance(scores, StepScores):
            self.path = learning.beam.beam_search(scores, self._viable, examples.grammar.follows, offsets)
        elif examples.structure == "independent":
            self.path = self.emissions.argmax(axis=1)
        else:
            self.path = learning.chain.best_paths(
                self.emissions, learning.chain.constrain(scores.transitions, examples.grammar), offsets
            )

    def names(self) -> list[str]:
        """The label of each unit, or of each segment."""
        numbers = self.path if self.path.ndim == 1 else self.path[:, 2]
        return list(map(self.labels.__getitem__, numbers.tolist()))

    @cached_property
    def _viable(self) -> NDArray[np.bool_]:
        return (
            learning.chain.viable_labels(self.examples)
            if self.examples.structure == "chain"
            else self.examples.allowed
        )

    @cached_property
    def emissions(self) -> Floats:
        """[units, labels]: each unit's own scores, after the labels chosen before it, with constraints."""
        return np.where(self._viable, self.emissions_from(self.scores), FORBIDDEN).astype(
            np.float32, copy=False
        )

    def emissions_from(self, scores: AnyScores) -> Floats:
        if isinstance(scores, StepScores):
            return learning.beam.emissions_along(scores, self.path, self.examples.offsets, len(self.labels))
        assert isinstance(scores, Scores), "segments have no label for each unit"
        return scores.emissions

    @cached_property
    def marginals(self) -> NDArray[np.floating]:
        """[units, labels]: probabilities, taking scores as log potentials. They are not calibrated."""
        if self.examples.structure == "independent":
            weights = np.exp(self.emissions - self.emissions.max(axis=1, keepdims=True))
            return weights / weights.sum(axis=1, keepdims=True)
        given = self.scores.transitions if isinstance(self.scores, Scores) else None
        return learning.marginals.chain_posterior(
            self.emissions, learning.chain.constrain(given, self.examples.grammar), self.examples.offsets
        ).marginals

    def probabilities(self) -> NDArray[np.floating]:
        """That of each unit's label, or of each segment."""
        if isinstance(self.scores, SegmentScores):
            return learning.semi_markov.segment_probabilities(*self._segments, self.path)
        return self.marginals[np.arange(len(self.path)), self.path]


def decode(examples: Examples, scores: AnyScores) -> Ints:
    """The best labels for `examples` under `scores`, in the form of a learner's `answers`."""
    return Labeling(examples, scores).path
