"""Tables as input: a DataFrame, a table of the catalog or of a database, or large Parquet and ORC files."""

import os
import re
from collections.abc import Iterator, Sequence

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import CharType, StringType, TimestampType, VarcharType

from aspectlex.base.errors import UserError
from aspectlex.base.passwords import (
    JDBC_PREFIX,
    PASSWORD_VARIABLE,
    keep_out_of_messages,
    redacted,
    split_url,
    without_passwords,
)
from aspectlex.base.settings import InputSettings
from aspectlex.reading.columns import could_be_text, mapping_of, named_fields
from aspectlex.reading.plan import Plan
from aspectlex.reading.prose import JUDGED_LENGTH, columns_to_judge
from aspectlex.reading.survey import SURVEYED_FIELDS
from aspectlex.spark.session import root_cause

CATALOG_PREFIX = "table:"
_HIDDEN_BY_SPARK = re.compile(r"password|passwd|pwd|secret|token", re.IGNORECASE)
_SECONDS_A_DAY = 86_400
_OTHERS = "(other columns)"


def _column(table: DataFrame, name: str) -> Column:
    return table[f"`{name.replace('`', '``')}`"]


def _as_read(table: DataFrame, name: str, settings: InputSettings) -> Column:
    column = _column(table, name)
    is_date = name == named_fields(table.columns, settings).get("date")
    if is_date and isinstance(table.schema[name].dataType, TimestampType):
        # A cast to a date would follow the session's time zone.
        return F.date_from_unix_date(F.floor(F.unix_seconds(column) / _SECONDS_A_DAY).cast("int"))
    return column


def surveyed_columns(table: DataFrame, settings: InputSettings) -> dict[str, Column]:
    """Every name, but only the values that the survey looks at."""
    fields, columns = named_fields(table.columns, settings), dict.fromkeys(table.columns, F.lit(None).cast("string"))
    for name in columns_to_judge(table.columns, settings):
        if isinstance(table.schema[name].dataType, StringType | CharType | VarcharType):
            columns[name] = F.substring(_column(table, name), 1, JUDGED_LENGTH)
        elif could_be_text(name):
            columns[name] = _column(table, name).cast("string")
    return columns | {
        fields[field]: _as_read(table, fields[field], settings) for field in SURVEYED_FIELDS if field in fields
    }


def read_columns(table: DataFrame, files: Sequence[str], settings: InputSettings, plan: Plan) -> dict[str, Column]:
    """Those in use. On a night, one more shows whether a row has any other value, since it then deletes nothing."""
    findings = {plan.files[file].findings for file in files if file in plan.files}
    in_use = {name for found in findings for name in mapping_of(table.columns, settings, files[0], found).in_use}
    columns = {name: _as_read(table, name, settings) for name in table.columns if name in in_use}
    others = [F.when(_column(table, name).isNotNull(), True) for name in table.columns if name not in in_use]
    return columns | ({_OTHERS: F.coalesce(*others)} if plan.appends and others else {})


def selected(table: DataFrame, file: Column, columns: dict[str, Column]) -> DataFrame:
    """By place, since Spark and Arrow each refuse some names."""
    return table.select(*(column.alias(f"c{place}") for place, column in enumerate([file, *columns.values()])))


def selected_rows(batches: Iterator[pa.RecordBatch], names: Sequence[str]) -> Iterator[tuple[str, dict]]:
    """Each row's file and fields."""
    for batch in batches:
        for file, *values in zip(*(column.to_pylist(maps_as_pydicts="lossy") for column in batch.columns), strict=True):
            yield file, dict(zip(names, values, strict=True))


def _database_table(spark: SparkSession, url: str, settings: InputSettings) -> DataFrame:
    """A password moves from the URL to an option, which Spark hides in its logs and its web pages."""
    keep_out_of_messages(url, settings.jdbc)
    address, written = split_url(url)
    options = {"fetchsize": "10000"} | {name: str(value) for name, value in settings.jdbc.items()}
    options |= {option.name: option.value for option in written if _HIDDEN_BY_SPARK.search(option.name)}
    if kept := [option for option in written if not _HIDDEN_BY_SPARK.search(option.name)]:
        address += "".join(map(str, [kept[0]._replace(before=written[0].before), *kept[1:]]))
    if PASSWORD_VARIABLE in os.environ:
        options.setdefault("password", os.environ[PASSWORD_VARIABLE])
    if not {"dbtable", "query"} & set(map(str.lower, options)):
        raise UserError("a jdbc: input needs its table: --set input.jdbc.dbtable=NAME")
    return spark.read.format("jdbc").options(url=address, **options).load()


def named_table(spark: SparkSession, name: str, settings: InputSettings) -> tuple[DataFrame, str]:
    """With the name under which its rows are reported."""
    try:
        if name.startswith(JDBC_PREFIX):
            return _database_table(spark, name, settings), redacted(split_url(name)[0])
        return spark.table(name.removeprefix(CATALOG_PREFIX)), name
    except (PySparkException, Py4JJavaError) as error:
        cause = without_passwords(root_cause(error))
        hint = ". Add its jar with --jars, and set input.jdbc.driver" if "suitable driver" in cause else ""
        raise UserError(f"cannot read {redacted(name)}: {cause[:300]}{hint}") from None
