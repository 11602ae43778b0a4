"""Bytes to text."""

import charset_normalizer

from aspectlex.errors import UserError

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    """With a given encoding, invalid bytes become U+FFFD."""
    if encoding:
        return content.decode(encoding, "replace").removeprefix("\ufeff")
    match = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise UserError(f"cannot tell the encoding of {name}: give it with --set input.encoding=NAME, such as utf-8")
    return str(match)
