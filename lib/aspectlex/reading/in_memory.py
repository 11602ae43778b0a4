"""Reviews that a program hands over: strings, rows, or a pandas DataFrame."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from aspectlex.base.settings import InputSettings
from aspectlex.reading.local import LocalReviews
from aspectlex.reading.records import Record, in_chunks

if TYPE_CHECKING:
    import pandas as pd

_ROWS_CONVERTED = 10_000


def pandas_rows(frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for start in range(0, len(frame), _ROWS_CONVERTED):
        part = frame.iloc[start : start + _ROWS_CONVERTED].astype(object)
        yield from part.where(part.notna(), None).rename(columns=str).to_dict("records")


def _records(reviews: Any, settings: InputSettings) -> Iterator[Record]:
    named = settings.columns.get("text") or "text"
    text = named if isinstance(named, str) else named[0]
    for number, row in enumerate(pandas_rows(reviews) if hasattr(reviews, "columns") else reviews, 1):
        yield Record("reviews", number, dict(row) if isinstance(row, Mapping) else {text: row})


def held_reviews(reviews: Iterable[Any], settings: InputSettings) -> Iterator[LocalReviews]:
    """A list or a DataFrame is one source, as a file is. A stream may never end, so each chunk of it is a source."""
    if isinstance(reviews, Collection):
        yield LocalReviews(partial(_records, reviews, settings), settings)
    else:
        yield from (LocalReviews(chunk.__iter__, settings) for chunk in in_chunks(_records(reviews, settings)))
