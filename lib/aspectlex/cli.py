"""The command line. It imports nothing heavy until a command runs."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from aspectlex.errors import UserError

_TABLES = ("lexicon", "mentions", "reviews", "summary", "rejects", "product_names")
_RUN = "the --out folder of a refresh"
_COMMON: dict[str, dict[str, Any]] = {
    "inputs": {"nargs": "+", "metavar": "INPUT", "help": "JSON Lines, CSV or Parquet: files, folders or globs"},
    "run": {"metavar": "DIR", "help": _RUN},
    "documents": {
        "nargs": "+",
        "metavar": "DOCUMENTS.jsonl",
        "help": "documents with the spans of objects and aspects",
    },
    "--products": {"metavar": "FILE", "help": "a catalogue of id, name and aliases"},
    "--domain": {"metavar": "NAME", "help": "which of the run's domains to use"},
    "--lexicon": {"metavar": "DIR", "help": f"{_RUN}, for sentence polarity (default: the general word list)"},
    "--split": {"metavar": "NAME", "help": "only the documents whose `split` is this"},
    "--master": {"metavar": "URL", "help": "the Spark master (default: every local core)"},
    "--config": {"metavar": "FILE", "help": "settings, as TOML"},
    "--set": {"action": "append", "default": [], "metavar": "KEY=VALUE", "help": "one setting, over the file's"},
}


def _command(commands: Any, name: str, purpose: str, handler: str, common: str) -> ArgumentParser:
    parser: ArgumentParser = commands.add_parser(name, help=purpose, description=purpose)
    parser.set_defaults(handler=handler)
    for argument in common.split():
        parser.add_argument(argument, **_COMMON[argument])
    return parser


def _add_main_commands(commands: Any) -> None:
    demo = _command(commands, "demo", "run the whole job on a bundled sample", "commands.demo", "")
    demo.add_argument("--out", default="aspectlex-demo", metavar="DIR", help="where runs are kept")

    purpose = "learn a lexicon from reviews and align their mentions, on Spark"
    refresh = _command(commands, "refresh", purpose, "commands.refresh", "inputs --products --master --config --set")
    refresh.add_argument("--out", required=True, metavar="DIR", help="where runs are kept")

    export = _command(commands, "export", "write a table of the current run to one file", "commands.export", "run")
    export.add_argument("--table", required=True, choices=_TABLES)
    export.add_argument("--to", required=True, metavar="FILE", help=".jsonl, .csv or .parquet")

    purpose = "apply a learnt lexicon to reviews, without Spark"
    annotate = _command(commands, "annotate", purpose, "commands.annotate", "inputs --products --domain --config --set")
    annotate.add_argument("--lexicon", required=True, metavar="DIR", help=_RUN)
    annotate.add_argument("--to", required=True, metavar="FILE.jsonl")

    purpose = "give an object to each aspect of documents with given spans, without Spark"
    align = _command(commands, "align", purpose, "commands.align", "documents --lexicon --domain --config --set")
    align.add_argument("--to", required=True, metavar="FILE.jsonl")

    purpose = "learn alignment weights from labelled documents"
    train = _command(commands, "train-aligner", purpose, "commands.train_aligner", "documents --split")
    train.add_argument("--to", required=True, metavar="FILE.json")
    train.set_defaults(lexicon=None, domain=None, config=None, set=[])


def _add_evaluation_commands(commands: Any) -> None:
    evaluate = commands.add_parser("evaluate", help="score a lexicon or the aligner, and rerun the papers' experiments")
    subjects = evaluate.add_subparsers(required=True, metavar="SUBJECT")

    purpose, handler = (
        "score a run's lexicon against labelled pairs or triplets",
        "evaluation.commands.evaluate_lexicon",
    )
    lexicon = _command(subjects, "lexicon", purpose, handler, "run --domain --master --config --set")
    lexicon.add_argument("labels", nargs="+", metavar="LABELS", help="the pool lexicon, for precision")
    lexicon.add_argument("--gold", nargs="+", metavar="LABELS", help="the gold lexicon, for recall (default: the pool)")
    lexicon.add_argument(
        "--experiments", action="store_true", help="compare methods, knock out terms and sweep λ, on Spark"
    )
    lexicon.add_argument("--plot", metavar="FILE", help="run the experiments and draw the sweep: .svg, .png or .pdf")

    purpose, handler = "cross-validate the aligner on labelled documents", "evaluation.commands.evaluate_alignment"
    alignment = _command(subjects, "alignment", purpose, handler, "documents --split --lexicon --domain --config --set")
    alignment.add_argument("--folds", type=int, default=10)

    purpose = "compare a corpus's stars with its text, without Spark"
    ratings = _command(commands, "ratings", purpose, "evaluation.commands.ratings", "inputs --config --set")
    ratings.add_argument("--plot", metavar="FILE", help="draw the per-user curve: .svg, .png or .pdf")
    for parser in (lexicon, alignment, ratings):
        parser.add_argument("--to", metavar="FILE.json", help="also write the tables as JSON")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser("aspectlex", description="Learn what reviews say about which part of which product.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_main_commands(commands)
    _add_evaluation_commands(commands)
    args = parser.parse_args(arguments)
    module, _, function = args.handler.rpartition(".")
    try:
        getattr(import_module(f"aspectlex.{module}"), function)(args)
    except UserError as error:
        print(f"aspectlex: {error}", file=sys.stderr)
        return 1
    return 0
