"""Any input to one row per row read, in `INGESTED`. Spark only fetches: `reading` makes sense of what it brings."""

import codecs
import io
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import chain, groupby
from urllib.parse import unquote

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import TimestampType

from aspectlex.base.decoding import MARK_INVALID, unknown_encoding
from aspectlex.base.errors import UserError
from aspectlex.base.locations import Entry, absolute, file_system, is_hidden, is_local
from aspectlex.base.passwords import PASSWORD_VARIABLE, is_secret, redacted
from aspectlex.base.settings import InputSettings
from aspectlex.reading import files
from aspectlex.reading.account import no_text_column
from aspectlex.reading.columns import mapping_of
from aspectlex.reading.json_files import json_record
from aspectlex.reading.records import LARGEST_WHOLE, LONGEST_LINE, Record, too_large
from aspectlex.reading.reviews import ingested_schema, review_batches
from aspectlex.spark.frames import map_batches
from aspectlex.spark.hadoop import literal_path, qualified
from aspectlex.spark.session import root_cause

CATALOG_PREFIX, JDBC_PREFIX = "table:", "jdbc:"
SPLIT_FROM = 32 << 20
"""Bytes from which Spark splits a file among tasks, if its format allows."""
_BYTES_PER_TASK = 8 << 20
_WHOLE = "whole"
_URL_PARAMETER = re.compile(r"(?<=[?&;])(\w+)=([^&;]*)[&;]?")

Batches = Iterator[pa.RecordBatch]


def _as_reviews(frame: DataFrame, records: Callable[[Batches], Iterable[Record]], settings: InputSettings) -> DataFrame:
    return map_batches(frame, lambda batches: review_batches(records(batches), settings), ingested_schema(settings))


def _rows(batches: Batches) -> Iterator[tuple]:
    return (row for batch in batches for row in zip(*(column.to_pylist() for column in batch.columns), strict=True))


def _way_to_read(entry: Entry, settings: InputSettings) -> str:
    name = entry.location
    if entry.size < SPLIT_FROM or is_hidden(entry.name) or (is_local(name) and name.endswith(".gz")):
        return _WHOLE
    with files.reading(name), file_system(name).open(name) as stream:
        content = files.unpacked(stream)
        kind, opened = files.open_as(name, content, settings)
        if kind in (files.PARQUET, files.ORC) and content is stream:
            return kind
        is_utf8 = kind == files.JSON_LINES and codecs.lookup(opened.encoding).name.startswith("utf-8")
        return kind if is_utf8 and (content is stream) != name.endswith(".gz") else _WHOLE


def _local_files(spark: SparkSession, entries: list[Entry], settings: InputSettings) -> DataFrame:
    """The workers open these themselves, so no file is ever held whole."""
    names = [entry.location for entry in sorted(entries, key=lambda entry: -entry.size)]
    by_size = sum(entry.size for entry in entries) // _BYTES_PER_TASK
    tasks = min(len(names), max(spark.sparkContext.defaultParallelism, by_size))

    def records(batches: Batches) -> Iterator[Record]:
        return (record for (task,) in _rows(batches) for record in files.file_records(names[task::tasks], settings))

    return _as_reviews(spark.range(0, tasks, 1, tasks), records, settings)


def _fetched_files(spark: SparkSession, entries: list[Entry], settings: InputSettings) -> DataFrame:
    for entry in entries:
        if entry.size > LARGEST_WHOLE:
            raise too_large(entry.location)
        if is_hidden(entry.name):
            raise UserError(f"Spark cannot read {entry.location}, as its name marks it as hidden: rename it")

    def records(batches: Batches) -> Iterator[Record]:
        for name, content in _rows(batches):
            yield from files.stream_records(name, io.BytesIO(content), settings)

    contents = spark.read.format("binaryFile").load([literal_path(entry.location) for entry in entries])
    return _as_reviews(contents.select("path", "content"), records, settings)


def _per_file(rows: Iterable[tuple], record: Callable[[str, tuple], Record | None]) -> Iterator[Record]:
    """Each row starts with its file's URI."""
    for uri, of_file in groupby(rows, lambda row: row[0]):
        name = absolute(unquote(uri)) if "/" in uri and not uri.startswith(JDBC_PREFIX) else uri
        yield from files.with_partition_values(filter(None, map(partial(record, name), of_file)), name)


