"""Files by location: a local path, or any URI that Hadoop can open. Only the latter starts a JVM."""

import contextlib
import glob
import os
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from aspectlex.base.errors import UserError

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:/")
_BRACES = re.compile(r"\{([^{}]*)\}")


class FileEntry(NamedTuple):
    location: str
    size: int
    modified: float
    is_folder: bool

    @property
    def name(self) -> str:
        return self.location.rpartition("/")[2]


class FileSystem(Protocol):
    """Every failure is an OSError."""

    def matches(self, pattern: str) -> list[FileEntry]:
        """The file or folder of that name, or else what the glob matches."""

    def children(self, folder: str) -> list[FileEntry]:
        """Nothing, if the folder is missing."""

    def open(self, location: str) -> IO[bytes]: ...

    def write(self, location: str, content: IO[bytes]) -> None:
        """Makes the folders above it."""

    def move(self, source: str, target: str) -> None:
        """Fails if the target exists."""

    def replace(self, source: str, target: str) -> None:
        """Takes the place of any target, and its permissions."""

    def delete(self, location: str) -> None:
        """A file, or a folder if it is empty. Nothing is ever deleted recursively."""


def _local_entry(path: str) -> FileEntry:
    found = os.stat(path)
    return FileEntry(path, found.st_size, found.st_mtime, os.path.isdir(path))


class LocalFiles:
    def matches(self, pattern: str) -> list[FileEntry]:
        if os.path.exists(pattern):
            return [_local_entry(pattern)]
        if braces := _BRACES.search(pattern):
            choices = (pattern[: braces.start()] + choice + pattern[braces.end() :] for choice in braces[1].split(","))
            return [entry for choice in choices for entry in self.matches(choice)]
        return list(map(_local_entry, sorted(glob.glob(pattern, recursive=True))))

    def children(self, folder: str) -> list[FileEntry]:
        found = []
        for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else []:
            with contextlib.suppress(FileNotFoundError):  # it went after the listing
                found.append(_local_entry(f"{folder}/{name}"))
        return found

    def open(self, location: str) -> IO[bytes]:
        return open(location, "rb")

    def write(self, location: str, content: IO[bytes]) -> None:
        Path(location).parent.mkdir(parents=True, exist_ok=True)
        with open(location, "wb") as file:
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())

    def move(self, source: str, target: str) -> None:
        if os.path.exists(target):
            raise FileExistsError(f"{target} exists")
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        os.rename(source, target)

    def replace(self, source: str, target: str) -> None:
        if os.path.isfile(target):
            old = os.stat(target)
            for owner in (-1, old.st_uid):  # a user may pass a file to their groups, and only root to another user
                with contextlib.suppress(PermissionError):
                    os.chown(source, owner, old.st_gid)
            shutil.copymode(target, source)
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        os.replace(source, target)

    def delete(self, location: str) -> None:
        if not os.path.isdir(location):
            Path(location).unlink(missing_ok=True)
        elif not os.listdir(location):
            os.rmdir(location)


def absolute(location: str | os.PathLike[str]) -> str:
    """A local path starts with a slash. Anything else is a URI."""
    location = re.sub(r"^file:(?://(?=/))?", "", os.fspath(location))
    return location.rstrip("/") if _SCHEME.match(location) else os.path.abspath(os.path.expanduser(location))


def is_local(location: str) -> bool:
    return not _SCHEME.match(location)


remote_files: Callable[[str], FileSystem]
"""The file system of a URI. It needs Spark, so the package's root supplies it."""


def file_system(location: str) -> FileSystem:
    return LocalFiles() if is_local(location) else remote_files(location)  # noqa: F821


@contextlib.contextmanager
def explained(failure: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader has seen enough, which is no failure
        raise
    except OSError as error:
        raise UserError(f"{failure}: {error.strerror or error}") from error


def read_bytes(location: str) -> bytes:
    location = absolute(location)
    with file_system(location).open(location) as file:
        return file.read()


def files_under(files: FileSystem, entry: FileEntry) -> Iterator[FileEntry]:
    """As in Spark, a folder's hidden files and markers such as _SUCCESS are passed over."""
    if not entry.is_folder:
        yield entry
        return
    for child in files.children(entry.location):
        if not is_hidden(child.name):
            yield from files_under(files, child)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or (name.startswith("_") and "=" not in name)
