"""Hadoop's file system API behind `locations.FileSystem`, and locations as Spark wants them."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from py4j.protocol import Py4JJavaError
from pyspark import SparkContext
from pyspark.sql import SparkSession

from aspectlex.base.locations import FileEntry, absolute, explained, is_local
from aspectlex.spark.session import start_spark

_CHUNK = 8 << 20


def spark_uri(location: str) -> str:
    return f"file:{location}" if is_local(location) else location


def literal_path(location: str) -> str:
    """Spark reads every path as a glob."""
    return "".join("\\" + character if character in "\\*?[]{}," else character for character in spark_uri(location))


def qualified(spark: SparkSession, location: str) -> str:
    """To Spark, a path with no scheme is on the cluster's default file system."""
    default = spark._jsc.hadoopConfiguration().get("fs.defaultFS")
    if not is_local(location) or location.startswith("file:") or default.startswith("file:"):
        return absolute(location)
    with explained(f"cannot open {location}"):
        return HadoopFiles(default).qualified(location)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        cause = error.java_exception
        kind = FileNotFoundError if "FileNotFound" in cause.getClass().getName() else OSError
        raise kind(cause.getMessage() or cause.toString()) from error


class _Stream(io.RawIOBase):
    def __init__(self, stream: Any, size: int) -> None:
        self._stream, self._size, self._position = stream, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    @_as_os_errors()
    def readinto(self, buffer: Any) -> int:
        if (wanted := min(len(buffer), _CHUNK, self._size - self._position)) <= 0:
            return 0
        self._stream.seek(self._position)
        content = self._stream.readNBytes(wanted)
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(_CHUNK), b""))

    def close(self) -> None:
        if not self.closed:
            self._stream.close()
        super().close()


class HadoopFiles:
    @_as_os_errors()
    def __init__(self, location: str) -> None:
        context: Any = SparkContext._active_spark_context or start_spark("local[1]").sparkContext
        self._path = context._jvm.org.apache.hadoop.fs.Path
        self._files = self._path(location).getFileSystem(context._jsc.hadoopConfiguration())

    def qualified(self, location: str) -> str:
        return str(self._files.makeQualified(self._path(location)).toString())

    @staticmethod
    def _entry(status: Any, folder: str | None = None) -> FileEntry:
        """Hadoop respells URIs, so a child is named after its folder as that was given."""
        location = f"{folder}/{status.getPath().getName()}" if folder else status.getPath().toString()
        return FileEntry(location, status.getLen(), status.getModificationTime() / 1000, status.isDirectory())

    @_as_os_errors()
    def matches(self, pattern: str) -> list[FileEntry]:
        path = self._path(pattern)
        if self._files.exists(path):
            return [self._entry(self._files.getFileStatus(path))._replace(location=pattern)]
        return sorted(map(self._entry, self._files.globStatus(path) or []))

    def children(self, folder: str) -> list[FileEntry]:
        try:
            with _as_os_errors():
                return sorted(self._entry(status, folder) for status in self._files.listStatus(self._path(folder)))
        except FileNotFoundError:
            return []

    @_as_os_errors()
    def open(self, location: str) -> IO[bytes]:
        path = self._path(location)
        size = self._files.getFileStatus(path).getLen()
        return io.BufferedReader(_Stream(self._files.open(path), size), 1 << 20)

    @_as_os_errors()
    def write(self, location: str, content: IO[bytes]) -> None:
        stream = self._files.create(self._path(location), True)
        try:
            while chunk := content.read(_CHUNK):
                stream.write(chunk)
        finally:
            stream.close()

    @_as_os_errors()
    def move(self, source: str, target: str) -> None:
        path = self._path(target)
        self._files.mkdirs(path.getParent())
        if self._files.exists(path) or not self._files.rename(self._path(source), path):
            raise OSError(f"cannot move {source} to {target}")

    @_as_os_errors()
    def replace(self, source: str, target: str) -> None:
        """Not in one step: for a moment there is no target."""
        path = self._path(target)
        if self._files.isFile(path):
            self._files.setPermission(self._path(source), self._files.getFileStatus(path).getPermission())
            self._files.delete(path, False)
        self.move(source, target)

    @_as_os_errors()
    def delete(self, location: str) -> None:
        path = self._path(location)
        if self._files.exists(path) and not (self._files.isDirectory(path) and len(self._files.listStatus(path))):
            self._files.delete(path, False)
