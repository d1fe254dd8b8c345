"""How training differs when it goes on from earlier weights, so that corrections hold and the rest stays."""

import numpy as np

from srlfw import Examples, Features, LearnerContext
from srlfw.arrays import Floats

MARGIN = 1 / 3  # of the usual one, so that what is right already moves little; steps shrink with it
NEW_LABEL = -1  # the decision value that a label starts from when a model first meets it
NEGLIGIBLE = 2e-3  # smaller linear weights are dropped: always here, and by default in a first training
MAX_REPEATS = 10
FEW_UNITS = 6000
RARITY = 0.75  # an update falls with this power of how often the corrections have the feature


def passes(epochs: int, examples: Examples, context: LearnerContext) -> int:
    """How many passes to make. The fewer the corrections, the more it takes for each to hold."""
    return epochs * min(MAX_REPEATS, 1 + FEW_UNITS // len(examples.units)) if context.earlier else epochs


def update_values(features: Features) -> Floats:
    """The features' values as updates see them: smaller for common ones, on which other sentences depend."""
    _, numbers, counts = np.unique(features.hashes, return_inverse=True, return_counts=True)
    shares = counts[numbers] ** -RARITY
    return (features.values * shares / shares.mean()).astype(np.float32) if len(shares) else features.values
