"""Tell the user what is running, on standard error, and keep the time of each step."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_REPORTS = 10


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Progress:
    def __init__(
        self, status: Callable[[], str] = str, record: Callable[[str, float], None] | None = None, quiet: bool = False
    ) -> None:
        """`status` says how far the current step has come. `record` takes each step's name and seconds."""
        self.status, self._record, self._say = status, record, (lambda _: None) if quiet else say

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        start, finished = time.perf_counter(), threading.Event()

        def report() -> None:
            while not finished.wait(_SECONDS_BETWEEN_REPORTS):
                self._say(f"  {name}: {time.perf_counter() - start:.0f} s so far {self.status()}".rstrip())

        reporter = threading.Thread(target=report, daemon=True)
        reporter.start()
        try:
            yield
        finally:
            finished.set()
            reporter.join()
        seconds = round(time.perf_counter() - start, 2)
        if self._record:
            self._record(name, seconds)
        self._say(f"{name}: done in {seconds:.1f} s")
