"""Input files to one row per row read, in `INGESTED`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from urllib.parse import unquote

import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.types import BinaryType

from aspectlex.config import InputSettings
from aspectlex.errors import UserError
from aspectlex.reading.files import (
    CSV,
    JSON_LINES,
    LARGEST_CSV,
    PARQUET,
    Record,
    csv_records,
    format_of,
    json_record,
    too_large,
)
from aspectlex.reading.reviews import REPEATED_ID, ingested_schema, review_batches
from aspectlex.stages.frames import map_batches
from aspectlex.stages.store import hadoop_path, literal_path

_BYTES_PER_TASK = 32 << 20
_GZIP_RATIO = 3


def _list_files(spark: SparkSession, name: str) -> tuple[str, list[tuple[str, int]]]:
    """The input as Spark should be given it, and its files with their sizes."""
    files, path = hadoop_path(spark, name)
    pattern = literal_path(name) if files.exists(path) else name
    try:
        listing = spark.read.format("binaryFile").option("recursiveFileLookup", "true").load(pattern)
    except AnalysisException as error:
        raise UserError(f"no such input: {name}") from error
    if len(found := listing.inputFiles()) == 1:  # spares a Spark job
        only = unquote(found[0])
        return pattern, [(only, files.getFileStatus(hadoop_path(spark, only)[1]).getLen())]
    return pattern, [(row.path, row.length) for row in listing.select("path", "length").collect()]


def _parquet_as_json(spark: SparkSession, pattern: str) -> DataFrame:
    table = spark.read.parquet(pattern)
    columns = [
        table[f"`{c.name}`"].cast("string").alias(c.name)
        if isinstance(c.dataType, BinaryType)
        else table[f"`{c.name}`"]
        for c in table.schema
    ]
    as_json = F.to_json(F.struct(*columns), {"ignoreNullFields": "false", "timeZone": "UTC"})
    return table.select(F.col("_metadata.file_path").alias("source"), as_json.cast("binary").alias("content"))


def raw_rows(spark: SparkSession, inputs: Sequence[str]) -> tuple[DataFrame, int]:
    """A `source` and `content` for each JSON line, Parquet row or whole CSV file; and a fitting number of tasks."""
    paths, frames, size = defaultdict(list), [], 0
    for name in inputs:
        pattern, files = _list_files(spark, name)
        kinds = [format_of(path) for path, _ in files]
        if set(kinds) == {PARQUET}:  # read as a whole, so that partition folders become columns
            frames.append(_parquet_as_json(spark, pattern))
        for (path, length), kind in zip(files, kinds, strict=True):
            if kind == CSV and length > LARGEST_CSV:
                raise too_large(path)
            size += length * (_GZIP_RATIO if kind == PARQUET or path.endswith(".gz") else 1)
            if kind != PARQUET:
                paths[kind].append(literal_path(path))
            elif len(set(kinds)) > 1:
                frames.append(_parquet_as_json(spark, literal_path(path)))
    if paths[JSON_LINES]:
        lines = spark.read.text(paths[JSON_LINES])
        frames.append(
            lines.select(F.col("_metadata.file_path").alias("source"), F.col("value").cast("binary").alias("content"))
        )
    if paths[CSV]:
        frames.append(
            spark.read.format("binaryFile")
            .load(paths[CSV])
            .select(F.col("_metadata.file_path").alias("source"), "content")
        )
    if not frames:
        raise UserError("the input has no rows")
    cores = spark.sparkContext.defaultParallelism
    return reduce(DataFrame.unionByName, frames), cores * (1 + size // (_BYTES_PER_TASK * cores))


def _records(batches: Iterator[pa.RecordBatch], encoding: str | None) -> Iterator[Record]:
    uri = name = kind = ""
    for batch in batches:
        for source, content in zip(batch["source"].to_pylist(), batch["content"].to_pylist(), strict=True):
            if source != uri:
                uri, name = source, unquote(source).removeprefix("file://").removeprefix("file:")
                kind = format_of(name)
            if kind == CSV:
                yield from csv_records(name, content, encoding)
            elif content.strip():
                yield json_record(name, content)


def as_reviews(raw: DataFrame, settings: InputSettings) -> DataFrame:
    return map_batches(
        raw, lambda batches: review_batches(_records(batches, settings.encoding), settings), ingested_schema(settings)
    )


def with_unique_ids(reviews: DataFrame, tasks: int, kept_columns: Sequence[str] = ()) -> DataFrame:
    """Of rows that share a given id, the latest stays. Equal rows with no id are all kept, and numbered.

    The shuffle also spreads a file that cannot be split over every core.
    """
    spread = reviews.withColumn("_id", F.coalesce("review_id", F.hash("row").cast("string"))).repartition(tasks, "_id")
    ties: list[Column | str] = [
        "digest",
        "rating",
        "item_name",
        "parent_id",
        "label",
        *kept_columns,
        F.to_json("sub_ratings"),
    ]
    order = Window.partitionBy("_id").orderBy(F.col("reason").isNotNull(), F.col("date").desc_nulls_last(), *ties)
    place = F.col("_place")
    repeats = (place > 1) & F.col("reason").isNull()
    loses = repeats & ~F.col("id_is_derived")
    as_read = F.to_json(F.struct("review_id", "item_id", "user_id", "date", "rating", "title", "text"))
    return (
        spread.withColumn("_place", F.row_number().over(order))
        .withColumns({
            "review_id": F.when(repeats & ~loses, F.concat_ws("-", "review_id", place)).otherwise(F.col("review_id")),
            "row": F.when(loses, as_read).otherwise(F.col("row")),
            "language": F.when(~loses, F.col("language")),
            "reason": F.when(loses, REPEATED_ID).otherwise(F.col("reason")),
        })
        .drop("_id", "_place")
    )  # fmt: skip
