"""Spark's Python daemon, with its imports done once before it forks the workers. Used on a local master."""

import gc
import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder

import psutil

_PRELOADED = ("pyspark.worker", "aspectlex.spark.align", "aspectlex.spark.matrices", "aspectlex.spark.sources")
# A fork copies the locks that other threads hold, but not the threads. BLAS and Arrow start some when imported.
_NO_THREADS = {"OPENBLAS_NUM_THREADS": "1", "JE_ARROW_MALLOC_CONF": "background_thread:false"}


def _prefer_installed_pyspark() -> None:
    """Spark puts its own zipped copy of PySpark first, and Python compiles a zip's sources on every import."""
    unzipped = [entry for entry in sys.path if not entry.endswith((".jar", "pyspark.zip", "-src.zip"))]
    installed = PathFinder.find_spec("pyspark", unzipped)
    home = (installed.submodule_search_locations or [""])[0] if installed else ""
    if home and any(entry.startswith(home) for entry in sys.path):
        sys.path[:] = unzipped


def preload() -> bool:
    """Whether the process is still safe to fork."""
    os.environ.update(_NO_THREADS)
    for module in _PRELOADED:
        import_module(module)
    return bool(psutil.Process().num_threads() == 1)


if __name__ == "__main__":
    _prefer_installed_pyspark()
    if not preload():
        os.execv(sys.executable, [sys.executable, "-m", "pyspark.daemon", *sys.argv[1:]])
    gc.freeze()  # Spark collects garbage after every task
    import_module("pyspark.daemon").manager()
