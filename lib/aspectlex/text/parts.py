"""A review whose text came from several columns. They are stored as one text, a line break between each two."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from aspectlex.base.arrays import Array
from aspectlex.base.schemas import PARTS

PROS, NO_SIDE, CONS = 1, 0, -1
TITLE, TEXT = "title", "text"


class Part(NamedTuple):
    field: str
    """`TITLE`, `TEXT`, or the name of a further column."""
    side: int
    start: int
    """In the review's document."""
    end: int


def joined(columns: Iterable[tuple[str, int, str | None]]) -> tuple[str | None, str | None]:
    """From each column's field, side and value: the review's `text`, and `PARTS` unless it is only the main text."""
    filled = [(field, side, value) for field, side, value in columns if value]
    text = "\n".join(value for _, _, value in filled) or None
    if all(field == TEXT and side == NO_SIDE for field, side, _ in filled) and len(filled) < 2:
        return text, None
    return text, json.dumps([(field, side, len(value)) for field, side, value in filled], ensure_ascii=False)


def parts_of(title: str | None, text: str | None, stored: str | None) -> list[Part]:
    columns = json.loads(stored) if stored else [(TEXT, NO_SIDE, len(text or ""))]
    parts, start = [], 0
    for field, side, length in [(TITLE, NO_SIDE, len(title)), *columns] if title else columns:
        parts.append(Part(field, side, start, start + length))
        start += length + 1
    return parts


def stored_parts(reviews: pa.RecordBatch) -> list[str | None]:
    """A corpus that an earlier release wrote has no such column."""
    return reviews[PARTS].to_pylist() if PARTS in reviews.schema.names else [None] * len(reviews)


def fields_at(reviews: pa.RecordBatch, review: Array, places: Array) -> tuple[pa.Array, Array]:
    """For each place in a review's document, the field that it lies in, and where that starts. `review` ascends."""
    titles = reviews["title"].to_pylist()
    text_starts = np.array([len(title) + 1 if title else 0 for title in titles], np.int64)[review]
    in_title = places < text_starts
    fields, starts = np.array([TEXT, TITLE], object)[in_title.astype(int)], np.where(in_title, 0, text_starts)
    for number, stored in enumerate(stored_parts(reviews)):
        if stored:
            first, last = np.searchsorted(review, [number, number + 1])
            for part in parts_of(titles[number], None, stored):
                within = first + np.flatnonzero(places[first:last] >= part.start)
                fields[within], starts[within] = part.field, part.start
    return pa.array(fields, pa.string()), starts
