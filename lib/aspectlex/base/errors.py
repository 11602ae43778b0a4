"""Failures that a user or a scheduler can act on, and the exit code of each."""

import signal

UNEXPECTED = 5


class UserError(Exception):
    """A fault in the input, the settings or the environment. Its message is all that the user sees."""

    exit_code, status = 1, "refused"


class Damaged(UserError):
    """A stored file is not as aspectlex wrote it."""

    def __init__(self, location: str, cause: str) -> None:
        super().__init__(
            f"{location} is damaged ({cause}): refresh again, or go back to an earlier run with `aspectlex rollback`"
        )


class HeldBack(UserError):
    """The gate kept the earlier run current."""

    exit_code, status = 3, "held"


class Stopped(UserError):
    """A signal ended the command. Its exit code is the one that a shell would give."""

    status = "stopped"

    def __init__(self, number: int) -> None:
        super().__init__(f"stopped by {signal.Signals(number).name}")
        self.exit_code = 128 + number


class Busy(UserError):
    """Another process is writing to the output folder."""

    exit_code, status = 4, "busy"
