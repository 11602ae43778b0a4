"""Start Spark quietly, and turn its failures into one line."""

import os
import re
import shutil
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from aspectlex.base.errors import UserError

_DEFAULTS = {
    "spark.app.name": "aspectlex",
    "spark.ui.showConsoleProgress": "false",
    "spark.executorEnv.ORT_DISABLE_TELEMETRY": "1",  # in case a task imports ONNX Runtime before the package
    "spark.executorEnv.PYTHONWARNINGS": "ignore::FutureWarning",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "4000",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.legacy.parquet.nanosAsLong": "true",  # as pandas writes timestamps; Spark refuses them otherwise
    # Recording the Python call site of every column costs several round trips to the JVM.
    "spark.python.sql.dataFrameDebugging.enabled": "false",
}
_LAPTOP_DEFAULTS = {
    "spark.ui.enabled": "false",
    # Each join and aggregate takes whole pages, 64 MB by default, and a long session keeps its broadcast ones.
    "spark.buffer.pageSize": "4m",
    "spark.sql.ui.retainedExecutions": "20",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.python.daemon.module": "aspectlex.spark.daemon",
}
_JAVA_OPTIONS = [
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",  # a tenth of the start-up
    "-XX:MetaspaceSize=256m -Darrow.enable_unsafe_memory_access=true",
]
# On a few cores, the JVM's collector threads and its optimising compiler take their time from the Python workers.
# The compiler repays that only in a long job, and only on the hottest loops.
_FEW_CORES = 4
_SHORT_JOB_OPTIONS = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m"
_LONG_JOB_OPTIONS = (
    "-XX:+UseSerialGC -XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=10000 "
    "-XX:Tier4CompileThreshold=200000 -XX:Tier4BackEdgeThreshold=400000"
)
_USER_ERROR = re.compile(rf"^{UserError.__module__}\.UserError: (.*)", re.MULTILINE)
_FILE_ERROR = re.compile(r"(?:IO|EOF|FileNotFound|Zip|AccessControl)Exception: (.*)|(\[FAILED_READ_FILE.*)")


def _find_java() -> None:
    beside_python = Path(sys.prefix) / "java" / "lib" / "jvm"  # where scripts/setup.sh puts it
    if "JAVA_HOME" not in os.environ and beside_python.is_dir():
        os.environ["JAVA_HOME"] = str(beside_python)
    if not shutil.which("java", path=f"{os.environ['JAVA_HOME']}/bin" if os.environ.get("JAVA_HOME") else None):
        raise UserError(
            "Spark needs Java 17 or later, and none is on PATH or in JAVA_HOME: scripts/setup.sh installs it"
        )


def _launch(master: str | None, given: dict[str, str], is_long: bool) -> None:
    """Start the JVM, as spark-submit would have done, with its chatter kept off the terminal."""
    _find_java()
    conf = SparkConf(loadDefaults=False).set("spark.driver.memory", os.environ.get("SPARK_DRIVER_MEMORY", "4g"))
    tuning = [_LONG_JOB_OPTIONS if is_long else _SHORT_JOB_OPTIONS] * ((os.process_cpu_count() or 1) <= _FEW_CORES)
    conf.set("spark.driver.defaultJavaOptions", " ".join(_JAVA_OPTIONS + tuning)).set(
        "spark.ui.showConsoleProgress", "false"
    )
    conf.setAll(list(given.items()))
    with tempfile.TemporaryFile() as log:
        try:
            gateway = launch_gateway(conf.setMaster(master) if master else conf, {"stderr": log})
        except PySparkException as error:
            log.seek(0)
            causes = [
                line
                for line in log.read().decode(errors="replace").splitlines()
                if not line.startswith(("\t", "WARNING"))
            ]
            raise UserError(f"Spark did not start (it needs Java 17 or later): {' '.join(causes)[:400]}") from error
    SparkContext._ensure_initialized(gateway=gateway)


