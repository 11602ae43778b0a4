"""Records to reviews: each becomes a row of `INGESTED`, either usable or with the reason why not."""

import contextlib
import hashlib
import json
import math
import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from itertools import islice
from typing import Any

import pyarrow as pa

from aspectlex.config import InputSettings
from aspectlex.errors import UserError
from aspectlex.reading.files import Record
from aspectlex.schemas import DEFAULT_DOMAIN, INGESTED, TABLES, published, with_kept
from aspectlex.text.language import UNSUPPORTED, language_of
from aspectlex.text.parses import PARSE_SCHEMA, document

MALFORMED, NO_TEXT_COLUMN, EMPTY, TOO_LONG = "malformed", "no text column", "empty", "too long"
OTHER_LANGUAGE, REPEATED_ID = "unsupported language", "repeated id"
UNKNOWN_DOMAIN = "(none)"

_BATCH_ROWS = 4000
_LONGEST_REJECT = 10_000
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def ingested_schema(settings: InputSettings) -> pa.Schema:
    taken = {*INGESTED.names, *PARSE_SCHEMA.names, *(name for table in TABLES for name in published(table).names)}
    for name in settings.keep_columns:
        if name.lower() in taken or not name.isidentifier():
            raise UserError(f"setting input.keep_columns: {name!r} is an output column's name, or not a plain name")
        taken.add(name.lower())
    return with_kept(INGESTED, settings.keep_columns)


def as_text(value: Any) -> str | None:
    """A lone surrogate becomes U+FFFD, which keeps offsets and can be stored."""
    if isinstance(value, float):
        value = None if math.isnan(value) else int(value) if value.is_integer() else value
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if value is None or value == "":
        return None
    text = json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else str(value)
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def by_plain_name(fields: dict[str, Any]) -> dict[str, Any]:
    """So that "Review ID" is `review_id`."""
    return {plain_name(name): value for name, value in fields.items()}


@lru_cache(maxsize=1000)
def plain_name(name: str) -> str:
    return "_".join(name.lower().split())


def _as_key(value: Any) -> str | None:
    return (as_text(value) or "").strip() or None


def _stars(value: Any) -> float:
    if not 0 <= (stars := float(value)) <= 5:
        raise ValueError
    return stars


def _sub_ratings(value: Any) -> list[tuple[str | None, float]]:
    ratings = json.loads(value) if isinstance(value, str) else value
    return sorted((as_text(name) or "", _stars(stars)) for name, stars in ratings.items() if stars is not None)


_READERS = {
    "rating": _stars,
    "date": lambda value: date.fromisoformat(str(value).strip()[:10]),
    "sub_ratings": _sub_ratings,
}


def _review(fields: dict[str, Any], settings: InputSettings) -> dict[str, Any]:
    given = by_plain_name(fields)
    row: dict[str, Any] = {name: _as_key(given.get(name)) for name in ("review_id", "user_id", "label")}
    row["item_name"], row["parent_id"] = _as_key(given.get("product_title")), _as_key(given.get("parent_asin"))
    row["item_id"] = _as_key(given.get("item_id")) or row["parent_id"] or row["item_name"]
    column = settings.domain_column
    row["domain"] = _as_key(given.get(plain_name(column))) or UNKNOWN_DOMAIN if column else DEFAULT_DOMAIN
    row |= {name: as_text(given.get(name.lower())) for name in ("title", "text", *settings.keep_columns)}
    unread = []
    for name, read in _READERS.items():
        row[name] = None
        if given.get(name) not in (None, ""):
            with contextlib.suppress(ValueError, TypeError, AttributeError, OverflowError):
                row[name] = read(given[name])
            unread += [name] if row[name] is None else []

    text = document(row["title"], row["text"])
    content = [text, *(str(row[name]) for name in ("review_id", "item_id", "user_id", "domain", "date"))]
    digest = hashlib.blake2b("\0".join(content).encode(), digest_size=8).digest()
    row |= {
        "digest": int.from_bytes(digest) >> 1,
        "id_is_derived": row["review_id"] is None,
        "unread": " ".join(unread) or None,
    }
    row["review_id"] = row["review_id"] or digest.hex()
    if len(text) > settings.max_characters:
        row["reason"] = TOO_LONG
    elif not text.strip():
        row["reason"] = EMPTY if "text" in given else NO_TEXT_COLUMN
    elif (language := language_of(text)) == UNSUPPORTED:
        row["reason"] = OTHER_LANGUAGE
    else:
        row["language"] = language
    return row


def _row(record: Record, settings: InputSettings) -> dict[str, Any]:
    if record.fields is None:
        return {"source": record.source, "reason": MALFORMED, "row": record.raw[:_LONGEST_REJECT]}
    row = _review(record.fields, settings) | {"source": record.source}
    if "reason" in row:
        row |= {"row": (as_text(record.fields) or "")[:_LONGEST_REJECT], "title": None, "text": None}
    return row


def review_batches(records: Iterable[Record], settings: InputSettings) -> Iterator[pa.RecordBatch]:
    rows, schema = (_row(record, settings) for record in records), ingested_schema(settings)
    while batch := list(islice(rows, _BATCH_ROWS)):
        yield pa.RecordBatch.from_pylist(batch, schema)


def listing(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def account(used: int, rejected: dict[str, int]) -> str:
    total = sum(rejected.values())
    return f"Read {used + total:,} rows: {used:,} reviews used, {total:,} rejected" + (
        f" ({listing(rejected)})" if total else ""
    )


def check_counts(used: int, rejected: dict[str, int], example: str) -> None:
    """Refuse an input that is empty, or that was mostly misread. `example` shows a rejected row."""
    if not used and not rejected:
        raise UserError("the input has no rows")
    if not used or 2 * (rejected.get(MALFORMED, 0) + rejected.get(NO_TEXT_COLUMN, 0)) > used + sum(rejected.values()):
        example = " ".join(example[:300].split())
        hint = " The review must be in a column named `text`." if NO_TEXT_COLUMN in rejected else ""
        raise UserError(
            f"{'most' if used else 'all'} rows were rejected ({listing(rejected)}).{hint} For example, {example}"
        )
