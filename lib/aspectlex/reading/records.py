"""A row as read from any source, and the limits on what is read."""

import io
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

from aspectlex.base.decoding import MARK_INVALID, encoding_of
from aspectlex.base.errors import UserError
from aspectlex.base.passwords import redacted

LONGEST_LINE = 8_000_000
"""Characters in a line, or in a CSV row."""
LARGEST_WHOLE = 1 << 30
"""Bytes, unpacked, in a file that one task must hold."""
LONGEST_REJECT = 10_000
HEAD = 16 << 20
"""Bytes from which a file's encoding is told."""

_CHUNK_ROWS, _CHUNK_CHARACTERS = 4000, 8_000_000

MALFORMED, TOO_LONG = "malformed", "too long"


class Record(NamedTuple):
    file: str
    line: int
    """Zero where it is not known."""
    fields: dict[str, Any] | None
    """None if the row could not be read. Then `raw` is its start, and `cause` says why."""
    raw: str = ""
    cause: str = ""
    has_invalid_bytes: bool = False
    from_folders: tuple[str, ...] = ()
    """The names among its fields that folders such as `category=toys` gave."""
    origin: str = ""
    """The input that named its file."""

    @property
    def source(self) -> str:
        return f"{redacted(self.file)}:{self.line}" if self.line else redacted(self.file)


def unreadable(file: str, line: int, raw: str, cause: str) -> Record:
    return Record(file, line, None, raw[:LONGEST_REJECT].strip(), cause)


def in_chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Each is bounded in rows and in characters."""
    chunk, length = [], 0
    for record in records:
        chunk.append(record)
        length += sum([len(value) for value in (record.fields or {}).values() if type(value) is str])
        if len(chunk) == _CHUNK_ROWS or length > _CHUNK_CHARACTERS:
            yield chunk
            chunk, length = [], 0
    if chunk:
        yield chunk


def too_large(name: str, what: str = "it") -> UserError:
    return UserError(
        f"{name}: {what} is over the limit of {LARGEST_WHOLE >> 30} GB, unpacked. "
        "Split the file, or use Parquet or UTF-8 JSON Lines, which have no limit"
    )


def head_of(stream: IO[bytes]) -> bytes:
    """Whole lines from the start of the stream, which is rewound."""
    head = stream.read(HEAD)
    stream.seek(0)
    if len(head) < HEAD:
        return head
    end = max(head.rfind(b"\n"), head.rfind(b'"'), 0) or len(head)
    return head[: end + end % 2]  # UTF-16 needs an even length


def text_of(stream: IO[bytes], name: str, encoding: str | None) -> io.TextIOWrapper:
    """Invalid bytes are marked if the user gave the encoding, and raise otherwise."""
    errors = MARK_INVALID if encoding else "strict"
    return io.TextIOWrapper(stream, encoding or encoding_of(head_of(stream), name), errors, newline="")


def lines_of(text: io.TextIOWrapper, name: str) -> Iterator[str]:
    """With their ends. A line over `LONGEST_LINE` is cut to one character more, so memory stays bounded."""
    while line := text.readline(LONGEST_LINE + 1):
        rest, length = line, len(line)
        while len(rest) > LONGEST_LINE and rest[-1] not in "\r\n":
            rest = text.readline(LONGEST_LINE + 1)
            if (length := length + len(rest)) > LARGEST_WHOLE:
                raise too_large(name, "a line")
        # Files that were joined have a byte order mark in the middle.
        yield line if len(line) > LONGEST_LINE else line.lstrip("\ufeff")
