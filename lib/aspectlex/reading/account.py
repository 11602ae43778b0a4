"""The account of an input: every row is used or counted with a reason, and a misread file is refused."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from aspectlex.base.errors import UserError
from aspectlex.base.settings import InputSettings
from aspectlex.reading.columns import mapping_of
from aspectlex.reading.records import Record
from aspectlex.reading.reviews import INVALID_BYTES, NO_TEXT_COLUMN

GROUPS = ["reason", "unread", "mapping"]
"""The columns of `INGESTED` by which rows are counted."""
_MAPPINGS_SHOWN = 8
_HINTS = {
    "date": "If dates such as 01/02/2024 are among them, set input.day_first",
    "rating": "If ratings are not out of 5, set input.rating_scale",
}


def listing(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


@dataclass
class Account:
    used: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    unread: Counter[str] = field(default_factory=Counter)
    """Values that could not be read, by field. Their reviews are used without them."""
    mappings: Counter[str] = field(default_factory=Counter)

    def add(self, reason: str | None, unread: str | None, mapping: str | None, rows: int) -> None:
        if reason:
            self.rejected[reason] += rows
        else:
            self.used += rows
            self.unread.update(dict.fromkeys((unread or "").split(), rows))
        if mapping and reason != NO_TEXT_COLUMN:
            self.mappings[mapping] += rows

    def check(self) -> None:
        if not self.used:
            raise UserError(
                f"all rows were rejected ({listing(self.rejected)})" if self.rejected else "the input has no rows"
            )

    def counts(self) -> dict[str, Any]:
        return {
            "rows": self.used + self.rejected.total(),
            "reviews": self.used,
            "rejects": dict(sorted(self.rejected.items())),
            "unread_values": dict(sorted(self.unread.items())),
        }

    def lines(self) -> Iterator[str]:
        commonest = sorted(self.mappings.items(), key=lambda item: (-item[1], item[0]))
        for mapping, rows in commonest[:_MAPPINGS_SHOWN]:
            yield f"Columns{f' of {rows:,} rows' if len(commonest) > 1 else ''}: {mapping}"
        total = self.rejected.total()
        reasons = f" ({listing(dict(sorted(self.rejected.items())))})" if total else ""
        yield f"Read {self.used + total:,} rows: {self.used:,} reviews used, {total:,} rejected{reasons}"
        if invalid := self.unread[INVALID_BYTES]:
            yield f"Invalid bytes were replaced in {invalid:,} reviews"
        if unread := {name: count for name, count in sorted(self.unread.items()) if name != INVALID_BYTES}:
            hints = [hint for name, hint in _HINTS.items() if name in unread]
            yield ". ".join([f"Values that could not be read: {listing(unread)}", *hints])


def is_misread(rows: Any, malformed: Any, with_text_column: Any) -> Any:
    """Of one file's counts, as numbers or as Spark columns."""
    return (2 * malformed > rows) | ((with_text_column == 0) & (malformed < rows))


def misread(records: Iterable[Record], rows: int, malformed: int, settings: InputSettings) -> UserError:
    """The error for a file that `is_misread`, from a second look at its records."""
    for record in records:
        if 2 * malformed > rows and record.fields is None:
            return UserError(
                f"{malformed:,} of the file's {rows:,} rows are malformed. {record.source}: {record.cause}: "
                f"{' '.join(record.raw[:200].split())}"
            )
        if (
            2 * malformed <= rows
            and record.fields
            and "text" not in mapping_of(tuple(record.fields), settings, "").columns
        ):
            return no_text_column(record.file, record.fields)
    return UserError("a file has no text column, or most of its rows are malformed")


def no_text_column(source: str, names: Iterable[str]) -> UserError:
    return UserError(
        f"{source} has no text column among {' '.join(', '.join(names)[:300].split())}: "
        "name it with --set input.columns.text=NAME"
    )
