"""Plain text with a review on each line, and Sentires' <DOC> files."""

import re
from collections.abc import Iterable, Iterator

from aspectlex.base.decoding import INVALID
from aspectlex.reading.records import LONGEST_LINE, TOO_LONG, Record, unreadable

DOC_OPENS, _DOC_CLOSES = "<DOC>", "</DOC>"
_TAG = re.compile(f"({DOC_OPENS}|{_DOC_CLOSES})")


def _record(file: str, number: int, text: str, **fields: str) -> Record:
    if len(text) > LONGEST_LINE:
        return unreadable(file, number, text, TOO_LONG)
    return Record(file, number, {"text": text.strip(), **fields}, has_invalid_bytes=INVALID in text)


def line_records(file: str, lines: Iterable[str]) -> Iterator[Record]:
    return (_record(file, number, line) for number, line in enumerate(lines, 1) if line.strip())


def doc_records(file: str, lines: Iterable[str]) -> Iterator[Record]:
    """Of several lines between the tags, the first is the title."""
    held: list[str] = []
    start = length = 0
    for number, line in enumerate(lines, 1):
        for piece in filter(str.strip, _TAG.split(line)):
            if piece == _DOC_CLOSES and start:
                has_title = len(held) > 1
                yield _record(file, start, "\n".join(held[has_title:]), title=held[0] if has_title else "")
                start = 0
            elif piece == DOC_OPENS:
                if start:
                    yield unreadable(file, start, "\n".join(held), f"no {_DOC_CLOSES}")
                start, length, held = number, 0, []
            elif not start:
                yield unreadable(file, number, piece, f"text outside {DOC_OPENS}")
            elif length <= LONGEST_LINE:
                held.append(piece.strip())
                length += len(piece)
    if start:
        yield unreadable(file, start, "\n".join(held), f"no {_DOC_CLOSES}")
