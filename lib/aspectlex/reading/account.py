"""The account of an input: every row is used or counted with a reason."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from aspectlex.base.errors import UserError
from aspectlex.reading.reviews import DELETION, INVALID_BYTES, LEFT_OUT, NO_TEXT_COLUMN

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
    deletions: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    unread: Counter[str] = field(default_factory=Counter)
    """Values that could not be read, by field. Their reviews are used without them."""
    mappings: Counter[str] = field(default_factory=Counter)

    def add(self, reason: str | None, unread: str | None, mapping: str | None, rows: int) -> None:
        if reason == DELETION:
            self.deletions += rows
        elif reason:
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
            "rows": self.used + self.deletions + self.rejected.total(),
            "reviews": self.used,
            "rejects": dict(sorted(self.rejected.items())),
            "unread_values": dict(sorted(self.unread.items())),
        }

    def lines(self) -> Iterator[str]:
        commonest = sorted(self.mappings.items(), key=lambda item: (-item[1], item[0]))
        for mapping, rows in commonest[:_MAPPINGS_SHOWN]:
            yield f"Columns{f' of {rows:,} rows' if len(commonest) > 1 else ''}: {mapping}"
        if any(LEFT_OUT in mapping for mapping in self.mappings):
            yield """To read a column that was left out, list all the texts: --set 'input.columns.text=["A", "B"]'"""
        total = self.rejected.total()
        reasons = f" ({listing(dict(sorted(self.rejected.items())))})" if total else ""
        rows, deletions = self.used + self.deletions + total, f"{self.deletions:,} deletions, " * bool(self.deletions)
        yield f"Read {rows:,} rows: {self.used:,} reviews used, {deletions}{total:,} rejected{reasons}"
        if invalid := self.unread[INVALID_BYTES]:
            yield f"Invalid bytes were replaced in {invalid:,} reviews"
        if unread := {name: count for name, count in sorted(self.unread.items()) if name != INVALID_BYTES}:
            hints = [hint for name, hint in _HINTS.items() if name in unread]
            yield ". ".join([f"Values that could not be read: {listing(unread)}", *hints])
