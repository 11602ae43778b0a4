"""Between Arrow and Spark."""

from collections.abc import Callable, Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

LEXICON = ["language", "domain"]


def map_batches(
    frame: DataFrame, transform: Callable[[Iterator[pa.RecordBatch]], Iterable[pa.RecordBatch]], schema: pa.Schema
) -> DataFrame:
    return frame.mapInArrow(transform, from_arrow_schema(schema))  # type: ignore[arg-type]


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
