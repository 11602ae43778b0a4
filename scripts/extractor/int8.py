"""A teacher's matrix products in 8-bit integers, which label about twice as much text in the same time."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class Int8Linear(nn.Module):
    """Each row of input has its own scale. A transformer's few huge channels are first shared with the weights."""

    def __init__(self, layer: nn.Linear, channel_peaks: Tensor) -> None:
        super().__init__()
        smoothing = channel_peaks.float().clamp(min=1e-2) ** 0.6
        weights = layer.weight.float() * smoothing
        self._steps = weights.abs().amax(1) / 127
        self._packed = torch.ops.onednn.qlinear_prepack((weights / self._steps[:, None]).round().to(torch.int8), None)
        self._zeros, self._shrink, self._bias = torch.zeros(len(weights), dtype=torch.long), 1 / smoothing, layer.bias

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2).float().mul_(self._shrink)
        step = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)) / 127
        coded = rows.div_(step).add_(128.5).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            coded, 1.0, 128, self._packed, self._steps, self._zeros, None, 1.0, 0, x.dtype, "none", [], ""
        )
        return products.mul_(step.to(x.dtype)).add_(self._bias).unflatten(0, x.shape[:-1])


def quantise[Result](model: nn.Module, calibrate: Callable[[], Result]) -> Result:
    """Replace the model's linear layers, with scales from the inputs that they meet in `calibrate`."""
    layers = {name: layer for name, layer in model.named_modules() if isinstance(layer, nn.Linear)}
    peaks = {layer: torch.zeros(layer.in_features) for layer in layers.values()}

    def record(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        peaks[layer] = torch.maximum(peaks[layer], inputs[0].abs().flatten(0, -2).amax(0))

    for layer in layers.values():
        layer.register_forward_pre_hook(record)
    result = calibrate()
    for name, layer in layers.items():
        model.set_submodule(name, Int8Linear(layer, peaks[layer]))
    return result
