"""`rollback`."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from aspectlex.base.locations import absolute
from aspectlex.cli.arguments import RUN, SPARK, add_common
from aspectlex.store.folder import Store
from aspectlex.store.runs import Run


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, SPARK)
    parser.add_argument("run", metavar="DIR", help=RUN)
    parser.add_argument("--to", metavar="NAME", help="the run (default: the one before the current one)")


def run(args: Namespace) -> None:
    manifest = Run(args.run).manifest
    with ExitStack() as stack:
        if database := manifest.get("database"):
            from aspectlex.cli.session import session_for
            from aspectlex.spark.catalog import check_database, publish_views

            spark = stack.enter_context(session_for(args, metastore=True))
            check_database(spark, database)
        seconds = manifest["settings"].get("store", {}).get("lock_seconds", 60)
        run = stack.enter_context(Store.locked(absolute(args.run), seconds)).roll_back(args.to)
        if database:
            publish_views(spark, run, database)
    print(f"Run {run.name} is now current in {args.run}")
