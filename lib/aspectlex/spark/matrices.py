"""Sum AᵀA, AᵀX̃ and the W matrices over all reviews. A itself never leaves the executors."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame
from scipy import sparse

from aspectlex.applying.model import Model, by_lexicon
from aspectlex.base.schemas import LexiconKey
from aspectlex.base.settings import ReviewSettings
from aspectlex.lexicon.evidence import Evidence, gather, shapes, thinned
from aspectlex.lexicon.nodes import Nodes
from aspectlex.spark.classify import classifier_columns, rating_label
from aspectlex.spark.frames import LEXICON, map_batches

# A row per cell would be millions of rows through the JVM, so cells travel in blocks of whole matrix rows.
BLOCKS = pa.schema(
    [
        ("language", pa.string()),
        ("domain", pa.string()),
        ("matrix", pa.string()),
        ("block", pa.int32()),
        ("cells", pa.binary()),
    ]
)
_CELL = np.dtype([("row", "<i4"), ("column", "<i4"), ("value", "<i8")])
_ROWS_PER_BLOCK, _CELLS_PER_BLOCK = 8192, 500_000
_CELLS_HELD = 8_000_000
_NODES_COLLECTED = 200_000

Blocks = Iterator[pa.RecordBatch]


def _pack(entries: sparse.coo_array, first_row: int = 0) -> bytes:
    cells = np.empty(entries.nnz, _CELL)
    cells["row"], cells["column"], cells["value"] = entries.row + first_row, entries.col, entries.data
    return cells.tobytes()


def _sum(blocks: list[bytes], shape: tuple[int, int] | None = None) -> sparse.csr_array:
    cells = np.frombuffer(b"".join(blocks), _CELL)
    return sparse.coo_array((cells["value"], (cells["row"], cells["column"])), shape).tocsr()


def _added(matrices: list[sparse.csr_array]) -> sparse.csr_array:
    """By halves, so that no cell is copied more than a few times."""
    half = len(matrices) // 2
    return _added(matrices[:half]) + _added(matrices[half:]) if half else matrices[0]


def _blocks(key: LexiconKey, held: list[Evidence]) -> Blocks:
    rows = []
    for name in held[0] if held else ():
        matrix = _added([evidence[name] for evidence in held])
        for start in range(0, matrix.shape[0], _ROWS_PER_BLOCK):
            if cells := _pack(matrix[start : start + _ROWS_PER_BLOCK].tocoo(), start):
                rows.append(dict(zip(BLOCKS.names, (*key, name, start, cells), strict=True)))
    yield from pa.Table.from_pylist(rows, BLOCKS).to_batches(8)


def summed_blocks(
    parsed: DataFrame,
    model: Broadcast[Model],
    nodes: Broadcast[dict[LexiconKey, Nodes]],
    settings: ReviewSettings,
    meetings: bool,
) -> DataFrame:
    def evidence_of(rows: pa.RecordBatch, key: LexiconKey) -> Evidence:
        parses, classifier = model.value.parses(key, rows), model.value.classifier(key)
        scores, clauses = classifier.scores(parses)
        labels = rows["is_positive"] if "is_positive" in rows.schema.names else pa.array(scores >= 0)
        positive, labelled = labels.fill_null(False).to_numpy(False), labels.is_valid().to_numpy(False)
        weights = labelled * (classifier.class_weights(positive) if settings.balance_classes else 1.0)
        return gather(parses, nodes.value[key], positive, weights, clauses, meetings)

    def partial_sums(batches: Iterator[pa.RecordBatch]) -> Blocks:
        held: dict[LexiconKey, list[Evidence]] = {}
        cells = 0
        for key, _, rows in (part for batch in batches for part in by_lexicon(batch) if part[0] in nodes.value):
            held.setdefault(key, []).append(found := evidence_of(rows, key))
            cells += sum(matrix.nnz + matrix.shape[0] // 3 for matrix in found.values())
            while cells > _CELLS_HELD and held:
                yield from _blocks(*held.popitem())
            cells *= bool(held)
        while held:
            yield from _blocks(*held.popitem())

    def totals(batches: Blocks) -> Blocks:
        """Of sorted blocks. They are added as they come, so a task never holds all of one block's parts."""
        rows = (row for batch in batches for row in batch.to_pylist())
        for key, parts in groupby(rows, itemgetter(*BLOCKS.names[:-1])):
            held: list[bytes] = []
            for part in parts:
                held.append(part["cells"])
                if sum(map(len, held[1:])) > _CELLS_HELD * _CELL.itemsize:
                    held = [_pack(_sum(held).tocoo())]
            total = _pack(thinned(key[2], _sum(held).tocoo(), _CELLS_PER_BLOCK))
            yield pa.RecordBatch.from_pylist([dict(zip(BLOCKS.names, (*key, total), strict=True))], BLOCKS)

    label = rating_label(settings.supervision)
    columns = [*LEXICON, *classifier_columns(model.value.reads_text), "candidates", "features", "opinions"]
    rows = parsed.select(*columns, *([] if label is None else [label.alias("is_positive")]))
    keys = BLOCKS.names[:-1]
    return map_batches(
        map_batches(rows, partial_sums, BLOCKS).repartition(*keys).sortWithinPartitions(*keys), totals, BLOCKS
    )


def collected(
    blocks: Callable[[set[str]], Iterable[pa.RecordBatch]], nodes: dict[LexiconKey, Nodes]
) -> Iterator[tuple[LexiconKey, Evidence]]:
    """Each lexicon's sums, in the order of `nodes`. `blocks` gives at least those of a few domains at a time."""
    keys = list(nodes)
    rounds = np.cumsum([len(nodes[key]) for key in keys]) // _NODES_COLLECTED
    for number in np.unique(rounds):
        cells: dict[LexiconKey, dict[str, list[bytes]]] = {
            k: {} for k, own in zip(keys, rounds, strict=True) if own == number
        }
        for row in (row for batch in blocks({domain for _, domain in cells}) for row in batch.to_pylist()):
            if (key := (row["language"], row["domain"])) in cells:
                cells[key].setdefault(row["matrix"], []).append(row["cells"])
        for key, own in cells.items():
            yield key, {name: _sum(own.pop(name, []), shape) for name, shape in shapes(len(nodes[key])).items()}
