"""Between Arrow and Spark."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from aspectlex.spark.session import cancel_jobs

LEXICON = ["language", "domain"]
_MOST_THREADS = 4


def map_batches(
    frame: DataFrame, transform: Callable[[Iterator[pa.RecordBatch]], Iterable[pa.RecordBatch]], schema: pa.Schema
) -> DataFrame:
    return frame.mapInArrow(transform, from_arrow_schema(schema))  # type: ignore[arg-type]


def to_arrow(frame: DataFrame) -> pa.Table:
    return frame.toArrow()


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
        futures = [pool.submit(action) for action in actions]
        try:
            return [future.result() for future in futures]
        except KeyboardInterrupt:
            pool.shutdown(wait=False, cancel_futures=True)
            while wait([future for future in futures if future.running()], timeout=0.2).not_done:
                cancel_jobs()  # a thread ends only when its job does
            raise
