"""From decision values to scores that can be summed along a path."""

import numpy as np

from srlfw.arrays import Floats

SHARPNESS = 4  # log odds for each unit of margin


def margins_to_scores(margins: Floats) -> Floats:
    """Each row as log probabilities, so that hypotheses with different histories can be compared."""
    logits = SHARPNESS * (margins - margins.max(axis=1, keepdims=True))
    return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
