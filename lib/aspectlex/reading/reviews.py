"""Records to reviews: each becomes a row of `INGESTED`, either usable or with the reason why not."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa

from aspectlex.base.errors import UserError
from aspectlex.base.passwords import redacted
from aspectlex.base.schemas import DEFAULT_DOMAIN, INGESTED, OTHER_IDS, PARTS, published, with_kept
from aspectlex.base.settings import InputSettings
from aspectlex.reading import identity, values
from aspectlex.reading.columns import FIELDS, Mapping, mapping_of
from aspectlex.reading.plan import FilePlan, Plan, plan_of
from aspectlex.reading.records import LONGEST_REJECT, MALFORMED, TOO_LONG, Record, in_chunks
from aspectlex.reading.survey import survey_of
from aspectlex.reading.values import as_key, as_text
from aspectlex.text.cleaning import cleaned_reviews
from aspectlex.text.detection import UNSUPPORTED, language_of
from aspectlex.text.parses import PARSE_SCHEMA, document
from aspectlex.text.parts import TEXT, joined

NO_TEXT_COLUMN, EMPTY, PLACEHOLDER, OTHER_LANGUAGE = "no text column", "empty", "placeholder", "unsupported language"
DELETION = "deletion"
"""The reason of an appended row that deletes the stored review with its id."""
UNKNOWN_DOMAIN = "(none)"
INVALID_BYTES = "invalid_bytes"
LEFT_OUT = "; left out: "
ITEM_ID_FROM = ("item_id", "parent_id", "item_name")
"""The first that has a value stands for the item."""

_MOST_MAPPINGS = 1000

Row = dict[str, Any]


def can_be_kept(name: str) -> bool:
    taken = {"parser", *INGESTED.names, *PARSE_SCHEMA.names, *published("mentions").names, *published("reviews").names}
    return name.lower() not in taken and name.isidentifier() and not name.startswith("_")


def ingested_schema(settings: InputSettings) -> pa.Schema:
    for place, name in enumerate(settings.keep_columns):
        if not can_be_kept(name) or name.lower() in map(str.lower, settings.keep_columns[:place]):
            raise UserError(
                f"setting input.keep_columns, or --by: {name!r} is an output column's name, or not a plain name"
            )
    if unknown := settings.columns.keys() - set(FIELDS):
        raise UserError(f"unknown setting input.columns.{min(unknown)}: the fields are {', '.join(FIELDS)}")
    return with_kept(INGESTED, settings.keep_columns)


def _remembered(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Ratings and dates repeat. A value that cannot be hashed raises TypeError, and is no rating or date anyway."""
    return lru_cache(maxsize=16_384, typed=True)(read)


def _deletes(record: Record, mapping: Mapping) -> bool:
    """Of a row with an id and no text. One that lost its text to a renamed key or a null must not cost a review."""
    fields = record.fields or {}
    if mapping.texts and all(fields[column] == "" for column in mapping.texts):
        return True
    allowed = {mapping.columns["review_id"], mapping.columns.get("date"), *record.from_folders}
    return all(name in allowed or values.is_missing(value) for name, value in fields.items())


