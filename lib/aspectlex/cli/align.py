"""`align`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from aspectlex.alignment.aligner import Aligner
from aspectlex.applying.documents import read_documents
from aspectlex.base.progress import Progress
from aspectlex.base.writing import write_json_lines
from aspectlex.cli.arguments import add_common
from aspectlex.cli.loading import model_and_settings


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "documents --lexicon --domain --config --set")
    parser.add_argument("--to", required=True, metavar="FILE.jsonl")


def run(args: Namespace) -> None:
    model, settings = model_and_settings(args)
    aligner, done = Aligner.load(settings.alignment), 0

    def aligned() -> Iterator[dict[str, Any]]:
        nonlocal done
        for batch in read_documents(args.documents, model, settings, args.domain):
            for given, choices in zip(batch, aligner([given.document for given in batch]), strict=True):
                yield given.with_objects(choices)
            done += len(batch)

    with Progress(lambda: f"({done:,} documents)").step("align"):
        write_json_lines(args.to, aligned())
    print(f"Wrote {done:,} aligned documents to {args.to}")
