"""The trainable form of the fast parser's network, and its export to 8-bit integers."""

import io

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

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
from onnx_bytes import Coding, Graph, Value, step_of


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


@torch.no_grad()
def export(student: Student, calibration_rows: Tensor) -> tuple[bytes, bytes]:
    """The contents of parser.onnx and parser.npz. Scales are fixed here, so none comes from a batch."""
    states, additions = student.layers(calibration_rows)
    weights = {name: value.numpy() for name, value in student.state_dict().items()}
    graph, x = Graph(vectors=WIDTH), Value("vectors", Coding(step_of(states[0], 255)))
    embedding_step = step_of(student.embeddings.weight, 127)
    embedding_scale = embedding_step / x.coding.step
    for layer, dilation in enumerate(DILATIONS):
        kernel, bias = (weights[f"convolutions.{layer}.{part}"] for part in ("weight", "bias"))
        added = graph.convolve(x, kernel, bias, Coding(step_of(additions[layer], 255)), dilation)
        x = graph.combine("Add", x, added, Coding(step_of(states[layer + 1], 255)))

    outputs, steps = student.projection(states[-1]), np.zeros(TAG_SCORES.stop)
    for part in (QUERY, KEY, slice(CHILD.start, PARENT.stop), TAG_SCORES):
        steps[part] = step_of(outputs[:, part], 127)
    kernel = weights["projection.weight"] / steps[:, None]
    graph.convolve(x, kernel, weights["projection.bias"] / steps, Coding(1, ZERO_POINT))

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
