"""Which rivals the reviews bring up, and on which topics the product wins or loses. `show` and the report tell it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from aspectlex.outputs.filters import Filters
from aspectlex.outputs.query import Query, Row

_WINS_BY = {"wins": "negative", "losses": "positive"}
"""What is said of the rival."""


class Outcome(NamedTuple):
    topic: str | None
    reviews: int
    quotes: list[Row]


class Rival(NamedTuple):
    id: str
    name: str
    reviews: int
    wins: int
    """Reviews in which the rival is blamed, or comes off worse."""
    losses: int
    won: list[Outcome]
    lost: list[Outcome]


def rivals_by(
    query: Query, filters: Filters, by: Sequence[str], most: int, topics: int, quotes: int
) -> dict[tuple, list[Rival]]:
    """For each value of `by`, the rivals that most reviews judge, each with its largest topics on either side."""
    filters = replace(filters, rivals=True)
    keys = ["product_id" if name == "product" else name for name in by]

    def key_of(row: Row) -> tuple:
        return tuple(row[key] for key in keys)

    by_topic: dict[tuple, list[Row]] = defaultdict(list)
    for row in query.counts(filters, [*by, "object_id", "topic"]):
        by_topic[*key_of(row), row["object_id"]].append(row)
    said = query.quotes(filters, [*by, "object_id", "topic", "polarity"], quotes)

    def outcomes(rival: tuple, side: str) -> list[Outcome]:
        polarity = _WINS_BY[side]
        ranked = sorted((row for row in by_topic[rival] if row[polarity]), key=lambda row: -row[polarity])
        return [Outcome(row["topic"], row[polarity], said[*rival, row["topic"], polarity]) for row in ranked[:topics]]

    found: dict[tuple, list[Rival]] = defaultdict(list)
    for row in sorted(query.counts(filters, [*by, "object_id"]), key=lambda row: -row["reviews"]):
        if len(listed := found[key_of(row)]) < most:
            rival = *key_of(row), row["object_id"]
            won, lost = outcomes(rival, "wins"), outcomes(rival, "losses")
            name = (won or lost)[0].quotes[0]["object"] if won or lost else None
            counts = row["reviews"], row[_WINS_BY["wins"]], row[_WINS_BY["losses"]]
            listed.append(Rival(row["object_id"], name or row["object_id"], *counts, won, lost))
    return found
