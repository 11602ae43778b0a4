"""Any input to one row per row read, in `INGESTED`. Spark only fetches: `reading` makes sense of what it brings.

The input is passed over twice: once to survey it, and once to read it by the plan that the survey gives.
"""

import codecs
import io
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from aspectlex.base.conventions import Conventions
from aspectlex.base.decoding import MARK_INVALID, unknown_encoding
from aspectlex.base.errors import UserError
from aspectlex.base.locations import absolute, file_system, is_hidden, is_local
from aspectlex.base.passwords import JDBC_PREFIX
from aspectlex.base.settings import InputSettings
from aspectlex.reading import containers, files
from aspectlex.reading.inputs import InputFile, input_files
from aspectlex.reading.json_files import json_record
from aspectlex.reading.plan import Plan, plan_of
from aspectlex.reading.records import LARGEST_WHOLE, LONGEST_LINE, Record, too_large
from aspectlex.reading.reviews import ingested_schema, review_batches
from aspectlex.reading.survey import Survey, survey_of
from aspectlex.spark import source_tables
from aspectlex.spark.frames import map_batches
from aspectlex.spark.hadoop import literal_path, qualified
from aspectlex.spark.source_tables import CATALOG_PREFIX

SPLIT_FROM = 32 << 20
"""Bytes from which Spark splits a file among tasks, if its format allows."""
_BYTES_PER_TASK = 8 << 20
_WHOLE = "whole"
_SURVEYS = pa.schema({"survey": pa.binary()})

Batches = Iterator[pa.RecordBatch]


class _Fetched(NamedTuple):
    """What Spark fetches of some inputs, and how a task makes records of it."""

    frame: DataFrame
    records: Callable[[Batches], Iterable[Record]]


_Source = Callable[[Plan | None], _Fetched]
"""Given no plan, it may fetch only what the survey needs."""


def _rows(batches: Batches) -> Iterator[tuple]:
    return (row for batch in batches for row in zip(*(column.to_pylist() for column in batch.columns), strict=True))


def _paths(inputs: list[InputFile]) -> list[str]:
    return [literal_path(file.location) for file in inputs]


def _way_to_read(file: InputFile, settings: InputSettings) -> str:
    name = file.location
    if file.entry.size < SPLIT_FROM or is_hidden(file.entry.name) or (is_local(name) and name.endswith(".gz")):
        return _WHOLE
    with files.reading(name), file_system(name).open(name) as stream:
        if containers.is_archive(name, stream):
            return _WHOLE
        content = containers.unpacked(stream)
        kind, opened = files.open_as(name, content, settings)
        if kind in (files.PARQUET, files.ORC) and content is stream:
            return kind
        is_utf8 = kind == files.JSON_LINES and codecs.lookup(opened.encoding).name.startswith("utf-8")
        return kind if is_utf8 and (content is stream) != name.endswith(".gz") else _WHOLE


def _local_files(spark: SparkSession, inputs: list[InputFile], settings: InputSettings) -> _Fetched:
    """The workers open these themselves, so no file is ever held whole."""
    largest_first = sorted(inputs, key=lambda file: -file.entry.size)
    by_size = sum(file.entry.size for file in inputs) // _BYTES_PER_TASK
    tasks = min(len(inputs), max(spark.sparkContext.defaultParallelism, by_size))

    def records(batches: Batches) -> Iterator[Record]:
        for (task,) in _rows(batches):
            yield from files.records_of(largest_first[task::tasks], settings)

    return _Fetched(spark.range(0, tasks, 1, tasks), records)


def _per_file(
    rows: Iterable[tuple], inputs: list[InputFile], record: Callable[[str, Any], Record | None]
) -> Iterator[Record]:
    """Each row is its file's URI and what was fetched of it."""
    by_location = {file.location: file for file in inputs}
    for uri, of_file in groupby(rows, lambda row: row[0]):
        file = by_location[absolute(unquote(uri))]
        yield from file.marked(filter(None, (record(file.location, row[1]) for row in of_file)))


def _fetched_files(spark: SparkSession, inputs: list[InputFile], settings: InputSettings) -> _Fetched:
    by_location = {file.location: file for file in inputs}
    for location, file in by_location.items():
        if file.entry.size > LARGEST_WHOLE:
            raise too_large(location)
        if is_hidden(file.entry.name):
            raise UserError(f"Spark cannot read {location}, as its name marks it as hidden: rename it")

    def records(batches: Batches) -> Iterator[Record]:
        for uri, content in _rows(batches):
            yield from files.stream_records(by_location[absolute(unquote(uri))], io.BytesIO(content), settings)

    return _Fetched(
        spark.read.format("binaryFile").load(_paths(inputs)).select("_metadata.file_path", "content"), records
    )


