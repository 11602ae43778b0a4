"""A trained student as the files that ship."""

import io

import numpy as np
import torch
from torch import Tensor, nn

from aspectlex.base.arrays import Array
from aspectlex.text.extractor import heads
from aspectlex.text.extractor.network import DILATIONS, WIDTH
from extractor.student import Lessons, Student
from onnx_bytes import Coding, Graph, Value, step_of

_CALIBRATION_TEXTS = 400


def _signed(values: Tensor) -> Coding:
    return Coding(step_of(values, 127), heads.ZERO)


def _weights(layer: nn.Module) -> tuple[Array, Array]:
    return layer.state_dict()["weight"].numpy(), layer.state_dict()["bias"].numpy()


@torch.no_grad()
def export(student: Student, lessons: Lessons) -> tuple[bytes, bytes]:
    """The contents of `network.FILES`. Scales are fixed here, from the first of the lessons."""
    bounds = lessons.units.bounds[: _CALIBRATION_TEXTS + 1]
    vectors, filled, slots = student.eval().laid_out(torch.from_numpy(lessons.rows[: bounds[-1]]).long(), bounds)
    graph, mask = Graph(vectors=WIDTH, filled=1), Value("filled", Coding(1))
    x = embedded = Value("vectors", _signed(vectors[slots]))
    blocks = list(student.layers(vectors, filled))
    for block, (hidden, added, after) in enumerate(blocks):
        seen = graph.combine("Mul", x, mask, x.coding)
        hidden_coding = Coding(step_of(hidden[slots], 255))
        coded = graph.convolve(seen, *_weights(student.convolutions[block]), hidden_coding, DILATIONS[block])
        mixed = graph.convolve(coded, *_weights(student.mixers[block]), _signed(added[slots]))
        x = graph.combine("Add", x, mixed, _signed(after[slots]))

    outputs, steps = student.projection(blocks[-1][2][slots]), np.full(heads.OUTPUTS, heads.LOGIT_STEP)
    for part in (heads.QUERY, heads.KEY):
        steps[part] = step_of(outputs[:, part], 127)
    weights, bias = _weights(student.projection)
    graph.convolve(x, weights / steps[:, None], bias / steps, Coding(1, heads.ZERO))

    table = student.table()
    table_step = step_of(table, 127)
    tables = io.BytesIO()
    np.savez(
        tables,
        known_keys=student.known.keys,
        known_rows=student.known.rows,
        embeddings=(table / table_step).round().clamp(-127, 127).to(torch.int8).numpy(),
        embedding_scale=np.float32(table_step / embedded.coding.step),
        link_offsets=(student.links.offsets / steps[heads.KEY.start]).round().int().numpy(),
        link_bias=student.links.bias.double().numpy(),
        link_step=steps[heads.QUERY.start] * steps[heads.KEY.start] / heads.LINK_WIDTH**0.5,
    )
    return graph.serialised(), tables.getvalue()
