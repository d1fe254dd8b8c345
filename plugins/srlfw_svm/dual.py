"""Binary classifiers over pairs, by dual coordinate descent (Hsieh and others 2008).

Each minimizes |w|²/2 + C * the sum over its examples of max(0, 1 - y w·φ(x))².
"""

import numpy as np

from srlfw import Examples, Ints, LearnerContext
from srlfw.arrays import Floats, Hashes
from srlfw.kernels import in_place_kernel
from srlfw_svm.pairs import Pairs, add_example, decisions, gather

# An example that a classifier gets right by a wide margin rests: it is not looked at for a while.
RESTING = -1.0
REST_MARGIN = 1.3
WAKE_EVERY = 8  # epochs
OUTPUTS_AT_ONCE = 16  # about this many decision values cost no more than a single one


def fit_classifiers(
    table: Floats, pairs: Pairs, extra: Hashes, codes: Floats,
    examples: Examples, answers: Ints, c: float, epochs: int, context: LearnerContext,
) -> None:  # fmt: skip
    """Learn into `table` one classifier for each column of `codes`."""
    outputs = np.nonzero(codes)[1].reshape(len(codes), -1)  # the classifiers that each label takes part in
    duals = np.zeros((len(answers), outputs.shape[1]), np.float32)
    units = np.flatnonzero(examples.undecided)
    random, values = np.random.default_rng(context.seed), np.empty(codes.shape[1], np.float32)
    for epoch in context.reporter.track(range(epochs), context.description):
        if epoch % WAKE_EVERY == 0:
            np.maximum(duals, 0, out=duals)
        _descend(table, pairs, extra, answers, codes, outputs, duals, random.permutation(units), c, values)


# gradient = y w·φ(x) - 1 + α/2C;  α ← max(0, α - gradient / (K(x, x) + 1/2C));  w ← w + Δα y φ(x)
@in_place_kernel
def _descend(
    table: Floats, pairs: Pairs, extra: Hashes, answers: Ints,
    codes: Floats, outputs: Ints, duals: Floats, order: Ints, c: float, values: Floats,
) -> None:  # fmt: skip
    for unit in order:
        label, own = answers[unit], duals[unit]
        awake = 0
        for dual in own:
            awake += dual != RESTING
        if not awake:
            continue
        size, length = gather(pairs, unit, extra[unit]), 0.0
        for item in range(size):
            length += pairs.unit_values[item] ** 2
        step, known = len(values) if awake > len(values) // OUTPUTS_AT_ONCE else 1, 0
        for place in range(len(own)):  # the outputs ascend, and `values` holds those below `known`
            if own[place] == RESTING:
                continue
            output = outputs[label, place]
            if output >= known:
                known = output + step
                decisions(table[output:], pairs, 0, size, values[output:known])
            side = codes[label, output]
            margin = side * values[output]
            dual = max(0.0, own[place] - (margin - 1 + own[place] / (2 * c)) / (length**2 + 1 / (2 * c)))
            if dual != own[place]:
                add_example(table, pairs, size, output, side * (dual - own[place]))
            own[place] = RESTING if dual == 0 and margin > REST_MARGIN else dual