def _split_lines(spark: SparkSession, inputs: list[InputFile], settings: InputSettings) -> _Fetched:
    def record(name: str, content: bytes) -> Record | None:
        was_cut = len(content) > 4 * LONGEST_LINE
        try:
            line = content.decode("utf-8", MARK_INVALID if settings.encoding or was_cut else "strict")
        except UnicodeError as error:
            raise unknown_encoding(name) from error
        return json_record(name, 0, line.lstrip("\ufeff")) if line.strip() else None

    line = F.substring(F.col("value").cast("binary"), 1, 4 * LONGEST_LINE + 8)
    lines = spark.read.text(_paths(inputs)).select(F.col("_metadata.file_path"), line)
    return _Fetched(lines, lambda batches: _per_file(_rows(batches), inputs, record))


def _table(table: DataFrame, source: str | list[InputFile], settings: InputSettings, plan: Plan | None) -> _Fetched:
    """`source` is the table's name, or the files that it was read from."""
    if plan is None:
        columns = source_tables.surveyed_columns(table, settings)
    else:
        sources = [source] if isinstance(source, str) else [file.location for file in source]
        columns = source_tables.read_columns(table, sources, settings, plan)
    names = list(columns)

    def records(batches: Batches) -> Iterator[Record]:
        rows = source_tables.selected_rows(batches, names)
        if isinstance(source, str):
            return (Record(source, 0, fields, origin=source) for _, fields in rows)
        return _per_file(rows, source, lambda name, fields: Record(name, 0, fields))

    file = F.lit("") if isinstance(source, str) else F.col("_metadata.file_path")
    return _Fetched(source_tables.selected(table, file, columns), records)


def _files(spark: SparkSession, way: str, inputs: list[InputFile], settings: InputSettings) -> _Source:
    if way in (files.PARQUET, files.ORC):
        table = spark.read.format(way).options(mergeSchema=True, recursiveFileLookup=True).load(_paths(inputs))
        return partial(_table, table, inputs, settings)
    whole = _local_files if is_local(inputs[0].location) else _fetched_files
    fetched = (whole if way == _WHOLE else _split_lines)(spark, inputs, settings)
    return lambda _: fetched


def _sources(spark: SparkSession, inputs: Sequence[str | DataFrame], settings: InputSettings) -> Iterator[_Source]:
    locations = []
    for source in inputs:
        if not isinstance(source, str):
            yield partial(_table, source, "DataFrame", settings)
        elif is_table(source):
            yield partial(_table, *source_tables.named_table(spark, source, settings), settings)
        else:
            locations.append(qualified(spark, source))
    groups: dict[tuple[str, bool], list[InputFile]] = defaultdict(list)
    for file in input_files(locations):
        groups[_way_to_read(file, settings), is_local(file.location)].append(file)
    for (way, _), alike in groups.items():
        yield _files(spark, way, alike, settings)


def _mapped(
    sources: list[_Source], plan: Plan | None, use: Callable[[Iterable[Record]], Batches], schema: pa.Schema
) -> DataFrame:
    def mapped(frame: DataFrame, records: Callable[[Batches], Iterable[Record]]) -> DataFrame:
        return map_batches(frame, lambda batches: use(records(batches)), schema)

    return reduce(DataFrame.unionByName, (mapped(*source(plan)) for source in sources))


def _survey(sources: list[_Source], settings: InputSettings) -> Survey:
    def of_task(records: Iterable[Record]) -> Batches:
        yield pa.record_batch([[pickle.dumps(survey_of(records, settings))]], _SURVEYS)

    survey = Survey()
    for (share,) in _mapped(sources, None, of_task, _SURVEYS).collect():
        survey.add(pickle.loads(share))
    return survey


def is_table(name: str) -> bool:
    return name.startswith((CATALOG_PREFIX, JDBC_PREFIX))


def ingested(
    spark: SparkSession, inputs: Sequence[str | DataFrame], settings: InputSettings, stored: Conventions | None = None
) -> tuple[DataFrame, Plan]:
    """`stored` is given for an appended night. Only that may be empty, or hold deletions."""
    if not (sources := list(_sources(spark, inputs, settings))):
        if stored is None:
            raise UserError("the input has no rows")
        sources = [lambda _: _Fetched(spark.range(0, 0, 1, 1), lambda _: [])]
    plan = plan_of(_survey(sources, settings), settings, stored)
    plan.check_kept_columns(settings)
    return _mapped(
        sources, plan, partial(review_batches, settings=settings, plan=plan), ingested_schema(settings)
    ), plan
