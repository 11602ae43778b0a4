"""`diff`."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from aspectlex.base.errors import UserError
from aspectlex.base.terminal import printable
from aspectlex.base.writing import write_table
from aspectlex.cli.arguments import add_common
from aspectlex.store.changes import COMPARED, KINDS, changes, topic_changes
from aspectlex.store.runs import Run


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "run")
    parser.add_argument("later", nargs="?", metavar="LATER", help="without it, DIR is compared with the run before it")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="pairs of each kind to print (default: 10)")
    parser.add_argument("--to", metavar="FILE", help="write them all, as `export` would")


def run(args: Namespace) -> None:
    later = Run(args.later or args.run)
    if args.later:
        earlier = Run(args.run)
        before, found = earlier.name, changes(earlier.table("lexicon", COMPARED), later.table("lexicon", COMPARED))
        topics = topic_changes(earlier.model, later.model)
    elif before := later.state.previous_run or "":
        found, topics = later.table("changes"), later.state.topic_changes
    else:
        raise UserError(f"run {later.name} has no run before it: give two runs to compare")
    rows = found.to_pylist()
    counts = Counter(row["change"] for row in rows)
    print(f"From {before} to {later.name}: {', '.join(f'{counts[kind]:,} {kind}' for kind in KINDS)}")
    for topic in topics:
        print(printable(f"  {topic.change} topic in {topic.language}/{topic.domain}: {topic.topic}"))
    for kind in KINDS:
        for row in [row for row in rows if row["change"] == kind][: args.limit]:
            polarity = " → ".join(filter(None, (row["before"], row["after"])))
            pair = f"{row['language']}/{row['domain']} ({row['feature']}, {row['opinion']})"
            print(printable(f"  {kind:8}{pair}: {polarity}, {row['count']:,} uses"))
    if args.to:
        write_table(args.to, found.schema, found.to_batches())
