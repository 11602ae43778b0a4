"""The arguments that several commands share."""

from argparse import ArgumentParser
from typing import Any

RUN = "the --out folder of a refresh"
SPARK = "--master --conf --jars"
_COMMON: dict[str, dict[str, Any]] = {
    "inputs": {"nargs": "+", "metavar": "INPUT", "help": "review files, folders or globs"},
    "run": {"metavar": "DIR", "help": f"{RUN}, or one run inside it"},
    "documents": {
        "nargs": "+",
        "metavar": "DOCUMENTS.jsonl",
        "help": "documents with the spans of objects and aspects",
    },
    "--products": {"metavar": "FILE", "help": "a catalogue of id, name and aliases"},
    "--domain": {"metavar": "NAME", "help": "which of the run's domains to use"},
    "--lexicon": {"metavar": "DIR", "help": f"{RUN}, for sentence polarity (default: the general word list)"},
    "--split": {"metavar": "NAME", "help": "only the documents whose `split` is this"},
    "--master": {"metavar": "URL", "help": "the Spark master (default: every local core)"},
    "--conf": {"action": "append", "default": [], "metavar": "KEY=VALUE", "help": "a Spark setting"},
    "--jars": {"metavar": "FILES", "help": "jars for Spark, such as a JDBC driver, between commas"},
    "--config": {"metavar": "FILE", "help": "settings, as TOML"},
    "--set": {"action": "append", "default": [], "metavar": "KEY=VALUE", "help": "one setting, over the file's"},
}


def add_common(parser: ArgumentParser, names: str) -> None:
    for name in names.split():
        parser.add_argument(name, **_COMMON[name])
