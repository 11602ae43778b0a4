"""Learn what reviews say about which part of which product, with no labels. See docs/python.md."""

import os
from typing import TYPE_CHECKING, Any

from aspectlex.base import locations
from aspectlex.base.errors import UserError

if TYPE_CHECKING:
    from aspectlex.api import Annotation, Entry, Lexicon, Mention, learn, load

__all__ = ["Annotation", "Entry", "Lexicon", "Mention", "UserError", "learn", "load"]

# ONNX Runtime reads this as it is imported. Executors import the package too, so it holds for them.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def _hadoop_files(location: str) -> locations.FileSystem:
    from aspectlex.spark.hadoop import HadoopFiles

    return HadoopFiles(location)


locations.remote_files = _hadoop_files


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `aspectlex --help` imports nothing heavy."""
    if name not in __all__:
        raise AttributeError(f"module 'aspectlex' has no attribute {name!r}")
    from aspectlex import api

    return getattr(api, name)
