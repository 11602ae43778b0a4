"""`annotate`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from aspectlex.applying.annotate import Annotator
from aspectlex.base.progress import Progress
from aspectlex.base.writing import write_json_lines
from aspectlex.cli.arguments import RUN, add_common
from aspectlex.cli.loading import model_and_settings
from aspectlex.reading.local import LocalReviews
from aspectlex.reading.products import read_products
from aspectlex.store.runs import Run


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "inputs --products --domain --config --set")
    parser.add_argument("--lexicon", metavar="DIR", help=f"{RUN}; without it, the network alone gives each polarity")
    parser.add_argument("--to", required=True, metavar="FILE.jsonl")


def run(args: Namespace) -> None:
    model, settings = model_and_settings(args)
    reviews = LocalReviews.of_files(args.inputs, settings.input)
    given = read_products(args.products, settings.input) if args.products else None
    products = Run(args.lexicon).products(given) if args.lexicon else given or []

    def records() -> Iterator[dict[str, Any]]:
        yield from Annotator(model, settings, products, args.domain).annotate_all([reviews])
        reviews.account.check()

    with Progress(lambda: f"({reviews.account.used:,} reviews)").step("annotate"):
        write_json_lines(args.to, records())
    print(*reviews.account.lines(), f"Wrote {args.to}", sep="\n")
