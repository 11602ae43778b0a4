"""Print the tables of an evaluation, and write them as JSON."""

import json
from argparse import ArgumentParser, Namespace

from aspectlex.base.replacing import replacing
from aspectlex.evaluation.tables import Table


def add_tables_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--to", metavar="FILE.json", help="also write the tables as JSON")


def show_tables(tables: list[Table], args: Namespace) -> None:
    print("\n".join(map(str, tables)), end="")
    if args.to:
        with replacing(args.to) as scratch:
            scratch.write_text(
                json.dumps({table.title: table.rows for table in tables}, ensure_ascii=False, indent=2), "utf-8"
            )
