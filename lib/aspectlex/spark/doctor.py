"""Check that the driver and the executors can do the work, before any of it starts."""

import platform
import re
import threading
from collections.abc import Iterator
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from aspectlex.base.errors import UserError
from aspectlex.base.settings import ParseSettings

_LEAST_SPARK = (4, 3)
_CAUSE = re.compile(r"\b\w+(?:Error|Exception): (?!Job aborted|Traceback|An exception was)\S.*")
_ADVICE = "Ship an environment to the executors: see scripts/pack_environment.sh"


def inspect(parsing: ParseSettings) -> dict[str, str]:
    """Try each part in this process. One that does not work raises."""
    from importlib.metadata import version

    from aspectlex.alignment.program import Program, highs, solve_with_pulp
    from aspectlex.base.fingerprints import code_fingerprint
    from aspectlex.text.parsing import parse
    from aspectlex.text.versions import parser_fingerprints

    if not all(parse(["The lid is great.", "质量很好"], ["en", "zh"], parsing)["tokens"].to_pylist()):
        raise RuntimeError("the parser gave no tokens")
    if solve_with_pulp(Program([[0.2, 0.8]]), highs(5.0)) != [1]:
        raise RuntimeError("PuLP cannot solve with HiGHS")
    return {
        "Python": platform.python_version(),
        "aspectlex": f"{version('aspectlex')} ({code_fingerprint()})",
        "parsers": " ".join(f"{language} {name}" for language, name in parser_fingerprints(parsing).items()),
        **{name: version(name) for name in ("pandas", "pyarrow", "numpy", "scipy", "onnxruntime", "pulp", "highspy")},
    }


def check_executors(
    spark: SparkSession, parsing: ParseSettings, seconds: float | None = None
) -> dict[str, dict[str, str]]:
    """By host, what its executors found. With `seconds`, a cluster that gives no executor in time fails."""
    from aspectlex.base.fingerprints import code_fingerprint
    from aspectlex.text.versions import parser_fingerprints

    def on_executor(_: Any) -> Iterator[tuple[str, Any]]:  # nested, so that it travels without the package
        import socket

        try:
            from aspectlex.spark.doctor import inspect

            yield socket.gethostname(), inspect(parsing)
        except Exception as error:
            yield socket.gethostname(), f"{type(error).__name__}: {error}"

    context = spark.sparkContext
    timer = threading.Timer(seconds or threading.TIMEOUT_MAX, context.cancelAllJobs)
    timer.daemon = True
    timer.start()
    try:
        results = context.parallelize([], context.defaultParallelism).mapPartitions(on_executor).collect()
    except (Py4JJavaError, PySparkException) as error:
        causes = _CAUSE.findall(str(error)) or [str(error)]
        if "cancel" in str(error)[:1000]:
            raise UserError(f"no executor ran a task within {seconds or 0:.0f} s: the cluster has none free") from error
        raise UserError(f"Python does not run on the executors ({causes[0][:300]}). {_ADVICE}") from error
    finally:
        timer.cancel()
    for host, found in results:
        if isinstance(found, str):
            raise UserError(f"the executor on {host} cannot do the work ({found.splitlines()[0][:300]}). {_ADVICE}")
        same_parsers = all(name in found["parsers"] for name in parser_fingerprints(parsing).values())
        if code_fingerprint() not in found["aspectlex"] or not same_parsers:
            raise UserError(f"the executor on {host} has another build of aspectlex, or of its parsers. {_ADVICE}")
    return dict(results)


def check_driver(spark: SparkSession) -> dict[str, str]:
    if tuple(map(int, spark.version.split(".")[:2])) < _LEAST_SPARK:
        raise UserError(f"Spark is {spark.version}, and aspectlex needs 4.3 or later")
    java = spark._jvm.System.getProperty("java.version")  # type: ignore[union-attr]
    return {"master": str(spark.sparkContext.master), "Java": java, "Spark": spark.version}
