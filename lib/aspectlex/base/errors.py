"""Failures that a user or a scheduler can act on, and the exit code of each."""

UNEXPECTED = 5


class UserError(Exception):
    """A fault in the input, the settings or the environment. Its message is all that the user sees."""

    exit_code, status = 1, "refused"


class HeldBack(UserError):
    """The gate kept the earlier run current."""

    exit_code, status = 3, "held"


class Busy(UserError):
    """Another process is writing to the output folder."""

    exit_code, status = 4, "busy"
