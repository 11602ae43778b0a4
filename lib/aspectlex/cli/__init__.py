"""The command line. Each command is a module with `add_arguments` and `run`, which is imported only if it is chosen."""

import io
import os
import sys
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from aspectlex.base.errors import UNEXPECTED, UserError
from aspectlex.base.passwords import redacted, without_passwords
from aspectlex.base.terminal import printable
from aspectlex.cli.guard import guarded_targets
from aspectlex.cli.signals import stopping_cleanly

COMMANDS = {
    "demo": "run the whole job on a bundled sample",
    "refresh": "learn a lexicon from reviews and align their mentions, on Spark",
    "doctor": "check Java, the versions, the parsers and the solver, on the executors too",
    "rollback": "make an earlier run current again",
    "forget": "erase users or reviews from every kept run, and keep them out of later ones",
    "show": "tell what people say, by topic, point or feature, or why a pair has its polarity",
    "topics": "write a run's topics to a file, to rename, merge, split or drop",
    "report": "write a run's HTML report again",
    "diff": "list the topics and pairs that are new, gone or flipped",
    "export": "write a workbook of findings, a table, or reviews in a format that recommenders read",
    "annotate": "apply a learnt lexicon to reviews, without Spark",
    "align": "give an object to each aspect of documents with given spans, without Spark",
    "train-aligner": "learn alignment weights from labelled documents",
    "evaluate": "score a lexicon or the aligner, and rerun the papers' experiments",
    "ratings": "compare a corpus's stars with its text, without Spark",
}


class _Parser(ArgumentParser):
    """It takes no shortened option, whose meaning would change whenever an option is added. Subcommands inherit it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)


def parsed_arguments(arguments: Sequence[str] | None) -> Namespace:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = _Parser(prog="aspectlex", description="Learn what reviews say about which part of which product.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name in arguments[:1]:
            module = import_module(f"aspectlex.cli.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(handler=module.run)
    args, unknown = parser.parse_known_args(arguments)
    if unknown:
        names = (argument.partition("=")[0] for argument in redacted(unknown))  # a value may be a password
        parser.error(f"unrecognized arguments: {' '.join(names)}")
    return args


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a scheduler's log may be in an encoding that has no Chinese
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with stopping_cleanly():
            args = parsed_arguments(arguments)
            with guarded_targets(args):
                args.handler(args)
    except UserError as error:
        print(f"aspectlex: {printable(without_passwords(str(error)))}", file=sys.stderr)
        return error.exit_code
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception:
        print(without_passwords(traceback.format_exc()), file=sys.stderr)
        return UNEXPECTED
    return 0
