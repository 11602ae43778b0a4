"""The command line. It imports nothing heavy until a command runs."""

import argparse
import sys
from collections.abc import Sequence

from aspectlex.errors import UserError

_TABLES = ("lexicon", "mentions", "reviews", "summary", "rejects", "product_names")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "aspectlex", description="Learn what reviews say about which part of which product."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, *, settings: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        if settings:
            added.add_argument("--config", metavar="FILE", help="settings, as TOML")
            added.add_argument(
                "--set", action="append", default=[], metavar="KEY=VALUE", help="one setting, over the file's"
            )
        return added

    reviews = {"nargs": "+", "metavar": "INPUT", "help": "JSON Lines, CSV or Parquet: files, folders or globs"}
    products = {"metavar": "FILE", "help": "a catalogue of id, name and aliases"}
    domain = {"metavar": "NAME", "help": "which of the run's domains to apply"}

    demo = command("demo", "run the whole job on a bundled sample", settings=False)
    demo.add_argument("--out", default="aspectlex-demo", metavar="DIR")

    refresh = command("refresh", "learn a lexicon from reviews and align their mentions, on Spark")
    refresh.add_argument("inputs", **reviews)
    refresh.add_argument("--out", required=True, metavar="DIR", help="where runs are kept")
    refresh.add_argument("--products", **products)
    refresh.add_argument("--master", metavar="URL", help="the Spark master (default: every local core)")

    export = command("export", "write a table of the current run to one file", settings=False)
    export.add_argument("run", metavar="DIR", help="the --out of a refresh")
    export.add_argument("--table", required=True, choices=_TABLES)
    export.add_argument("--to", required=True, metavar="FILE", help=".jsonl, .csv or .parquet")

    annotate = command("annotate", "apply a learnt lexicon to reviews, without Spark")
    annotate.add_argument("inputs", **reviews)
    annotate.add_argument("--lexicon", required=True, metavar="DIR", help="the --out of a refresh")
    annotate.add_argument("--to", required=True, metavar="FILE.jsonl")
    annotate.add_argument("--products", **products)
    annotate.add_argument("--domain", **domain)

    align = command("align", "give an object to each aspect of documents with given spans, without Spark")
    align.add_argument("documents", metavar="DOCUMENTS.jsonl")
    align.add_argument("--to", required=True, metavar="FILE.jsonl")
    align.add_argument("--lexicon", metavar="DIR", help="for sentence polarity (default: the general word list)")
    align.add_argument("--domain", **domain)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(arguments)
    from aspectlex import commands

    try:
        getattr(commands, args.command.replace("-", "_"))(args)
    except UserError as error:
        print(f"aspectlex: {error}", file=sys.stderr)
        return 1
    return 0