def _split_lines(spark: SparkSession, paths: list[str], settings: InputSettings) -> DataFrame:
    def record(name: str, row: tuple) -> Record | None:
        was_cut = len(row[1]) > 4 * LONGEST_LINE
        try:
            line = row[1].decode("utf-8", MARK_INVALID if settings.encoding or was_cut else "strict")
        except UnicodeError as error:
            raise unknown_encoding(name) from error
        return json_record(name, 0, line.lstrip("\ufeff")) if line.strip() else None

    line = F.substring(F.col("value").cast("binary"), 1, 4 * LONGEST_LINE + 8)
    lines = spark.read.text(paths).select(F.col("_metadata.file_path"), line)
    return _as_reviews(lines, lambda batches: _per_file(_rows(batches), record), settings)


def table_reviews(table: DataFrame, settings: InputSettings, source: str | None) -> DataFrame:
    """Only the columns in use are fetched. With no `source`, the table was read from files."""
    mapping = mapping_of(tuple(table.columns), settings, source or "the input").columns
    if "text" not in mapping:
        raise no_text_column(source or "the input", table.columns)
    names = list(dict.fromkeys(mapping.values()))
    columns = [F.lit(source) if source else F.col("_metadata.file_path")]
    for name in names:
        column, is_time = table[f"`{name.replace('`', '``')}`"], isinstance(table.schema[name].dataType, TimestampType)
        columns.append(column.cast("date") if is_time and source and name == mapping.get("date") else column)

    def records(batches: Batches) -> Iterator[Record]:
        listed = chain.from_iterable(batch.to_pylist(maps_as_pydicts="lossy") for batch in batches)
        rows = (tuple(row.values()) for row in listed)
        return _per_file(rows, lambda name, row: Record(name, 0, dict(zip(names, row[1:], strict=True))))

    return _as_reviews(table.select(*(column.alias(f"c{n}") for n, column in enumerate(columns))), records, settings)


def _database_table(spark: SparkSession, url: str, settings: InputSettings) -> DataFrame:
    """A password moves from the URL to an option, which Spark hides in its logs and its web pages."""
    options = {"fetchsize": "10000"} | {name: str(value) for name, value in settings.jdbc.items()}
    options |= {name: unquote(value) for name, value in _URL_PARAMETER.findall(url) if is_secret(name)}
    if PASSWORD_VARIABLE in os.environ:
        options.setdefault("password", os.environ[PASSWORD_VARIABLE])
    if not {"dbtable", "query"} & set(map(str.lower, options)):
        raise UserError("a jdbc: input needs its table: --set input.jdbc.dbtable=NAME")
    url = _URL_PARAMETER.sub(lambda found: "" if is_secret(found[1]) else found[0], url).rstrip("?&;")
    return spark.read.format("jdbc").options(url=url, **options).load()


def _named_table(spark: SparkSession, name: str, settings: InputSettings) -> DataFrame:
    try:
        is_jdbc = name.startswith(JDBC_PREFIX)
        table = _database_table(spark, name, settings) if is_jdbc else spark.table(name.removeprefix(CATALOG_PREFIX))
    except (PySparkException, Py4JJavaError) as error:
        cause = root_cause(error)
        hint = ". Add its jar with --jars, and set input.jdbc.driver" if "suitable driver" in cause else ""
        raise UserError(f"cannot read {name}: {cause[:300]}{hint}") from None
    return table_reviews(table, settings, redacted(name).partition("?")[0])


def ingested(spark: SparkSession, inputs: Sequence[str | DataFrame], settings: InputSettings) -> DataFrame:
    frames, locations = [], []
    for source in inputs:
        if not isinstance(source, str):
            frames.append(table_reviews(source, settings, "DataFrame"))
        elif source.startswith((CATALOG_PREFIX, JDBC_PREFIX)):
            frames.append(_named_table(spark, source, settings))
        else:
            locations.append(qualified(spark, source))
    groups: dict[tuple[str, bool], list[Entry]] = defaultdict(list)
    for entry in files.input_files(locations):
        groups[_way_to_read(entry, settings), is_local(entry.location)].append(entry)
    for (way, local), entries in groups.items():
        paths = [literal_path(entry.location) for entry in entries]
        if way == _WHOLE:
            frames.append((_local_files if local else _fetched_files)(spark, entries, settings))
        elif way == files.JSON_LINES:
            frames.append(_split_lines(spark, paths, settings))
        else:
            table = spark.read.format(way).options(mergeSchema=True, recursiveFileLookup=True).load(paths)
            frames.append(table_reviews(table, settings, None))
    if not frames:
        raise UserError("the input has no rows")
    return reduce(DataFrame.unionByName, frames)
