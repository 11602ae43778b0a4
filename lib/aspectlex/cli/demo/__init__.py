"""`demo`, and its model-written sample of reviews."""

import shlex
from argparse import ArgumentParser, Namespace
from importlib.resources import as_file, files

from aspectlex.cli import refresh


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", default="aspectlex-demo", metavar="DIR", help="where runs are kept")


def run(args: Namespace) -> None:
    parser = ArgumentParser()
    refresh.add_arguments(parser)
    sample = files("aspectlex.cli.demo")
    with as_file(sample / "reviews.jsonl") as reviews, as_file(sample / "products.csv") as products:
        options = [f"--out={args.out}", f"--products={products}", "--set=input.domain_column=category"]
        refresh.run(parser.parse_args([f"file:{reviews}", *options]))
    from aspectlex.cli.demo.showcase import highlights
    from aspectlex.store.runs import Run

    print("\n".join(highlights(Run(args.out))))
    print(f"\nNext: open the report, or try: aspectlex show {shlex.quote(args.out)} speaker")
