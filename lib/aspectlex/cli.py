"""The command line. It imports nothing heavy until a command runs."""

import io
import os
import sys
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from aspectlex.errors import UNEXPECTED, UserError
from aspectlex.passwords import without_passwords
from aspectlex.terminal import printable

_TABLES = ("lexicon", "mentions", "reviews", "summary", "rejects", "product_names", "changes")
_FORMATS = ("sentires-lexicon", "sentires-input", "sentires-profile", "sentires-guide", "peter", "cornac")
_STAGES = ("parse", "learn", "align", "publish")
_RUN = "the --out folder of a refresh"
_SPARK = "--master --conf --jars"
_COMMON: dict[str, dict[str, Any]] = {
    "inputs": {"nargs": "+", "metavar": "INPUT", "help": "review files, folders or globs"},
    "run": {"metavar": "DIR", "help": f"{_RUN}, or one run inside it"},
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
    "--conf": {"action": "append", "default": [], "metavar": "KEY=VALUE", "help": "a Spark setting"},
    "--jars": {"metavar": "FILES", "help": "jars for Spark, such as a JDBC driver, between commas"},
    "--config": {"metavar": "FILE", "help": "settings, as TOML"},
    "--set": {"action": "append", "default": [], "metavar": "KEY=VALUE", "help": "one setting, over the file's"},
}


def _command(commands: Any, name: str, purpose: str, handler: str, common: str) -> ArgumentParser:
    parser: ArgumentParser = commands.add_parser(name, help=purpose, description=purpose)
    parser.set_defaults(handler=handler)
    for argument in common.split():
        parser.add_argument(argument, **_COMMON[argument])
    return parser


def _add_refresh_commands(commands: Any) -> None:
    demo = _command(commands, "demo", "run the whole job on a bundled sample", "refresh.demo", "")
    demo.add_argument("--out", default="aspectlex-demo", metavar="DIR", help="where runs are kept")

    purpose = "learn a lexicon from reviews and align their mentions, on Spark"
    refresh = _command(commands, "refresh", purpose, "refresh.refresh", f"--products --config --set {_SPARK}")
    refresh.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, globs, table:NAME or a jdbc: URL")
    refresh.add_argument("--out", required=True, metavar="DIR", help="where runs are kept")
    refresh.add_argument("--append", action="store_true", help="add or replace reviews by id, and keep the others")
    refresh.add_argument("--lexicon", metavar="DIR", help="apply this run's lexicon in place of learning one")
    refresh.add_argument("--overrides", metavar="FILE", help="an analyst's corrections, as TOML")
    refresh.add_argument("--force", action="store_true", help="publish even if the input or the lexicon collapsed")
    refresh.add_argument("--publish", metavar="DATABASE", help="also publish the tables in Spark's catalog")
    refresh.add_argument("--summary", metavar="FILE.json", help="write the outcome here, also of a failure")
    refresh.add_argument("--stage", choices=_STAGES, help="run only this stage")

    purpose = "check Java, the versions, the parsers and the solver, on the executors too"
    _command(commands, "doctor", purpose, "refresh.doctor", f"--config --set {_SPARK}")

    rollback = _command(commands, "rollback", "make an earlier run current again", "runs.rollback", _SPARK)
    rollback.add_argument("run", metavar="DIR", help=_RUN)
    rollback.add_argument("--to", metavar="NAME", help="the run (default: the one before the current one)")


def _add_result_commands(commands: Any) -> None:
    purpose = "tell what people say about a feature, or why a pair has its polarity"
    show = _command(commands, "show", purpose, "show.show", "run --domain")
    show.add_argument("feature", nargs="?", metavar="FEATURE")
    show.add_argument("opinion", nargs="?", metavar="OPINION")
    show.add_argument("--product", metavar="NAME", help="a product's id, or part of its name")

    report = _command(commands, "report", "write a run's HTML report again", "runs.report", "run")
    report.add_argument("--to", metavar="FILE.html", help="(default: report.html in the run's folder)")

    diff = _command(commands, "diff", "list the pairs that are new, gone or flipped", "runs.diff", "run")
    diff.add_argument("later", nargs="?", metavar="LATER", help="without it, DIR is compared with the run before it")
    diff.add_argument("--limit", type=int, default=10, metavar="N", help="pairs of each kind to print (default: 10)")
    diff.add_argument("--to", metavar="FILE", help="write them all, as `export` would")

    purpose = "write a table to one file, or reviews in a format that recommenders read"
    export = _command(commands, "export", purpose, "export.export", "run --domain --products --config --set")
    what = export.add_mutually_exclusive_group(required=True)
    what.add_argument("--table", choices=_TABLES)
    what.add_argument("--format", choices=_FORMATS)
    export.add_argument("--to", required=True, metavar="PATH", help="for a table: .jsonl, .csv, .parquet or .xlsx")
    export.add_argument("--reviews", nargs="+", metavar="INPUT", help="export these reviews in place of the run's own")
    for who in ("user", "item"):
        export.add_argument(f"--min-{who}-reviews", type=int, default=1, metavar="N", help=f"drop {who}s with fewer")


