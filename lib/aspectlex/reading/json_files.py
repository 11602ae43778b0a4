"""JSON Lines, the Python literals of old Amazon dumps, and JSON documents."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from aspectlex.base.decoding import INVALID
from aspectlex.base.errors import UserError
from aspectlex.reading.columns import could_be_text
from aspectlex.reading.records import LONGEST_LINE, TOO_LONG, Record, unreadable

DEEPEST = 100
_TOO_DEEP = f"nested more than {DEEPEST} deep"
_MOST_LITERAL_ITEMS = 100_000  # Python's syntax tree takes a kilobyte an item
_NESTING = frozenset((dict, list, tuple))
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_LIST_OF_REVIEWS = re.compile(
    r'\s*\{[^\[{]{0,500}"(?:reviews|comments|data|items|results|records|rows)"\s*:\s*(?=\[\s*\{)'
)
_OPENS_DOCUMENT = re.compile(r"\s*(?:\[\s*(?:[{\]]|$)|\{[ \t]*[\r\n])")


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST + 1):
        if not (level := [item for item in level if isinstance(item, dict | list | tuple)]):
            return False
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
    return True


def _record(file: str, line: int, value: Any, raw: str) -> Record:
    if not isinstance(value, dict):
        return unreadable(file, line, raw, "not a JSON object")
    if not _NESTING.isdisjoint(map(type, value.values())) and _is_too_deep(value):
        return unreadable(file, line, raw, _TOO_DEEP)
    return Record(file, line, value, has_invalid_bytes=INVALID in raw)


def _python_literal(line: str) -> dict[str, Any] | None:
    if line.lstrip().startswith("{") and sum(map(line.count, ",+-'")) < _MOST_LITERAL_ITEMS:
        try:
            with warnings.catch_warnings(action="ignore"):  # of escapes such as \/
                value = ast.literal_eval(line.strip().replace(INVALID, "\ufffd"))
            return {str(name): item for name, item in value.items()}
        except ValueError, SyntaxError, TypeError, AttributeError, MemoryError, RecursionError:
            pass
    return None


def json_record(file: str, number: int, line: str) -> Record:
    if len(line) > LONGEST_LINE:
        return unreadable(file, number, line, TOO_LONG)
    try:
        value = _DECODER.decode(line)
    except RecursionError:
        return unreadable(file, number, line, _TOO_DEEP)
    except ValueError as error:
        if (value := _python_literal(line)) is None:
            return unreadable(file, number, line, f"not JSON: {getattr(error, 'msg', error)}")
    return _record(file, number, value, line)


def json_lines(file: str, lines: Iterable[str]) -> Iterator[Record]:
    return (json_record(file, number, line) for number, line in enumerate(lines, 1) if line and not line.isspace())


def is_document(start: str) -> bool:
    """Whether a file that starts so is an array, or has objects that span lines, and so is not JSON Lines."""
    first, _, rest = start.partition("\n")
    is_line = first.rstrip().endswith("}") and rest.lstrip().startswith("{")
    return bool(
        _OPENS_DOCUMENT.match(start) or (_LIST_OF_REVIEWS.match(start) and not is_line and not _has_text(start))
    )


def _has_text(start: str) -> bool:
    """Whether the object is itself a review, which happens to hold a list."""
    names = re.findall(r'"([^"]+)"\s*:', start.partition("[")[0])[:-1]
    return any(map(could_be_text, names))


def json_document(file: str, text: str) -> Iterator[Record]:
    """The objects of an array, of one under a key such as `reviews`, or one after another; decoded one by one."""
    text = text.removeprefix("\ufeff")
    wrapper = None if _has_text(text[:1000]) else _LIST_OF_REVIEWS.match(text)
    position, line, counted, in_array = wrapper.end() if wrapper else 0, 1, 0, False
    while (position := _BETWEEN_VALUES.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        if text[position] == "[]"[in_array]:
            position, in_array = position + 1, not in_array
            if wrapper and not in_array:
                return
            continue
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = _DECODER.raw_decode(text, position)
        except RecursionError as error:
            raise UserError(f"{file}:{line}: {_TOO_DEEP}") from error
        except ValueError as error:
            raise UserError(f"{file}:{getattr(error, 'lineno', line)}: not JSON: {error}") from error
        yield _record(file, line, value, text[counted:position])
    if in_array:
        raise UserError(f"{file}:{line}: the JSON array is never closed, so the file was cut short")
