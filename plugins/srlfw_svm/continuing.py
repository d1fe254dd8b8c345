"""How training differs when it goes on from earlier weights, so that corrections hold and the rest stays."""

from srlfw import Examples, LearnerContext

MARGIN = 1 / 3  # of the usual one, so that what is right already moves little; steps shrink with it
NEW_LABEL = -1  # the decision value that a label starts from when a model first meets it
MAX_REPEATS = 10
FEW_UNITS = 6000


def passes(epochs: int, examples: Examples, context: LearnerContext) -> int:
    """How many passes to make. The fewer the corrections, the more it takes for each to hold."""
    return epochs * min(MAX_REPEATS, 1 + FEW_UNITS // len(examples.units)) if context.earlier else epochs
