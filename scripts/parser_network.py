"""The trainable form of the fast parser's network, and its export to 8-bit integers."""

import io
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn.functional import pad

from aspectlex.base.arrays import Array
from aspectlex.text.en.fast_parser import (
    AFFIX_ROWS,
    CHILD,
    DILATIONS,
    HEAD_WIDTH,
    KEY,
    PARENT,
    QUERY,
    TAG_SCORES,
    WIDTH,
    WINDOW,
    WORD_ROWS,
    ZERO_POINT,
    offset_table,
)
from aspectlex.text.en.syntax import LABELS

# With 8-bit weights, processors without VNNI saturate their 16-bit sums and parse differently.
WEIGHT_LIMIT = 63


class Student(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(WORD_ROWS + AFFIX_ROWS, WIDTH, mode="sum")
        nn.init.normal_(self.embeddings.weight, 0.03, 0.05)
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.projection = nn.Linear(WIDTH, TAG_SCORES.stop)
        self.offset_bias = nn.Parameter(-0.2 * torch.arange(-WINDOW, WINDOW + 1).abs())
        self.labeller = nn.Linear(HEAD_WIDTH, len(LABELS))
        self.offset_mask = torch.from_numpy(np.where(offset_table(), 0, -1e4)).float()

    def layers(self, rows: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """The vectors before and after each convolution, and what each convolution added."""
        weights = (rows >= 0).float()
        if self.training:  # hide some words, so that affixes and shape learn to stand in for unknown ones
            weights[:, :2] *= torch.rand(len(rows), 1) > 0.02
        states, additions = [self.embeddings(rows.clamp(min=0), per_sample_weights=weights).relu()], []
        for convolution, dilation in zip(self.convolutions, DILATIONS, strict=True):
            padded = pad(states[-1], (0, 0, dilation, dilation))
            window = torch.cat([padded[: -2 * dilation], states[-1], padded[2 * dilation :]], dim=1)
            additions.append(convolution(window).relu())
            states.append(states[-1] + additions[-1])
        return states, additions

    def forward(self, rows: Tensor, limits: Tensor, true_choices: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        queries, keys, children, parents, tags = self.projection(self.layers(rows)[0][-1]).split(HEAD_WIDTH, dim=1)
        blocks = pad(keys, (0, 0, WINDOW, WINDOW)).view(-1, WINDOW, HEAD_WIDTH)
        near_keys = torch.cat([blocks[:-2], blocks[1:-1], blocks[2:]], dim=1)
        products = queries.reshape(-1, WINDOW, HEAD_WIDTH) @ near_keys.transpose(1, 2)
        columns = torch.arange(len(rows))[:, None] % WINDOW + torch.arange(2 * WINDOW + 1)
        heads = products.view(len(rows), -1).gather(1, columns) + self.offset_bias + self.offset_mask[limits]
        true_parents = pad(parents, (0, 0, WINDOW, WINDOW)).index_select(0, torch.arange(len(rows)) + true_choices)
        return tags, heads, self.labeller((children + true_parents).relu())


def step_of(values: Tensor, levels: int) -> float:
    """The quantisation step that clips one value in 100,000."""
    return float(np.quantile(values.abs().numpy(), 0.99999)) / levels


class Graph:
    """An ONNX graph over unsigned bytes. A value is its name and its quantisation step."""

    def __init__(self) -> None:
        self.nodes: list = []
        self.constants: list = []

    def constant(self, value: Array | float, dtype: type) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def coding(self, step: float, zero: int = 0) -> list[str]:
        return [self.constant(step, np.float32), self.constant(zero, np.uint8)]

    def node(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], None, None, "com.microsoft", **attributes))
        return name

    def convolve(self, x: tuple[str, float], weights: Array, bias: Array, dilation: int, out: list[str]) -> str:
        """`weights` is (outputs, inputs, window). An output whose zero is 0 is clipped there, which is the ReLU."""
        steps = np.abs(weights).max(axis=(1, 2)) / WEIGHT_LIMIT
        kernel = [
            self.constant(np.rint(weights / steps[:, None, None]), np.int8),
            self.constant(steps, np.float32),
            self.constant(0, np.int8),
        ]
        inputs = [x[0], *self.coding(x[1]), *kernel, *out, self.constant(np.rint(bias / steps / x[1]), np.int32)]
        margin = dilation * (weights.shape[2] // 2)
        return self.node("QLinearConv", inputs, channels_last=1, dilations=[dilation], pads=[margin, margin])

    def serialised(self) -> bytes:
        source = helper.make_tensor_value_info("vectors", TensorProto.UINT8, [1, "slots", WIDTH])
        result = helper.make_tensor_value_info(self.nodes[-1].output[0], TensorProto.UINT8, None)
        graph = helper.make_graph(self.nodes, "parser", [source], [result], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


@torch.no_grad()
def export(student: Student, calibration_rows: Tensor) -> tuple[bytes, bytes]:
    """The contents of parser.onnx and parser.npz. Scales are fixed here, so none comes from a batch."""
    states, additions = student.layers(calibration_rows)
    weights = {name: value.numpy() for name, value in student.state_dict().items()}
    graph = Graph()
    x = ("vectors", step_of(states[0], 255))
    embedding_step = step_of(student.embeddings.weight, 127)
    embedding_scale = embedding_step / x[1]
    for layer, dilation in enumerate(DILATIONS):
        kernel = weights[f"convolutions.{layer}.weight"].reshape(WIDTH, 3, WIDTH).transpose(0, 2, 1)
        coding, step = graph.coding(step_of(additions[layer], 255)), step_of(states[layer + 1], 255)
        added = graph.convolve(x, kernel, weights[f"convolutions.{layer}.bias"], dilation, coding)
        x = (graph.node("QLinearAdd", [x[0], *graph.coding(x[1]), added, *coding, *graph.coding(step)]), step)

    outputs, steps = student.projection(states[-1]), np.zeros(TAG_SCORES.stop)
    for part in (QUERY, KEY, slice(CHILD.start, PARENT.stop), TAG_SCORES):
        steps[part] = step_of(outputs[:, part], 127)
    kernel = (weights["projection.weight"] / steps[:, None])[:, :, None]
    graph.convolve(x, kernel, weights["projection.bias"] / steps, 1, graph.coding(1, ZERO_POINT))

    label_step = np.abs(weights["labeller.weight"]).max() / 127
    tables = io.BytesIO()
    np.savez(
        tables,
        embeddings=np.rint(weights["embeddings.weight"] / embedding_step).clip(-127, 127).astype(np.int8),
        embedding_scale=np.float32(embedding_scale),
        offset_bias=np.rint(weights["offset_bias"] / steps[QUERY.start] / steps[KEY.start]),
        label_weights=np.rint(weights["labeller.weight"].T / label_step).astype(np.int8),
        label_bias=np.rint(weights["labeller.bias"] / label_step / steps[CHILD.start]).astype(np.float32),
    )
    return graph.serialised(), tables.getvalue()
