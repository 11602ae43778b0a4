"""Records to reviews: each becomes a row of `INGESTED`, either usable or with the reason why not."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from hashlib import blake2b, sha1
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa

from aspectlex.base.errors import UserError
from aspectlex.base.schemas import DEFAULT_DOMAIN, INGESTED, published, with_kept
from aspectlex.base.settings import InputSettings
from aspectlex.reading import values
from aspectlex.reading.columns import FIELDS, Mapping, mapping_of
from aspectlex.reading.records import LONGEST_REJECT, MALFORMED, TOO_LONG, Record
from aspectlex.reading.values import as_key, as_text
from aspectlex.text.language import UNSUPPORTED, language_of
from aspectlex.text.parses import PARSE_SCHEMA, document

NO_TEXT_COLUMN, EMPTY, OTHER_LANGUAGE, REPEATED_ID = "no text column", "empty", "unsupported language", "repeated id"
DELETION = "deletion"
"""The reason of an appended row that deletes the stored review with its id."""
UNKNOWN_DOMAIN = "(none)"
INVALID_BYTES = "invalid_bytes"

_BATCH_ROWS, _BATCH_CHARACTERS = 4000, 8_000_000
_LOOK_AHEAD = 1000
_MOST_MAPPINGS = 1000
_SPACES = b" \t\r\n"
_LEAST_COPIED_WORDS = 8
_MANY_WORDS = re.compile(rf"(?:\W*+(?:[\u3400-\u9fff]|[^\W\u3400-\u9fff]++)){{{_LEAST_COPIED_WORDS}}}")


def ingested_schema(settings: InputSettings) -> pa.Schema:
    taken = {"parser", *INGESTED.names, *PARSE_SCHEMA.names, *published("mentions").names, *published("reviews").names}
    for name in settings.keep_columns:
        if name.lower() in taken or not name.isidentifier() or name.startswith("_"):
            raise UserError(f"setting input.keep_columns: {name!r} is an output column's name, or not a plain name")
        taken.add(name.lower())
    if unknown := settings.columns.keys() - set(FIELDS):
        raise UserError(f"unknown setting input.columns.{min(unknown)}: the fields are {', '.join(FIELDS)}")
    return with_kept(INGESTED, settings.keep_columns)


def _hash(*parts: object) -> int:
    return int.from_bytes(blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest())


def _quick_hash(content: bytes, *parts: object) -> int:
    return int.from_bytes(sha1(content + repr(parts).encode(), usedforsecurity=False).digest()[:8]) >> 1


def _copy_key(row: dict[str, Any]) -> int | None:
    """Equal for reviews that are copies. Many people write the same few words, but one person does not twice a day."""
    text = row["text"] or row["title"]
    if _MANY_WORDS.match(text):
        writer: tuple = ()
    elif row["user_id"]:
        writer = row["user_id"], row["date"]
    else:
        return None
    return _quick_hash(text.encode().lower().translate(None, _SPACES), row["language"], row["domain"], writer)


def _remembered(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Ratings and dates repeat. A value that cannot be hashed raises TypeError, and is no rating or date anyway."""
    return lru_cache(maxsize=16_384, typed=True)(read)


def _deletes(record: Record, columns: dict[str, str]) -> bool:
    """Of a row with an id and no text. One that lost its text to a renamed key or a null must not cost a review."""
    fields = record.fields or {}
    if "text" in columns and fields[columns["text"]] == "":
        return True
    allowed = {columns["review_id"], columns.get("date"), *record.from_folders}
    return all(name in allowed or values.is_missing(value) for name, value in fields.items())


