"""The file of `refresh --summary`, from which a scheduler learns the outcome."""

import json
from contextlib import AbstractContextManager
from types import TracebackType
from typing import TYPE_CHECKING, Any

from aspectlex.base.errors import UNEXPECTED, UserError
from aspectlex.base.locations import absolute, is_local
from aspectlex.base.passwords import redacted, without_passwords
from aspectlex.base.replacing import is_stream, replacing
from aspectlex.cli.signals import stop_behind

if TYPE_CHECKING:
    from aspectlex.store.draft import Draft

_KEYS = "run previous_run location counts columns lexicons topic_changes unmatched_overrides reused seconds".split()
_LONGEST_ERROR = 2000


class Summary(AbstractContextManager["Summary"]):
    """Until the outcome is known it says `running`, so that not even a kill leaves yesterday's outcome standing."""

    def __init__(self, location: str | None, status_if_done: str) -> None:
        self._location, self._status_if_done = location, status_if_done
        self._draft: Draft | None = None

    def __enter__(self) -> Summary:
        if self._location and is_local(absolute(self._location)):  # a URI must wait for Spark
            self._write_running()
        return self

    def follow(self, draft: Draft) -> None:
        self._draft = draft
        self._write_running()

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is None:
            self._write({"status": self._status_if_done, "exit_code": 0})
            return
        error = stop_behind(error) or error
        status, code = (error.status, error.exit_code) if isinstance(error, UserError) else ("failed", UNEXPECTED)
        message = without_passwords(str(error) or type(error).__name__)
        self._write({"status": status, "exit_code": code, "error": message[:_LONGEST_ERROR]})

    def _write_running(self) -> None:
        if self._location and not is_stream(self._location):
            self._write({"status": "running", "exit_code": None})

    def _write(self, outcome: dict[str, Any]) -> None:
        if not self._location:
            return
        known = self._draft.state.known() | {"location": self._draft.location} if self._draft else {}
        outcome |= {name: known[name] for name in _KEYS if name in known}
        with replacing(self._location) as scratch:
            scratch.write_text(json.dumps(redacted(outcome), ensure_ascii=False) + "\n", "utf-8", "backslashreplace")
