"""A draft's tables as DataFrames. Files never change, so a table is updated by replacing some of its files."""

import math
from collections.abc import Iterable, Sequence

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from aspectlex.spark.hadoop import literal_path, spark_uri
from aspectlex.store.draft import Draft
from aspectlex.store.layout import table_folder
from aspectlex.text.parses import PARSE_SCHEMA

FILE_NAME = "_file"
_MOST_SMALL_FILES = 16
_FILE_BYTES = 64 << 20
_BULKY = [*PARSE_SCHEMA.names, "title", "text", "sentence", "cells", "row"]
_PARQUET = {
    # A task reads whole row groups, so small ones keep the cores evenly busy.
    "parquet.block.size": str(16 << 20),
    "parquet.page.size.row.check.min": "4",  # a row of the matrices can be megabytes
    "parquet.size.statistics.enabled": "false",
    # Values that seldom repeat gain nothing from a dictionary, nor long ones from their least and greatest.
    **{
        f"parquet.enable.dictionary#{name}": "false"
        for name in (*_BULKY, "review_id", "user_id", "digest", "row_hash", "copy_key", "_place", "_draw")
    },
    **{f"parquet.column.statistics.enabled#{name}": "false" for name in _BULKY},
}


def read_files(spark: SparkSession, locations: Sequence[str], schema: pa.Schema) -> DataFrame:
    """With each row's file in `FILE_NAME`. Spark makes file names unique."""
    reader = spark.read.schema(from_arrow_schema(schema)).option("recursiveFileLookup", "true")
    return reader.parquet(*map(literal_path, locations)).withColumn(FILE_NAME, F.col("_metadata.file_name"))


def named(paths: Iterable[str], file_names: Iterable[str]) -> list[str]:
    wanted = set(file_names)
    return [path for path in paths if path.rpartition("/")[2] in wanted]


class Tables:
    def __init__(self, spark: SparkSession, draft: Draft) -> None:
        self._spark, self._draft = spark, draft

    def read(self, table: str | Sequence[str], schema: pa.Schema) -> DataFrame:
        """A table of the draft, or these paths."""
        paths = self._draft.state.files[table] if isinstance(table, str) else table
        return read_files(self._spark, self._draft.locations(paths), schema)

    def read_as_stored(self, paths: Sequence[str]) -> DataFrame:
        """With the columns that the files have, whichever release wrote them."""
        reader = self._spark.read.options(mergeSchema=True, recursiveFileLookup=True)
        return reader.parquet(*map(literal_path, self._draft.locations(paths)))

    def _sizes(self, folder: str) -> dict[str, int]:
        store = self._draft.store
        entries = store.files.children(f"{store.runs}/{folder}")
        return {f"{folder}/{entry.name}": entry.size for entry in entries if entry.name.startswith("part-")}

    def add(self, table: str, frame: DataFrame, is_addition: bool = False, rows_per_file: int = 0) -> list[str]:
        """Write files for the table, and return their paths. They count once the draft lists them."""
        folder = f"{self._draft.name}/{table_folder(table, is_addition)}"
        before = self._sizes(folder)
        writer = frame.drop(FILE_NAME).write.mode("append").options(maxRecordsPerFile=rows_per_file, **_PARQUET)
        writer.parquet(spark_uri(f"{self._draft.store.runs}/{folder}"))
        return sorted(self._sizes(folder).keys() - before.keys())

    def write(self, table: str, frame: DataFrame, rows_per_file: int = 0) -> None:
        self._draft.set_files(table, self.add(table, frame, rows_per_file=rows_per_file))

    def holding(self, paths: Sequence[str], schema: pa.Schema, key: Column, keys: DataFrame) -> list[str]:
        """Those of the files that have a row whose key is in the one-column frame."""
        rows = self.read(paths, schema).select(key.alias("key"), FILE_NAME)
        found = rows.join(keys.toDF("key"), "key", "left_semi").select(FILE_NAME).distinct()
        return named(paths, (row[0] for row in found.collect()))

    def to_rewrite(
        self, paths: Sequence[str], changed: Sequence[str], small_bytes: int = 8 << 20
    ) -> tuple[list[str], int]:
        """The changed files, with the small ones if there are many; and the number of files that they should become."""
        folders = {path.rpartition("/")[0] for path in paths}
        sizes = {path: size for folder in folders for path, size in self._sizes(folder).items()}
        small = [path for path in paths if sizes[path] < small_bytes]
        chosen = sorted({*changed, *(small if len(small) > _MOST_SMALL_FILES else [])})
        size, cores = sum(map(sizes.__getitem__, chosen)), self._spark.sparkContext.defaultParallelism
        return chosen, max(1, math.ceil(size / _FILE_BYTES), min(cores, size // (2 * small_bytes)))
