"""Build ONNX graphs that compute in bytes with fixed scales, so that no output depends on its batch."""

from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from aspectlex.base.arrays import Array

# With 8-bit weights, processors without VNNI saturate their 16-bit sums and give other results.
WEIGHT_LIMIT = 63


class Coding(NamedTuple):
    """A number is (byte − zero) × step."""

    step: float
    zero: int = 0


class Value(NamedTuple):
    name: str
    coding: Coding


def step_of(values: Tensor, levels: int) -> float:
    """The quantisation step that clips one value in 100,000."""
    return float(np.quantile(values.abs().numpy(), 0.99999)) / levels


class Graph:
    """Its values are (1, slots, width)."""

    def __init__(self, **input_widths: int) -> None:
        self._inputs = input_widths
        self._nodes: list = []
        self._constants: list = []

    def _constant(self, value: Array | float, dtype: type) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value, dtype), f"c{len(self._constants)}"))
        return self._constants[-1].name

    def _coding(self, coding: Coding) -> list[str]:
        return [self._constant(coding.step, np.float32), self._constant(coding.zero, np.uint8)]

    def _node(self, operator: str, inputs: list[str], out: Coding, **attributes: Any) -> Value:
        name = f"v{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], None, None, "com.microsoft", **attributes))
        return Value(name, out)

    def combine(self, operator: str, x: Value, y: Value, out: Coding) -> Value:
        """`operator` is Add or Mul."""
        inputs = [x.name, *self._coding(x.coding), y.name, *self._coding(y.coding), *self._coding(out)]
        return self._node(f"QLinear{operator}", inputs, out)

    def convolve(self, x: Value, weights: Array, bias: Array, out: Coding, dilation: int = 1) -> Value:
        """`weights` is (outputs, window × inputs). An output whose zero is 0 is clipped there, which is the ReLU."""
        window = weights.shape[1] // next(iter(self._inputs.values()))
        steps = np.abs(weights).max(axis=1).clip(1e-8) / WEIGHT_LIMIT
        kernel = np.rint(weights / steps[:, None]).reshape(len(weights), window, -1).transpose(0, 2, 1)
        coded = [self._constant(kernel, np.int8), self._constant(steps, np.float32), self._constant(0, np.int8)]
        coded_bias = self._constant(np.rint(bias / steps / x.coding.step), np.int32)
        inputs = [x.name, *self._coding(x.coding), *coded, *self._coding(out), coded_bias]
        margin = dilation * (window // 2)
        return self._node("QLinearConv", inputs, out, channels_last=1, dilations=[dilation], pads=[margin, margin])

    def serialised(self) -> bytes:
        """The last value is the output."""
        sources = [
            helper.make_tensor_value_info(n, TensorProto.UINT8, [1, "slots", w]) for n, w in self._inputs.items()
        ]
        result = helper.make_tensor_value_info(self._nodes[-1].output[0], TensorProto.UINT8, None)
        graph = helper.make_graph(self._nodes, "network", sources, [result], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
