"""`train-aligner`."""

from argparse import ArgumentParser, Namespace

from aspectlex.alignment.aligner import weights_json
from aspectlex.alignment.maxent import train_maxent
from aspectlex.alignment.network import train_network
from aspectlex.base.progress import Progress
from aspectlex.base.replacing import replacing
from aspectlex.cli.arguments import add_common
from aspectlex.cli.loading import labelled_documents


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "documents --split")
    parser.add_argument("--to", required=True, metavar="FILE.json")
    parser.set_defaults(lexicon=None, domain=None, config=None, set=[])


def run(args: Namespace) -> None:
    documents, answers, _ = labelled_documents(args)
    with Progress().step("train"), replacing(args.to) as scratch:
        scratch.write_text(weights_json(train_network(documents, answers), train_maxent(documents, answers)), "utf-8")
    print(f"Learnt from {sum(map(len, answers)):,} aspects. Use the weights with --set alignment.weights={args.to}")
