"""Between Arrow and Spark."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

LEXICON = ["language", "domain"]
_MOST_THREADS = 4


def map_batches(
    frame: DataFrame, transform: Callable[[Iterator[pa.RecordBatch]], Iterable[pa.RecordBatch]], schema: pa.Schema
) -> DataFrame:
    return frame.mapInArrow(transform, from_arrow_schema(schema))  # type: ignore[arg-type]


def to_arrow(frame: DataFrame) -> pa.Table:
    if hasattr(frame, "toArrow"):
        return frame.toArrow()
    batches = frame._collect_as_arrow()  # type: ignore[operator]  # Spark 3.5
    return pa.Table.from_batches(batches) if batches else to_arrow_schema(frame.schema).empty_table()


def conformed(frame: DataFrame, schema: pa.Schema) -> DataFrame:
    """The declared columns in their order. A missing one, or one of another type, raises."""
    selected = frame.select(*schema.names)
    for declared, found in zip(from_arrow_schema(schema), selected.schema, strict=True):
        if declared.dataType.simpleString() != found.dataType.simpleString():
            raise TypeError(
                f"column {found.name} is {found.dataType.simpleString()}, not {declared.dataType.simpleString()}"
            )
    return selected


def used(ingested: DataFrame) -> DataFrame:
    return ingested.where(F.col("reason").isNull())


def together[Result](*actions: Callable[[], Result]) -> list[Result]:
    """Run independent actions at once, so that one's planning or work on the driver leaves no core idle."""
    with ThreadPoolExecutor(_MOST_THREADS) as pool:
        return list(pool.map(lambda action: action(), actions))