def start_java(master: str | None, given: dict[str, str], is_long: bool = False) -> Future[None]:
    """In the background, unless spark-submit or an earlier call has done it."""
    is_running = "PYSPARK_GATEWAY_PORT" in os.environ or SparkContext._gateway is not None
    return ThreadPoolExecutor(1).submit(lambda: None if is_running else _launch(master, given, is_long))


@contextmanager
def _own_interrupt_handler() -> Iterator[None]:
    """PySpark installs one that calls Java from inside the call that Ctrl-C broke, and so fails."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)


def cancel_jobs() -> None:
    """After an interruption, so that no task writes on."""
    with suppress(Exception):  # the same signal may have ended Java
        if context := SparkContext._active_spark_context:
            context.cancelAllJobs()


def start_spark(
    master: str | None = None, given: dict[str, str] | None = None, metastore: bool = False
) -> SparkSession:
    """Spark settings that the user has `given`, here, to spark-submit or in spark-defaults.conf, stand."""
    given = given or {}
    warnings.filterwarnings("ignore", module="pyspark")
    start_java(master, given).result()
    SparkContext._ensure_initialized()
    conf = SparkConf().setAll(list(given.items()))
    if metastore:
        conf.setIfMissing("spark.sql.catalogImplementation", "hive")
    conf.setMaster(master or conf.get("spark.master", "local[*]"))
    is_local = conf.get("spark.master", "").startswith("local")
    if is_local:
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    for key, value in (_DEFAULTS | (_LAPTOP_DEFAULTS if is_local else {})).items():
        conf.setIfMissing(key, value)
    # Spark configures log4j when it first logs, which would undo a level set before then.
    conf._jconf.initializeForcefully(False, True)  # type: ignore[union-attr]
    logging = SparkContext._jvm.org.apache.logging.log4j  # type: ignore[union-attr]
    logging.core.config.Configurator.setRootLevel(logging.Level.toLevel(conf.get("spark.log.level", "OFF")))
    with _own_interrupt_handler():
        spark = SparkSession.builder.config(conf=conf).getOrCreate()
    if is_local and not conf.contains("spark.sql.shuffle.partitions"):
        spark.conf.set("spark.sql.shuffle.partitions", spark.sparkContext.defaultParallelism)
    return spark


def is_local_master(spark: SparkSession) -> bool:
    """Whether the tasks run on the driver's machine, and so see its files and its Python."""
    return str(spark.sparkContext.master).startswith("local")


def task_status(spark: SparkSession) -> str:
    tracker = spark.sparkContext.statusTracker()
    stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
    return f"({sum(s.numCompletedTasks for s in stages)} of {sum(s.numTasks for s in stages)} tasks)" if stages else ""


def root_cause(error: Py4JJavaError | PySparkException) -> str:
    """The first line of the innermost Java exception, which Spark's own wrappers do not repeat."""
    thrown = getattr(error, "java_exception", None) or getattr(error, "_origin", None)
    while thrown and (cause := thrown.getCause()):
        thrown = cause
    return str((thrown.getMessage() or thrown.toString()) if thrown else error).split("\n")[0]


@contextmanager
def plain_errors() -> Iterator[None]:
    """A fault of the user's, found on an executor or by Hadoop, arrives inside a stack trace."""
    try:
        yield
    except (PySparkException, Py4JJavaError) as error:
        if found := _USER_ERROR.search(str(error)) or _FILE_ERROR.search(str(error)):
            raise UserError(found[found.lastindex or 0]) from error
        raise


@contextmanager
def spark_session(
    master: str | None, given: dict[str, str] | None = None, metastore: bool = False
) -> Iterator[SparkSession]:
    """A session that is stopped afterwards, unless the caller already had it."""
    if running := SparkSession.getActiveSession():
        with plain_errors():
            yield running
        return
    with start_spark(master, given, metastore) as spark, plain_errors():
        yield spark