class _FileReader:
    """Reads one file's records, under the conventions that its first ones show."""

    def __init__(self, first: list[Record], settings: InputSettings, appends: bool) -> None:
        self._appends = appends
        self._settings, self._file = settings, as_text(first[0].file)
        self._mappings: dict[tuple[str, ...], tuple[Mapping, str]] = {}

        def seen(field: str) -> Iterator[Any]:
            for record in first:
                if record.fields and (column := self._mapping(record)[0].columns.get(field)):
                    yield record.fields[column]

        self._scale = 5.0
        self._scale = settings.rating_scale or values.rating_scale(seen("rating"))
        day_first = values.is_day_first(seen("date")) if settings.day_first is None else settings.day_first
        self._mappings.clear()  # their descriptions lack the scale
        self._readers: dict[str, Callable[[Any], Any]] = {
            **dict.fromkeys(("review_id", "item_id", "user_id", "parent_id"), values.read_id),
            **dict.fromkeys(("item_name", "label", "domain"), as_key),
            "rating": _remembered(partial(values.read_stars, usual_scale=self._scale)),
            "date": _remembered(partial(values.read_date, day_first=day_first)),
            "sub_ratings": values.read_sub_ratings,
        }
        self._unhashed = itemgetter(
            "title", "rating", "item_name", "parent_id", "sub_ratings", "unread", *settings.keep_columns
        )
        self._blank = dict.fromkeys([*FIELDS, "domain", *settings.keep_columns])

    def _mapping(self, record: Record) -> tuple[Mapping, str]:
        names = tuple(record.fields or ())
        if (known := self._mappings.get(names)) is None:
            if len(self._mappings) > _MOST_MAPPINGS:
                self._mappings.clear()
            mapping = mapping_of(names, self._settings, record.source)
            scale = f" (ratings out of {self._scale:g})" if self._scale != 5 else ""
            known = self._mappings[names] = mapping, as_text(f"{mapping}{scale}") or ""
        return known

    def _review(self, record: Record, fields: dict[str, Any]) -> dict[str, Any]:
        (mapping, described), settings = self._mapping(record), self._settings
        row, unread = self._blank.copy(), [INVALID_BYTES] * record.has_invalid_bytes
        for field, column in mapping.columns.items():
            value, read = fields[column], self._readers.get(field)
            if read is None:
                row[field] = as_text(value)
            elif read is values.read_id and type(value) is str and value.isalnum():  # most ids need no closer look
                row[field] = value
            elif not values.is_missing(value):
                try:
                    row[field] = read(value)
                except ValueError, TypeError, AttributeError, OverflowError, RecursionError:
                    unread.append(field)
        row["item_id"] = row["item_id"] or row["parent_id"] or row["item_name"]
        row["domain"] = row["domain"] or (UNKNOWN_DOMAIN if settings.domain_column else DEFAULT_DOMAIN)

        text = document(row["title"], row["text"])
        digest = _hash(text, row["review_id"], row["item_id"], row["user_id"], row["domain"], row["date"])
        row |= {"digest": digest >> 1, "id_is_derived": row["review_id"] is None, "unread": " ".join(unread) or None}
        row["review_id"], row["mapping"] = row["review_id"] or f"{digest:016x}", described
        if len(text) > settings.max_characters:
            row["reason"] = TOO_LONG
        elif not text.strip() and self._appends and not row["id_is_derived"] and _deletes(record, mapping.columns):
            row["reason"] = DELETION
        elif not text.strip():
            row["reason"] = EMPTY if "text" in mapping.columns else NO_TEXT_COLUMN
        elif (language := language_of(text)) == UNSUPPORTED:
            row["reason"] = OTHER_LANGUAGE
        else:
            row["row_hash"] = _quick_hash(b"", digest, self._unhashed(row), settings.keep_columns)
            row["language"] = language
            row["copy_key"] = _copy_key(row)
        return row

    def __call__(self, record: Record) -> dict[str, Any]:
        row: dict[str, Any]
        if record.fields is None:
            row = {"reason": TOO_LONG if record.cause == TOO_LONG else MALFORMED, "row": as_text(record.raw)}
        elif "reason" in (row := self._review(record, record.fields)):
            row |= {"row": (as_text(record.fields) or "")[:LONGEST_REJECT], "title": None, "text": None}
        row["source_file"], row["source_line"] = self._file, record.line
        return row


def _rows(records: Iterable[Record], settings: InputSettings, appends: bool) -> Iterator[dict[str, Any]]:
    for _, of_file in groupby(records, lambda record: record.file):
        first, length = [], 0
        for record in islice(of_file, _LOOK_AHEAD):
            first.append(record)
            length += sum(len(value) for value in (record.fields or {}).values() if type(value) is str)
            if length > _BATCH_CHARACTERS:
                break
        yield from map(_FileReader(first, settings, appends), chain(first, of_file))


def review_batches(
    records: Iterable[Record], settings: InputSettings, appends: bool = False
) -> Iterator[pa.RecordBatch]:
    schema, batch, length = ingested_schema(settings), [], 0
    for row in _rows(records, settings, appends):
        batch.append(row)
        length += len(row.get("text") or "")
        if len(batch) == _BATCH_ROWS or length > _BATCH_CHARACTERS:
            yield pa.RecordBatch.from_pylist(batch, schema)
            batch, length = [], 0
    if batch:
        yield pa.RecordBatch.from_pylist(batch, schema)
