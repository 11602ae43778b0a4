"""Write a run through Hadoop's file system API, so that any URI that Spark can write works. See `runs`."""

import uuid
from datetime import UTC, datetime
from types import TracebackType
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.sql import DataFrame, SparkSession

from aspectlex.errors import UserError
from aspectlex.runs import PARSES, POINTERS, RUNS, Run, highest_pointer, pointer_name
from aspectlex.schemas import LexiconKey


def hadoop_path(spark: SparkSession, location: str) -> tuple[Any, Any]:
    """The file system and the path."""
    path = spark._jvm.org.apache.hadoop.fs.Path(location)  # type: ignore[union-attr]
    return path.getFileSystem(spark._jsc.hadoopConfiguration()), path


def literal_path(location: str) -> str:
    """Spark reads every path as a glob."""
    return "".join("\\" + character if character in "\\*?[]{}" else character for character in location)


def stored_parses(spark: SparkSession, run: Run, key: LexiconKey) -> DataFrame:
    parses = spark.read.parquet(literal_path(f"{run.location}/{PARSES}"))
    return parses.where((parses["language"] == key[0]) & (parses["domain"] == key[1]))


class RunWriter:
    """A new run. If the block fails, what it wrote is removed and the current run stays."""

    def __init__(self, spark: SparkSession, out: str) -> None:
        self._spark, self._out = spark, out.rstrip("/")
        self.name = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{uuid.uuid4().hex[:8]}"
        self.location = f"{self._out}/{RUNS}/{self.name}"
        self._published = False

    def _path(self, location: str) -> Any:
        return hadoop_path(self._spark, location)[1]

    def __enter__(self) -> "RunWriter":
        try:
            self._files, run = hadoop_path(self._spark, self.location)
            created = self._files.mkdirs(run)
        except Py4JJavaError as error:
            raise UserError(f"cannot write to {self._out}: {error.java_exception.getMessage()}") from error
        if not created:
            raise UserError(f"cannot write to {self._out}")
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if not self._published:
            self._files.delete(self._path(self.location), True)

    def write_table(self, name: str, frame: DataFrame) -> None:
        frame.write.parquet(f"{self.location}/{name}")

    def stored(self, name: str, frame: DataFrame) -> DataFrame:
        """Write the table and read it back, so that later stages do not compute it again."""
        self.write_table(name, frame)
        return self._spark.read.schema(frame.schema).parquet(literal_path(f"{self.location}/{name}"))

    def write_file(self, name: str, content: bytes) -> None:
        stream = self._files.create(self._path(f"{self.location}/{name}"), False)
        try:
            stream.write(content)
        finally:
            stream.close()

    def publish(self) -> None:
        """The pointer is written inside the run and then moved, so that no reader finds it half written."""
        self.write_file("pointer", f"{self.name}\n".encode())
        pointers = self._path(f"{self._out}/{POINTERS}")
        self._files.mkdirs(pointers)
        number = highest_pointer(status.getPath().getName() for status in self._files.listStatus(pointers)) + 1
        pointer = self._path(f"{self._out}/{POINTERS}/{pointer_name(number)}")
        if not self._files.rename(self._path(f"{self.location}/pointer"), pointer):
            raise UserError(f"cannot add the pointer {pointer.toString()}")
        self._published = True
