"""Publish a run's tables in Spark's catalog, as views: each is replaced in one step, and nothing is copied."""

import re

from pyspark.sql import SparkSession

from aspectlex.base.errors import UserError
from aspectlex.base.schemas import TABLES
from aspectlex.spark.hadoop import literal_path
from aspectlex.store.runs import Run

_MARK = "aspectlex.run"


def check_database(spark: SparkSession, database: str) -> None:
    """Create it if it is missing, and refuse if a name in it belongs to someone else."""
    if not re.fullmatch(r"\w+(\.\w+)?", database, re.ASCII):
        raise UserError(f"--publish takes a database's name, not {database!r}")
    if not spark.catalog.databaseExists(database):
        spark.sql(f"CREATE DATABASE {database}")
    for row in spark.sql(f"SHOW TABLES IN {database}").where("NOT isTemporary").collect():
        name = f"{database}.{row.tableName}"
        if row.tableName in TABLES and all(p.key != _MARK for p in spark.sql(f"SHOW TBLPROPERTIES {name}").collect()):
            raise UserError(f"{name} exists, and aspectlex did not make it: publish to another database")


def _as_glob(run: Run, table: str) -> str:
    runs = run.sibling("")
    paths = [location.removeprefix(runs) for location in run.table_files(table)]
    is_whole_folder = all(path.startswith(f"{run.name}/{table}/") for path in paths)
    return literal_path(runs) + (f"{run.name}/{table}" if is_whole_folder else "{" + ",".join(paths) + "}")


def publish_views(spark: SparkSession, run: Run, database: str) -> None:
    check_database(spark, database)
    for table in TABLES:
        if table in run.state.files:
            source = _as_glob(run, table).replace("`", "``")
            spark.sql(
                f"CREATE OR REPLACE VIEW {database}.{table} TBLPROPERTIES ('{_MARK}' = '{run.name}') "
                f"AS SELECT * FROM parquet.`{source}`"
            )
