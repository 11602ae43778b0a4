"""Any input to one row per row read, in `INGESTED`. Spark only fetches: `reading` makes sense of what it brings."""

import codecs
import io
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import chain, groupby
from typing import NamedTuple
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
from aspectlex.base.passwords import (
    JDBC_PREFIX,
    PASSWORD_VARIABLE,
    keep_out_of_messages,
    redacted,
    split_url,
    without_passwords,
)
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

CATALOG_PREFIX = "table:"
SPLIT_FROM = 32 << 20
"""Bytes from which Spark splits a file among tasks, if its format allows."""
_BYTES_PER_TASK = 8 << 20
_SECONDS_A_DAY = 86_400
_WHOLE = "whole"
_HIDDEN_BY_SPARK = re.compile(r"password|passwd|pwd|secret|token", re.IGNORECASE)

Batches = Iterator[pa.RecordBatch]


class _Fetched(NamedTuple):
    """What Spark fetches of some inputs, and how a task makes records of it."""

    frame: DataFrame
    records: Callable[[Batches], Iterable[Record]]


def _as_reviews(fetched: _Fetched, settings: InputSettings, appends: bool) -> DataFrame:
    records, schema = fetched.records, ingested_schema(settings)
    return map_batches(fetched.frame, lambda batches: review_batches(records(batches), settings, appends), schema)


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


def _local_files(spark: SparkSession, entries: list[Entry], settings: InputSettings) -> _Fetched:
    """The workers open these themselves, so no file is ever held whole."""
    names = [entry.location for entry in sorted(entries, key=lambda entry: -entry.size)]
    by_size = sum(entry.size for entry in entries) // _BYTES_PER_TASK
    tasks = min(len(names), max(spark.sparkContext.defaultParallelism, by_size))

    def records(batches: Batches) -> Iterator[Record]:
        return (record for (task,) in _rows(batches) for record in files.file_records(names[task::tasks], settings))

    return _Fetched(spark.range(0, tasks, 1, tasks), records)


def _fetched_files(spark: SparkSession, entries: list[Entry], settings: InputSettings) -> _Fetched:
    for entry in entries:
        if entry.size > LARGEST_WHOLE:
            raise too_large(entry.location)
        if is_hidden(entry.name):
            raise UserError(f"Spark cannot read {entry.location}, as its name marks it as hidden: rename it")

    def records(batches: Batches) -> Iterator[Record]:
        for name, content in _rows(batches):
            yield from files.stream_records(name, io.BytesIO(content), settings)

    contents = spark.read.format("binaryFile").load([literal_path(entry.location) for entry in entries])
    return _Fetched(contents.select("path", "content"), records)


def _per_file(rows: Iterable[tuple], record: Callable[[str, tuple], Record | None]) -> Iterator[Record]:
    """Each row starts with its file's URI."""
    for uri, of_file in groupby(rows, lambda row: row[0]):
        name = absolute(unquote(uri)) if "/" in uri and not uri.startswith(JDBC_PREFIX) else uri
        yield from files.with_partition_values(filter(None, map(partial(record, name), of_file)), name)


def _split_lines(spark: SparkSession, paths: list[str], settings: InputSettings) -> _Fetched:
    def record(name: str, row: tuple) -> Record | None:
        was_cut = len(row[1]) > 4 * LONGEST_LINE
        try:
            line = row[1].decode("utf-8", MARK_INVALID if settings.encoding or was_cut else "strict")
        except UnicodeError as error:
            raise unknown_encoding(name) from error
        return json_record(name, 0, line.lstrip("\ufeff")) if line.strip() else None

    line = F.substring(F.col("value").cast("binary"), 1, 4 * LONGEST_LINE + 8)
    lines = spark.read.text(paths).select(F.col("_metadata.file_path"), line)
    return _Fetched(lines, lambda batches: _per_file(_rows(batches), record))


def _table(table: DataFrame, settings: InputSettings, source: str | None) -> _Fetched:
    """Only the columns in use are fetched. With no `source`, the table was read from files."""
    mapping = mapping_of(tuple(table.columns), settings, source or "the input").columns
    only_ids = set(table.columns) <= {mapping.get("review_id"), mapping.get("date")}
    if "text" not in mapping and not only_ids:
        raise no_text_column(source or "the input", table.columns)
    names = list(dict.fromkeys(mapping.values()))
    columns = [F.lit(source) if source else F.col("_metadata.file_path")]
    for name in names:
        column, is_time = table[f"`{name.replace('`', '``')}`"], isinstance(table.schema[name].dataType, TimestampType)
        # A cast to a date would follow the session's time zone.
        day_in_utc = F.date_from_unix_date(F.floor(F.unix_seconds(column) / _SECONDS_A_DAY).cast("int"))
        columns.append(day_in_utc if is_time and name == mapping.get("date") else column)

    def records(batches: Batches) -> Iterator[Record]:
        listed = chain.from_iterable(batch.to_pylist(maps_as_pydicts="lossy") for batch in batches)
        rows = (tuple(row.values()) for row in listed)
        return _per_file(rows, lambda name, row: Record(name, 0, dict(zip(names, row[1:], strict=True))))

    return _Fetched(table.select(*(column.alias(f"c{n}") for n, column in enumerate(columns))), records)


def _database_table(spark: SparkSession, url: str, settings: InputSettings) -> DataFrame:
    """A password moves from the URL to an option, which Spark hides in its logs and its web pages."""
    options = {"fetchsize": "10000"} | {name: str(value) for name, value in settings.jdbc.items()}
    keep_out_of_messages(url, settings.jdbc)
    address, written = split_url(url)
    options |= {option.name: option.value for option in written if _HIDDEN_BY_SPARK.search(option.name)}
    if kept := [option for option in written if not _HIDDEN_BY_SPARK.search(option.name)]:
        address += "".join(map(str, [kept[0]._replace(before=written[0].before), *kept[1:]]))
    if PASSWORD_VARIABLE in os.environ:
        options.setdefault("password", os.environ[PASSWORD_VARIABLE])
    if not {"dbtable", "query"} & set(map(str.lower, options)):
        raise UserError("a jdbc: input needs its table: --set input.jdbc.dbtable=NAME")
    return spark.read.format("jdbc").options(url=address, **options).load()


def _named_table(spark: SparkSession, name: str, settings: InputSettings) -> _Fetched:
    try:
        is_jdbc = name.startswith(JDBC_PREFIX)
        table = _database_table(spark, name, settings) if is_jdbc else spark.table(name.removeprefix(CATALOG_PREFIX))
    except (PySparkException, Py4JJavaError) as error:
        cause = root_cause(error)
        hint = ". Add its jar with --jars, and set input.jdbc.driver" if "suitable driver" in cause else ""
        raise UserError(f"cannot read {redacted(name)}: {without_passwords(cause)[:300]}{hint}") from None
    return _table(table, settings, redacted(split_url(name)[0]))


def ingested(
    spark: SparkSession, inputs: Sequence[str | DataFrame], settings: InputSettings, appends: bool = False
) -> DataFrame:
    """Only a night that `appends` may be empty, or hold deletions."""
    frames, locations = [], []
    for source in inputs:
        if not isinstance(source, str):
            frames.append(_table(source, settings, "DataFrame"))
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
            frames.append(_table(table, settings, None))
    if not frames and not appends:
        raise UserError("the input has no rows")
    frames = frames or [_Fetched(spark.range(0, 0, 1, 1), lambda _: [])]
    return reduce(DataFrame.unionByName, (_as_reviews(fetched, settings, appends) for fetched in frames))
