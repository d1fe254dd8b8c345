"""Binary classifiers over pairs, by dual coordinate descent (Hsieh and others 2008).

Each minimizes |w|²/2 + C * the sum over its examples of max(0, 1 - y w·φ(x))².
"""

import numpy as np

from srlfw import Examples, Ints, LearnerContext
from srlfw.arrays import Floats, Hashes
from srlfw.kernels import kernel
from srlfw_svm.pairs import VECTOR_OUTPUTS, Pairs, add_example, decision, decisions, expand

# An example that a classifier gets right by a wide margin rests: it is not looked at for a while.
RESTING = -1.0
REST_MARGIN = 1.3
WAKE_EVERY = 8  # epochs


def fit_classifiers(
    table: Floats, pairs: Pairs, extra: Hashes, codes: Floats,
    examples: Examples, answers: Ints, c: float, epochs: int, context: LearnerContext,
) -> None:  # fmt: skip
    """Learn into `table` one classifier for each column of `codes`."""
    outputs = np.nonzero(codes)[1].reshape(len(codes), -1)  # the classifiers that each label takes part in
    duals = np.zeros((len(answers), outputs.shape[1]), np.float32)
    units = np.flatnonzero(examples.undecided)
    random = np.random.default_rng(context.seed)
    for epoch in context.reporter.track(range(epochs), context.description):
        if epoch % WAKE_EVERY == 0:
            np.maximum(duals, 0, out=duals)
        _descend(table, pairs, extra, answers, codes, outputs, duals, random.permutation(units), c)


# gradient = y w·φ(x) - 1 + α/2C;  α ← max(0, α - gradient / (K(x, x) + 1/2C));  w ← w + Δα y φ(x)
@kernel
def _descend(
    table: Floats, pairs: Pairs, extra: Hashes, answers: Ints,
    codes: Floats, outputs: Ints, duals: Floats, order: Ints, c: float,
) -> None:  # fmt: skip
    values = np.empty(codes.shape[1], np.float32)
    for unit in order:
        label, own = answers[unit], duals[unit]
        awake = 0
        for dual in own:
            awake += dual != RESTING
        if not awake:
            continue
        count = expand(pairs, unit, extra[unit], False)
        all_at_once = awake > 1 + len(values) // VECTOR_OUTPUTS
        if all_at_once:
            decisions(table, pairs, count, values)
        length = 1.0 + extra.shape[1]
        for item in range(pairs.offsets[unit], pairs.offsets[unit + 1]):
            length += pairs.values[item] ** 2
        for place, output in enumerate(outputs[label]):
            if own[place] == RESTING:
                continue
            side = codes[label, output]
            margin = side * (values[output] if all_at_once else decision(table, pairs, count, output))
            dual = max(0.0, own[place] - (margin - 1 + own[place] / (2 * c)) / (length**2 + 1 / (2 * c)))
            if dual != own[place]:
                add_example(table, pairs, count, output, side * (dual - own[place]))
            own[place] = RESTING if dual == 0 and margin > REST_MARGIN else dual