def _add_model_commands(commands: Any) -> None:
    purpose = "apply a learnt lexicon to reviews, without Spark"
    annotate = _command(commands, "annotate", purpose, "apply.annotate", "inputs --products --domain --config --set")
    annotate.add_argument("--lexicon", required=True, metavar="DIR", help=_RUN)
    annotate.add_argument("--to", required=True, metavar="FILE.jsonl")

    purpose = "give an object to each aspect of documents with given spans, without Spark"
    align = _command(commands, "align", purpose, "apply.align", "documents --lexicon --domain --config --set")
    align.add_argument("--to", required=True, metavar="FILE.jsonl")

    purpose = "learn alignment weights from labelled documents"
    train = _command(commands, "train-aligner", purpose, "apply.train_aligner", "documents --split")
    train.add_argument("--to", required=True, metavar="FILE.json")
    train.set_defaults(lexicon=None, domain=None, config=None, set=[])


def _add_evaluation_commands(commands: Any) -> None:
    evaluate = commands.add_parser("evaluate", help="score a lexicon or the aligner, and rerun the papers' experiments")
    subjects = evaluate.add_subparsers(required=True, metavar="SUBJECT")

    purpose, handler = (
        "score a run's lexicon against labelled pairs or triplets",
        "evaluate.evaluate_lexicon",
    )
    lexicon = _command(subjects, "lexicon", purpose, handler, f"run --domain --config --set {_SPARK}")
    lexicon.add_argument("labels", nargs="+", metavar="LABELS", help="the pool lexicon, for precision")
    lexicon.add_argument("--gold", nargs="+", metavar="LABELS", help="the gold lexicon, for recall (default: the pool)")
    lexicon.add_argument(
        "--experiments", action="store_true", help="compare methods, knock out terms and sweep λ, on Spark"
    )
    lexicon.add_argument("--plot", metavar="FILE", help="run the experiments and draw the sweep: .svg, .png or .pdf")

    purpose, handler = "cross-validate the aligner on labelled documents", "evaluate.evaluate_alignment"
    alignment = _command(subjects, "alignment", purpose, handler, "documents --split --lexicon --domain --config --set")
    alignment.add_argument("--folds", type=int, default=10)

    purpose = "compare a corpus's stars with its text, without Spark"
    ratings = _command(commands, "ratings", purpose, "evaluate.ratings", "inputs --config --set")
    ratings.add_argument("--plot", metavar="FILE", help="draw the per-user curve: .svg, .png or .pdf")
    for parser in (lexicon, alignment, ratings):
        parser.add_argument("--to", metavar="FILE.json", help="also write the tables as JSON")


def parsed_arguments(arguments: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser("aspectlex", description="Learn what reviews say about which part of which product.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for add in (_add_refresh_commands, _add_result_commands, _add_model_commands, _add_evaluation_commands):
        add(commands)
    args, unknown = parser.parse_known_args(arguments)
    if unknown:
        parser.error(without_passwords(f"unrecognized arguments: {' '.join(unknown)}"))
    return args


def main(arguments: Sequence[str] | None = None) -> int:
    args = parsed_arguments(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a scheduler's log may be in an encoding that has no Chinese
        sys.stdout.reconfigure(errors="backslashreplace")
    module, _, function = args.handler.rpartition(".")
    try:
        getattr(import_module(f"aspectlex.commands.{module}"), function)(args)
    except UserError as error:
        print(f"aspectlex: {printable(without_passwords(str(error)))}", file=sys.stderr)
        return error.exit_code
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception:
        print(without_passwords(traceback.format_exc()), file=sys.stderr)
        return UNEXPECTED
    return 0
