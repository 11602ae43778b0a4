"""Keep passwords out of everything that is printed or stored."""

import os
import re
from typing import Any

PASSWORD_VARIABLE = "ASPECTLEX_JDBC_PASSWORD"
HIDDEN = "***"

_SECRET_NAME = r"\w{0,20}(?:password|passwd|pwd|secret|token|credentials?|signature|accountkey)\w{0,20}"
_IN_TEXT = (
    re.compile(rf"(\b{_SECRET_NAME}=)(?:\{{[^}}]*\}}|[^&;\s]+)", re.IGNORECASE),
    re.compile(r"(://[^/:@\s;?]+:)(?!\d+[/;?])[^@\s]+(?=@)"),  # scheme://user:password@host
    re.compile(r"(jdbc:oracle:\w+:\w+/)[^@\s]+(?=@)"),
)


def is_secret(name: str) -> bool:
    return bool(re.search(_SECRET_NAME, name, re.IGNORECASE))


def redacted(value: Any) -> Any:
    """A string, or a tree of dicts and lists, without its passwords."""
    if isinstance(value, dict):
        return {name: HIDDEN if is_secret(name) else redacted(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(redacted, value))
    if isinstance(value, str):
        for pattern in _IN_TEXT:
            value = pattern.sub(rf"\1{HIDDEN}", value)
    return value


def without_passwords(message: str) -> str:
    """A database driver may quote the password itself in its message."""
    password = os.environ.get(PASSWORD_VARIABLE)
    return str(redacted(message.replace(password, HIDDEN) if password else message))
