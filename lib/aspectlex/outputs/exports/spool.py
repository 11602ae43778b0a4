"""Annotated reviews, held in a temporary SQLite file so that any number can be filtered and regrouped."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.alignment.catalogue import Catalogue
from aspectlex.base.writing import as_json
from aspectlex.reading.identity import LATEST_FIRST, REPEATED_ID
from aspectlex.text.candidates import OVERALL
from aspectlex.text.wordlists import SIGNS


class Opinion(NamedTuple):
    feature: str
    opinion: str
    sentence: str
    sign: int


class ExportedReview(NamedTuple):
    user: str
    item: str
    rating: float
    title: str
    text: str
    opinions: list[Opinion]


def own_opinions(mentions: list[dict[str, Any]], item_id: str | None, catalogue: Catalogue) -> list[Opinion]:
    """The formats have no place for a neutral mention, for one with no feature, or for one about another product."""
    item = catalogue.item(item_id).id
    return [
        Opinion(m["feature"], m["opinion"], m["sentence"], SIGNS[m["polarity"]])
        for m in mentions
        if m["polarity"] in SIGNS and m["feature"] != OVERALL and m["object_id"] == item
    ]


class Spool:
    def __init__(self) -> None:
        self.database = sqlite3.connect("")  # on disk, and deleted on closing
        self.database.execute("PRAGMA journal_mode = OFF")
        self.database.execute(
            "CREATE TABLE reviews (id, user, item, date, digest, row_hash, rating, title, text, opinions)"
        )
        self.dropped, self.merged = Counter[str](), 0

    def add(self, rows: pa.RecordBatch, opinions: Iterable[list[Opinion]]) -> None:
        names = ("review_id", "user_id", "item_id", "date", "digest", "row_hash", "rating", "title", "text")
        columns = [(rows[n].cast(pa.string()) if n == "date" else rows[n]).to_pylist() for n in names]
        if "id_is_derived" in rows.schema.names:  # equal rows with no id are no repeats
            columns[0] = pc.if_else(rows["id_is_derived"], None, rows["review_id"]).to_pylist()
        values = zip(*columns, map(as_json, opinions), strict=True)
        self.database.executemany("INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)

    def drop(self, reason: str, condition: str, *parameters: Any) -> int:
        """`condition` is SQL."""
        count = self.database.execute(f"DELETE FROM reviews WHERE {condition}", parameters).rowcount
        self.dropped += {reason: count}
        return count

    def drop_repeated_ids(self) -> None:
        order = f"PARTITION BY id ORDER BY {LATEST_FIRST}"
        ranked = f"SELECT rowid AS row, row_number() OVER ({order}) AS rank FROM reviews WHERE id IS NOT NULL"
        self.drop(REPEATED_ID, f"rowid IN (SELECT row FROM ({ranked}) WHERE rank > 1)")

    def keep_core(self, least_per_user: int, least_per_item: int) -> None:
        """Dropping a user can leave an item short, so the two limits are applied in turn until both hold."""
        limits = {column: least for column, least in (("user", least_per_user), ("item", least_per_item)) if least > 1}
        for column in limits:
            self.drop(f"with no {column}", f"{column} IS NULL")
            self.database.execute(f"CREATE INDEX by_{column} ON reviews ({column})")
        rare = "{0} IN (SELECT {0} FROM reviews GROUP BY {0} HAVING count(*) < ?)"
        while sum(self.drop(f"under --min-{column}-reviews", rare.format(column), n) for column, n in limits.items()):
            pass

    def __len__(self) -> int:
        return int(self.database.execute("SELECT count(*) FROM reviews").fetchone()[0])

    def __iter__(self) -> Iterator[ExportedReview]:
        """By user and item, the oldest first."""
        query = "SELECT user, item, rating, title, text, opinions FROM reviews ORDER BY user, item, date, digest"
        for user, item, rating, title, text, opinions in self.database.execute(query):
            yield ExportedReview(
                user, item, rating, title or "", text or "", [Opinion(*one) for one in json.loads(opinions)]
            )
