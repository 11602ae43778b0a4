"""Spark, as the command line asks for it."""

from argparse import Namespace
from contextlib import AbstractContextManager

from pyspark.sql import SparkSession

from aspectlex.base.errors import UserError
from aspectlex.spark.session import spark_session


def spark_settings(args: Namespace) -> dict[str, str]:
    if wrong := [setting for setting in args.conf if "=" not in setting]:
        raise UserError(f"--conf takes KEY=VALUE, not {wrong[0]!r}")
    jars = {"spark.jars": args.jars, "spark.driver.extraClassPath": args.jars.replace(",", ":")} if args.jars else {}
    return jars | dict(setting.split("=", 1) for setting in args.conf)


def session_for(args: Namespace, metastore: bool = False) -> AbstractContextManager[SparkSession]:
    return spark_session(args.master, spark_settings(args), metastore)
