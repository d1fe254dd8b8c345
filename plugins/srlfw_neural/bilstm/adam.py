"""The optimizer: Adam, with a running average of the weights."""

from typing import Any

import numpy as np
from thinc.api import NumpyOps, Ops, Optimizer

from srlfw.arrays import Floats
from srlfw.kernels import kernel

BETA1, BETA2, EPSILON, MAX_DECAY = 0.9, 0.98, 1e-8, 0.9999


def adam(learn_rate: float, ops: Ops) -> Optimizer:
    kind = _InOnePass if isinstance(ops, NumpyOps) else Optimizer
    return kind(learn_rate, beta1=BETA1, beta2=BETA2, eps=EPSILON, L2=0, grad_clip=0, use_averages=True)


class _InOnePass(Optimizer):  # type: ignore[misc]
    """thinc's own step goes over the weights a dozen times, which takes longer than a small batch does."""

    def __call__(self, key: Any, weights: Floats, gradient: Floats) -> tuple[Floats, Floats]:
        if key not in self.averages:
            self.mom1[key], self.mom2[key], self.averages[key] = np.zeros((3, *weights.shape), np.float32)
        t = self.nr_update[key] = self.nr_update[key] + 1
        rate = self.learn_rate * (1 - BETA2**t) ** 0.5 / (1 - BETA1**t)
        decay = min((1 + t) / (10 + t), MAX_DECAY)
        arrays = weights, gradient, self.mom1[key], self.mom2[key], self.averages[key]
        w, g, m, v, average = (array.reshape(-1) for array in arrays)
        _step(w, g, m, v, average, np.float32(rate), np.float32(1 - decay))
        return weights, gradient


# m += (1 - β1)(g - m);  v += (1 - β2)(g² - v);  w -= rate m / (√v + ε);  average += share (w - average)
@kernel
def _step(w: Floats, g: Floats, m: Floats, v: Floats, average: Floats, rate: Any, share: Any) -> None:
    for i in range(len(w)):
        m[i] += np.float32(1 - BETA1) * (g[i] - m[i])
        v[i] += np.float32(1 - BETA2) * (g[i] * g[i] - v[i])
        w[i] -= rate * m[i] / (np.sqrt(v[i]) + np.float32(EPSILON))
        average[i] += share * (w[i] - average[i])
        g[i] = 0
