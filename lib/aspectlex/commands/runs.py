"""`diff`, `rollback` and `report`: the commands that look after an output folder."""

from argparse import Namespace
from collections import Counter
from contextlib import ExitStack

from aspectlex.errors import UserError
from aspectlex.locations import absolute
from aspectlex.store.changes import COMPARED, KINDS, changes
from aspectlex.store.folder import Store
from aspectlex.store.runs import REPORT, Run
from aspectlex.terminal import printable
from aspectlex.writing import write_lines, write_table


def diff(args: Namespace) -> None:
    later = Run(args.later or args.run)
    if args.later:
        earlier = Run(args.run)
        before, found = earlier.name, changes(earlier.table("lexicon", COMPARED), later.table("lexicon", COMPARED))
    elif before := later.manifest.get("previous_run", ""):
        found = later.table("changes")
    else:
        raise UserError(f"run {later.name} has no run before it: give two runs to compare")
    rows = found.to_pylist()
    counts = Counter(row["change"] for row in rows)
    print(f"From {before} to {later.name}: {', '.join(f'{counts[kind]:,} {kind}' for kind in KINDS)}")
    for kind in KINDS:
        for row in [row for row in rows if row["change"] == kind][: args.limit]:
            polarity = " → ".join(filter(None, (row["before"], row["after"])))
            pair = f"{row['language']}/{row['domain']} ({row['feature']}, {row['opinion']})"
            print(printable(f"  {kind:8}{pair}: {polarity}, {row['count']:,} uses"))
    if args.to:
        write_table(args.to, found.schema, found.to_batches())


def rollback(args: Namespace) -> None:
    manifest = Run(args.run).manifest
    with ExitStack() as stack:
        if database := manifest.get("database"):
            from aspectlex.commands.refresh import session_for
            from aspectlex.stages.catalog import check_database, publish_views

            spark = stack.enter_context(session_for(args, metastore=True))
            check_database(spark, database)
        seconds = manifest["settings"].get("store", {}).get("lock_seconds", 60)
        run = stack.enter_context(Store.locked(absolute(args.run), seconds)).roll_back(args.to)
        if database:
            publish_views(spark, run, database)
    print(f"Run {run.name} is now current in {args.run}")


def report(args: Namespace) -> None:
    from aspectlex.report.page import report_page

    run = Run(args.run)
    write_lines(to := args.to or f"{run.location}/{REPORT}", [report_page(run)])
    print(f"Wrote {to}")