class _RowReader:
    """Reads the records of the files that have one plan. It leaves their language to be told."""

    def __init__(self, plan: FilePlan, settings: InputSettings, appends: bool) -> None:
        self._plan, self._settings, self._appends = plan, settings, appends
        self._mappings: dict[tuple[str, ...], tuple[Mapping, str]] = {}
        self._readers: dict[str, Callable[[Any], Any]] = {
            **dict.fromkeys(("review_id", "item_id", "user_id", "parent_id"), values.read_id),
            **dict.fromkeys(("item_name", "label", "domain"), as_key),
            "rating": _remembered(partial(values.read_stars, usual_scale=plan.rating_scale)),
            "date": _remembered(partial(values.read_date, day_first=plan.day_first)),
            "sub_ratings": values.read_sub_ratings,
        }
        self._blank = dict.fromkeys([*FIELDS, PARTS, "domain", *settings.keep_columns])

    def _mapping(self, record: Record) -> tuple[Mapping, str]:
        """With its description."""
        names = tuple(record.fields or ())
        if (known := self._mappings.get(names)) is None:
            if len(self._mappings) > _MOST_MAPPINGS:
                self._mappings.clear()
            findings, scale = self._plan.findings, self._plan.rating_scale
            mapping = mapping_of(names, self._settings, record.source, findings)
            described = str(mapping)
            if scale != values.USUAL_SCALE and "rating" in mapping.columns:
                described += f" (ratings out of {scale:g})"
            if left_out := [name for name in findings.left_out if name not in mapping.in_use]:
                described += LEFT_OUT + ", ".join(left_out)
            known = self._mappings[names] = mapping, as_text(described) or ""
        return known

    def _values(self, record: Record, fields: Row, mapping: Mapping) -> Row:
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
        row["item_id"] = next(filter(None, map(row.get, ITEM_ID_FROM)), None)
        row["domain"] = row["domain"] or (UNKNOWN_DOMAIN if self._settings.domain_column else DEFAULT_DOMAIN)
        row["unread"] = " ".join(unread) or None
        return row

    def __call__(self, record: Record) -> Row:
        if (fields := record.fields) is None:
            return {"reason": TOO_LONG if record.cause == TOO_LONG else MALFORMED}
        mapping, described = self._mapping(record)
        row = self._values(record, fields, mapping)
        main_column, main_text = mapping.columns.get("text"), row["text"]
        if len(mapping.texts) > (main_column is not None):
            row["text"], row[PARTS] = joined(
                (TEXT if column == main_column else as_key(column) or TEXT, side, as_text(fields[column]))
                for column, side in mapping.texts.items()
            )
        text = document(row["title"], row["text"])
        row |= identity.identified(row, text)
        row["mapping"] = described
        if len(text) > self._settings.max_characters:
            row["reason"] = TOO_LONG
        elif not text.strip():
            deletes = self._appends and not row["id_is_derived"] and _deletes(record, mapping)
            row["reason"] = DELETION if deletes else EMPTY if mapping.texts else NO_TEXT_COLUMN
        elif self._appends and row["id_is_derived"]:
            readings = [text, document(row["title"], main_text), main_text, row["title"]]
            row[OTHER_IDS] = identity.ids_with_fewer_columns(row, readings)
        return row


def _tell_languages(rows: list[Row], settings: InputSettings) -> None:
    """By what the writer wrote: not by a translator's notes, a seller's reply or the garbling of its bytes."""
    unhashed = itemgetter("title", "rating", "item_name", "parent_id", "sub_ratings", "unread", *settings.keep_columns)
    columns = ([row[name] for row in rows] for name in ("title", "text", PARTS))
    for row, cleaned in zip(rows, cleaned_reviews(*columns), strict=True):
        if cleaned.is_placeholder:
            row["reason"] = PLACEHOLDER
        elif (language := language_of(cleaned.text)) == UNSUPPORTED:
            row["reason"] = OTHER_LANGUAGE
        else:
            parts = (row[PARTS] or "").encode()
            row["row_hash"] = identity.quick_hash(parts, row["digest"], unhashed(row), settings.keep_columns)
            row["language"] = language
            row["copy_key"] = identity.copy_key(row)


def review_batches(
    records: Iterable[Record], settings: InputSettings, plan: Plan | None = None
) -> Iterator[pa.RecordBatch]:
    """With no plan, the records are held, and one is made from them."""
    schema = ingested_schema(settings)
    plan = plan or plan_of(survey_of(records := list(records), settings), settings)
    reader = lru_cache(maxsize=16)(partial(_RowReader, settings=settings, appends=plan.appends))
    for chunk in in_chunks(records):
        rows: list[Row] = []
        for file, of_file in groupby(chunk, lambda record: record.file):
            read, shown = reader(plan.files.get(file, FilePlan())), as_text(redacted(file))
            for record in of_file:
                rows.append(row := read(record))
                row["source_file"], row["source_line"] = shown, record.line
        _tell_languages([row for row in rows if "reason" not in row], settings)
        for record, row in zip(chunk, rows, strict=True):
            if "reason" in row:
                as_read = as_text(record.raw if record.fields is None else record.fields) or ""
                row |= {"row": as_read[:LONGEST_REJECT], "title": None, "text": None, PARTS: None}
        yield pa.RecordBatch.from_pylist(rows, schema)
