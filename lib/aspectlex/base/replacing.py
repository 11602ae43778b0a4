"""Put a file in the place that a user named: whole or not at all, and only where nothing would be lost."""

import contextlib
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path

from aspectlex.base.locations import absolute, explained, file_system, is_local

target_check: ContextVar[Callable[[str], None] | None] = ContextVar("target_check", default=None)
"""Raises if writing to a location would lose something. The command line sets it, since it knows the inputs."""
STANDARD_OUTPUT = 1
_STREAMS = {"/dev/stdout": STANDARD_OUTPUT, "/dev/stderr": 2}
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")


def descriptor_of(location: str) -> int | None:
    """The open file that a name such as /dev/stdout stands for."""
    found = _DESCRIPTOR.fullmatch(location := absolute(location))
    return int(found[1]) if found else _STREAMS.get(location)


def is_stream(location: str) -> bool:
    """What is written to a stream cannot be taken back."""
    path = Path(absolute(location))
    return descriptor_of(location) is not None or path.is_char_device() or path.is_fifo()


@contextlib.contextmanager
def _scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder) / "scratch"


@contextlib.contextmanager
def _uploaded(target: str) -> Iterator[Path]:
    with _scratch_file() as scratch:
        yield scratch
        files = file_system(target)
        with scratch.open("rb") as content:
            files.write(part := f"{target}.{os.getpid()}.part", content)
        files.replace(part, target)


@contextlib.contextmanager
def _sent_to(descriptor: int) -> Iterator[Path]:
    """Opening a redirected stream by its name would empty the file that the shell appends to."""
    with _scratch_file() as scratch:
        yield scratch
        with scratch.open("rb") as content, open(descriptor, "wb", closefd=False) as stream:
            shutil.copyfileobj(content, stream)


@contextlib.contextmanager
def _renamed(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        if path.is_file():  # it may be private, and so must its successor be from the first byte
            scratch.touch(stat.S_IRUSR | stat.S_IWUSR)
        yield scratch
        file_system(str(path)).replace(str(scratch), str(path))
    finally:
        scratch.unlink(missing_ok=True)


@contextlib.contextmanager
def replacing(location: str) -> Iterator[Path]:
    """A local scratch path, whose file takes the place of `location` if the block succeeds."""
    if check := target_check.get():
        check(location)
    target = absolute(location)
    with explained(f"cannot write {location}"):
        writer: contextlib.AbstractContextManager[Path]
        if not is_local(target):
            writer = _uploaded(target)
        elif (path := Path(target)).is_char_device() or path.is_fifo():
            writer = contextlib.nullcontext(path)
        elif (descriptor := descriptor_of(target)) is not None:
            writer = _sent_to(descriptor)
        else:
            writer = _renamed(path.resolve())
        with writer as scratch:
            yield scratch
