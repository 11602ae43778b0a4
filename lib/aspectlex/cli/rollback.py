"""`rollback`."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from aspectlex.base.errors import UserError
from aspectlex.base.locations import absolute, explained
from aspectlex.base.settings import StoreSettings
from aspectlex.cli.arguments import RUN, SPARK, add_common
from aspectlex.store.folder import Store


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, SPARK)
    parser.add_argument("run", metavar="DIR", help=RUN)
    parser.add_argument("--to", metavar="NAME", help="the run (default: the one before the current one)")


def run(args: Namespace) -> None:
    with explained(f"cannot read {args.run}"):
        store = Store(absolute(args.run), 1)
        if store.current_name() is None:
            raise UserError(f"{args.run} holds no finished run: give the --out folder of a refresh")
        latest = store.latest_readable()
    database = latest.database if latest else None
    with ExitStack() as stack:
        if database:
            from aspectlex.cli.session import session_for
            from aspectlex.spark.catalog import check_database, publish_views

            spark = stack.enter_context(session_for(args, metastore=True))
            check_database(spark, database)
        seconds = latest.settings["store"]["lock_seconds"] if latest else StoreSettings().lock_seconds
        run = stack.enter_context(Store.locked(store.out, seconds)).roll_back(args.to)
        if database:
            publish_views(spark, run, database)
    print(f"Run {run.name} is now current in {args.run}")
