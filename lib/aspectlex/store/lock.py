"""One writer at a time, on any file system whose listings are consistent.

No atomic create is assumed, as object stores and Hadoop's local file system lack one. Each writer creates a file
of its own, then lists the folder: of two that race, at least one sees the other. That file is written only once,
so a holder that has lost it cannot make it again. Its heartbeat is a second file, which it keeps rewriting. A lock
is dead if its process is gone from this machine, or if its heartbeat stays still.
"""

import contextlib
import io
import os
import random
import re
import socket
import threading
import time
import uuid
import zlib
from collections.abc import Iterator

import psutil

from aspectlex.base.errors import Busy
from aspectlex.base.locations import FileEntry, FileSystem
from aspectlex.base.progress import say
from aspectlex.store.layout import LOCKS

_NAME = re.compile(r"(?P<machine>[0-9a-f]{8})-(?P<process>\d+)-[0-9a-f]{8}\.lock")
_BEAT = ".beat"
_BEATS = 12
_ATTEMPTS = 3


def _machine() -> str:
    """Containers that share a host name still number their processes apart."""
    namespace = os.readlink(link) if os.path.islink(link := "/proc/self/ns/pid") else ""
    return f"{zlib.crc32(f'{socket.gethostname()} {uuid.getnode()} {namespace}'.encode()):08x}"


def _has_exited(lock: FileEntry) -> bool:
    name = _NAME.fullmatch(lock.name)
    if not name or name["machine"] != _machine():
        return False
    try:
        return bool(psutil.Process(int(name["process"])).status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


class Lock:
    def __init__(self, files: FileSystem, out: str, seconds: float) -> None:
        self._files, self._out, self._seconds = files, out, seconds
        self._own = f"{out}/{LOCKS}/{_machine()}-{os.getpid()}-{uuid.uuid4().hex[:8]}.lock"
        self._lost = False

    def _listed(self) -> dict[str, FileEntry]:
        """Each lock, with the time of its last sign of life."""
        entries = {entry.location: entry for entry in self._files.children(f"{self._out}/{LOCKS}")}
        return {
            location: lock._replace(modified=max(lock.modified, entries.get(location + _BEAT, lock).modified))
            for location, lock in entries.items()
            if _NAME.fullmatch(lock.name)
        }

    def _sign(self, location: str) -> None:
        self._files.write(location, io.BytesIO(f"{socket.gethostname()} {time.time()}\n".encode()))

    def _beat(self) -> None:
        self._sign(self._own + _BEAT)

    def _remove(self, location: str) -> None:
        self._files.delete(location + _BEAT)
        self._files.delete(location)

    def _busy(self) -> Busy:
        return Busy(f"another refresh is writing to {self._out}: try again when it ends")

    def _outlast(self, other: FileEntry, now: float) -> None:
        """Wait until the lock is gone or dead. Only the file system's clock is compared with itself."""
        deadline = time.monotonic() + self._seconds - max(now - other.modified, 0)
        if not _has_exited(other) and time.monotonic() < deadline:
            say(f"waiting up to {self._seconds:.0f} s to see whether the lock on {self._out} is alive")
            while time.monotonic() < deadline:
                time.sleep(min(0.25, self._seconds / _BEATS))
                if (again := self._listed().get(other.location)) is None:
                    return
                if again.modified != other.modified:
                    raise self._busy()
        self._remove(other.location)

    def _acquire(self) -> None:
        for _ in range(_ATTEMPTS):
            self._sign(self._own)
            others = self._listed()
            own = others.pop(self._own, None)
            if own and not others:
                return
            self._files.delete(self._own)
            for other in others.values():
                self._outlast(other, own.modified if own else 0)
            time.sleep(random.random() / 4)  # two that saw each other must not try again in step
        raise self._busy()

    def check(self) -> None:
        """Call before each step that others would see. A writer that stalled past its lease has lost its file."""
        self._lost = self._lost or self._own not in self._listed()
        if self._lost:
            raise Busy(f"the lock on {self._out} went to another refresh while this one stalled")

    def _keep_alive(self, released: threading.Event) -> None:
        while not released.wait(self._seconds / _BEATS):
            with contextlib.suppress(OSError, Busy):  # `check` reports what matters
                self.check()
                self._beat()

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        released = threading.Event()
        heart = threading.Thread(target=self._keep_alive, args=[released], daemon=True)
        try:
            self._acquire()
            heart.start()
            yield
        finally:
            released.set()
            if heart.is_alive():
                heart.join()
            with contextlib.suppress(OSError):
                self._remove(self._own)
