"""Moving a transformer's outlying activations into its weights, as SmoothQuant does (Xiao and others 2023).

All of a layer's 8-bit input has one scale, so a few huge channels leave the others only a few bits. Dividing
such a channel by s, and multiplying its weights by s, computes the same and rounds far better.
"""

from typing import Any

import torch
from torch import Tensor, nn

from srlfw_neural.windows import Windows

# The outlying channels are the same for any text, so this little is enough to find them.
SAMPLE = "In May , the city said it would build two new schools . 他 说 ， 公 司 去 年 买 了 一 座 工 厂 。"
USUAL = 0.9  # channels up to this quantile are left alone
STRENGTH = 0.5  # the share of an outlier's size, as a power, that the weights take over


class SmoothedLinear(nn.Module):  # type: ignore[misc]
    def __init__(self, linear: Any, peaks: Tensor) -> None:
        super().__init__()
        scales = (peaks / peaks.quantile(USUAL)).nan_to_num(1, 1).clamp(min=1) ** STRENGTH
        linear.weight.mul_(scales)
        self.linear = linear
        self.register_buffer("shrink", 1 / scales)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.linear(vectors * self.shrink)


def smooth(encoder: Any, windows: Windows) -> None:
    """Replace each linear layer of `encoder` by a smoothed one."""
    peaks: dict[Any, Tensor] = {}

    def note(linear: Any, inputs: tuple[Tensor, ...]) -> None:
        peaks[linear] = inputs[0].abs().flatten(0, -2).amax(0)

    linears = {name: module for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}
    hooks = [linear.register_forward_pre_hook(note) for linear in linears.values()]
    encoder(torch.from_numpy(windows.of([SAMPLE.split()])[0][:1]))
    for hook in hooks:
        hook.remove()
    for name, linear in linears.items():
        if linear in peaks:
            encoder.set_submodule(name, SmoothedLinear(linear, peaks[linear]))
