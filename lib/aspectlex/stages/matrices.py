"""Sum AᵀA, AᵀX̃ and the W matrices over all reviews. A itself never leaves the executors."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from scipy import sparse

from aspectlex.config import ReviewSettings
from aspectlex.lexicon.evidence import Evidence, gather, shapes
from aspectlex.lexicon.nodes import Nodes
from aspectlex.model import Model, by_lexicon
from aspectlex.schemas import LexiconKey
from aspectlex.stages.classify import classifier_columns, rating_label
from aspectlex.stages.frames import LEXICON, map_batches, to_arrow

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
_ROWS_PER_BLOCK = 8192
_CELLS_HELD = 20_000_000
_NODES_COLLECTED = 200_000


def _pack(matrix: sparse.csr_array, first_row: int = 0) -> bytes:
    entries = matrix.tocoo()
    cells = np.empty(entries.nnz, _CELL)
    cells["row"], cells["column"], cells["value"] = entries.row + first_row, entries.col, entries.data
    return cells.tobytes()


def _sum(blocks: list[bytes], shape: tuple[int, int] | None = None) -> sparse.csr_array:
    cells = np.frombuffer(b"".join(blocks), _CELL)
    return sparse.coo_array((cells["value"], (cells["row"], cells["column"])), shape).tocsr()


def _blocks(key: LexiconKey, evidence: Evidence) -> Iterator[pa.RecordBatch]:
    for name, matrix in evidence.items():
        starts = range(0, matrix.shape[0], _ROWS_PER_BLOCK)
        packed = ((start, _pack(matrix[start : start + _ROWS_PER_BLOCK], start)) for start in starts)
        rows = [dict(zip(BLOCKS.names, (*key, name, start, cells), strict=True)) for start, cells in packed if cells]
        yield pa.RecordBatch.from_pylist(rows, BLOCKS)


def _batch_evidence(rows: pa.RecordBatch, key: LexiconKey, model: Model, nodes: Nodes, balance: bool) -> Evidence:
    parses, classifier = model.parses(key, rows), model.classifier(key)
    scores, clauses = classifier.scores(parses)
    labels = rows["is_positive"] if "is_positive" in rows.schema.names else pa.array(scores >= 0)
    positive, labelled = labels.fill_null(False).to_numpy(False), labels.is_valid().to_numpy(False)
    return gather(parses, nodes, positive, labelled * (classifier.class_weights(positive) if balance else 1.0), clauses)


def summed_blocks(
    parsed: DataFrame, model: Broadcast[Model], nodes: Broadcast[dict[LexiconKey, Nodes]], settings: ReviewSettings
) -> DataFrame:
    def partial_sums(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        current: LexiconKey = ("", "")
        held: Evidence = {}
        for key, _, rows in (part for batch in batches for part in by_lexicon(batch) if part[0] in nodes.value):
            if key != current or sum(matrix.nnz for matrix in held.values()) > _CELLS_HELD:
                yield from _blocks(current, held)
                current, held = key, {}
            found = _batch_evidence(rows, key, model.value, nodes.value[key], settings.balance_classes)
            held = {name: held[name] + matrix if held else matrix for name, matrix in found.items()}
        yield from _blocks(current, held)

    def total(group: pd.DataFrame) -> pd.DataFrame:
        return group.head(1).assign(cells=[_pack(_sum(group["cells"].tolist()))])

    label = rating_label(settings.supervision)
    columns = [*LEXICON, *classifier_columns(model.value.reads_text), "candidates", "features", "opinions"]
    rows = parsed.select(*columns, *([] if label is None else [label.alias("is_positive")]))
    partial = map_batches(rows, partial_sums, BLOCKS)
    return partial.groupBy(*BLOCKS.names[:-1]).applyInPandas(total, from_arrow_schema(BLOCKS))


def collected(blocks: DataFrame, nodes: dict[LexiconKey, Nodes]) -> Iterator[tuple[LexiconKey, Evidence]]:
    """Each lexicon's sums, in the order of `nodes`. The driver holds only a few lexicons' at a time."""
    keys = list(nodes)
    rounds = np.cumsum([len(nodes[key]) for key in keys]) // _NODES_COLLECTED
    for number in np.unique(rounds):
        wanted = [key for key, own in zip(keys, rounds, strict=True) if own == number]
        chosen = blocks.where(F.col("domain").isin([key[1] for key in wanted])).select(*BLOCKS.names)
        cells: dict[tuple[str, ...], list[bytes]] = {}
        for row in to_arrow(chosen).to_pylist():
            cells.setdefault((row["language"], row["domain"], row["matrix"]), []).append(row["cells"])
        for key in wanted:
            yield (
                key,
                {name: _sum(cells.pop((*key, name), []), shape) for name, shape in shapes(len(nodes[key])).items()},
            )
