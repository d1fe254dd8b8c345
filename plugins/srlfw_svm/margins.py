"""From one-vs-all decision values to scores that can be summed along a path."""

import os

import numpy as np

from srlfw import Floats

SHARPNESS = float(os.environ.get("SH", 3))


def margins_to_scores(margins: Floats) -> Floats:
    if SHARPNESS == 0:
        return margins
    z = SHARPNESS * (margins - margins.max(axis=1, keepdims=True))
    return z - np.log(np.exp(z).sum(axis=1, keepdims=True))
