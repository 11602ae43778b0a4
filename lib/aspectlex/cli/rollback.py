"""`rollback`."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from aspectlex.base.errors import UserError
from aspectlex.base.locations import absolute, explained, is_local
from aspectlex.cli.arguments import RUN, SPARK, add_common
from aspectlex.store.folder import Store
from aspectlex.store.forgotten import Requests


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, SPARK)
    parser.add_argument("run", metavar="DIR", help=RUN)
    parser.add_argument("--to", dest="name", metavar="NAME", help="the run (default: the one before the current one)")


def open_store(args: Namespace, stack: ExitStack) -> Store:
    """Opening a URI starts Spark, which can gain neither the user's settings nor a metastore afterwards."""
    out = absolute(args.run)
    if not is_local(out):
        from aspectlex.cli.session import session_for

        stack.enter_context(session_for(args, metastore=True))
    with explained(f"cannot read {args.run}"):
        if (store := Store(out)).current_name() is None:
            raise UserError(f"{args.run} holds no finished run: give the --out folder of a refresh")
    return store


def run(args: Namespace) -> None:
    with ExitStack() as stack:
        store = open_store(args, stack)
        latest = store.latest_readable()
        if database := latest and latest.database:
            from aspectlex.cli.session import session_for
            from aspectlex.spark.catalog import check_database, publish_views

            spark = stack.enter_context(session_for(args, metastore=True))
            check_database(spark, database)
        store = stack.enter_context(Store.locked(store.out, store.lock_seconds()))
        if Requests(store).is_unfinished:
            raise UserError(f"a `forget` of {args.run} did not finish: run it again first")
        run = store.roll_back(args.name)
        if database:
            publish_views(spark, run, database)
    print(f"Run {run.name} is now current in {args.run}")
