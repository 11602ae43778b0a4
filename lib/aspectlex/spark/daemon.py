"""Spark's Python daemon, with its imports done once before it forks the workers. Used on a local master."""

import gc
import sys
from importlib import import_module
from importlib.machinery import PathFinder

if __name__ == "__main__":
    # Spark puts its own zipped copy of PySpark first, and Python compiles a zip's sources on every import.
    unzipped = [entry for entry in sys.path if not entry.endswith((".jar", "pyspark.zip", "-src.zip"))]
    installed = PathFinder.find_spec("pyspark", unzipped)
    home = (installed.submodule_search_locations or [""])[0] if installed else ""
    if home and any(entry.startswith(home) for entry in sys.path):
        sys.path[:] = unzipped
    for module in ("pyspark.worker", "aspectlex.spark.align", "aspectlex.spark.matrices", "aspectlex.spark.sources"):
        import_module(module)
    gc.freeze()  # Spark collects garbage after every task
    import_module("pyspark.daemon").manager()
