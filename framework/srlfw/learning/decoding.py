"""The decoder: from any learner's scores to labels that are allowed and well formed."""

import numpy as np

from srlfw.arrays import Ints
from srlfw.learning.beam import beam_search
from srlfw.learning.chain import best_paths, constrain, viable_labels
from srlfw.learning.learner import FORBIDDEN, Examples, Scores, StepScores


def decode(examples: Examples, scores: Scores | StepScores) -> Ints:
    """The label of each unit, as its number among `examples.labels`."""
    if isinstance(scores, Scores) and examples.structure == "independent":
        return np.where(examples.allowed, scores.emissions, FORBIDDEN).argmax(axis=1)
    viable = viable_labels(examples)
    if isinstance(scores, StepScores):
        return beam_search(scores, viable, examples.grammar.follows, examples.offsets)
    emissions = np.where(viable, scores.emissions, FORBIDDEN).astype(np.float32, copy=False)
    return best_paths(emissions, constrain(scores.transitions, examples.grammar), examples.offsets)
