"""Count, quote and list a run's reviews under any filters. DuckDB does the work, so it needs no Java.

Tables reach DuckDB as streams of the columns that a query names. It opens no file of the run and loads no extension,
and what does not fit in memory spills to a temporary folder.
"""

import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import duckdb
import pyarrow as pa

from aspectlex.applying.items import item_table
from aspectlex.base.cuts import PERIOD, PRODUCT
from aspectlex.base.errors import UserError
from aspectlex.outputs.filters import EVERYTHING, Filters
from aspectlex.store.layout import CORPUS
from aspectlex.store.runs import Run

Row = dict[str, Any]
_OF_MENTION = ("topic", "point", "feature", "opinion", "polarity", "negated", "request", "object_id", "object")
_LACKED_BY_OLD_RUNS = {
    "topic": "CAST(NULL AS STRING)",
    "point": "CAST(NULL AS STRING)",
    "request": "false",
    "rival": "false",
}
_QUOTED = (
    "review_id, product_id, product, date, rating, topic, point, feature, opinion, polarity, request, negated, "
    "object, sentence, sentence_start, feature_span, opinion_span"
)
# First the quotes that stars bear out, that name what they judge, and that are of a length to read at a glance.
_UNCLEARNESS = """
    100 * derived::INT
    + 40 * coalesce((polarity = 'negative' AND rating > 3) OR (polarity = 'positive' AND rating < 4), false)::INT
    + 20 * (feature_span IS NULL)::INT + abs(strlen(sentence) - 90) // 15 * 10"""
_SPARE_QUOTES = 3
_BATCH_ROWS = 16_384
_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": "1GB",
}


def _stars(rating: str, condition: str = "true") -> str:
    """Summed in thousandths, as in the tables."""
    return f"coalesce(sum(floor({rating} * 1000 + 0.5)) FILTER ({condition}), 0) / 1000"


class Query:
    """`by` is any of `domain`, `language`, `product`, `period`, a kept column, or a mention's `topic`, `point`,
    `feature`, `opinion` and `polarity`. `product` gives `product_id` and, where it has a name, `product`.
    """

    def __init__(self, run: Run) -> None:
        self.run, self.cuts = run, run.state.cuts

    @property
    def has_topics(self) -> bool:
        return "topics" in self.run.state.files

    def check_topics(self) -> None:
        if not self.has_topics:
            raise UserError(f"run {self.run.name} has no topics or requests: its next refresh finds them")

    @cached_property
    def items(self) -> pa.Table:
        return item_table(self.run.products())

    def _view(self, table: str, sql: str) -> tuple[str, pa.RecordBatchReader]:
        stored, words = self.run.schema(table), set(re.findall(r"\w+", sql))
        columns = [name for name in stored.names if name in {"review_id", "item_id", *words}]
        stream = pa.RecordBatchReader.from_batches(
            pa.schema(map(stored.field, columns)), self.run.batches(table, columns)
        )
        added = [f"{value} AS {name}" for name, value in _LACKED_BY_OLD_RUNS.items() if name not in stored.names]
        source = f"(SELECT {', '.join(['*', *(added if table == 'mentions' else [])])} FROM stored_{table})"
        if words & {"product", "product_id"}:
            products = "coalesce(items.product_id, item_id) AS product_id, items.product"
            source = f"(SELECT own.*, {products} FROM {source} AS own LEFT JOIN items USING (item_id))"
        return f"{table} AS {source}", stream

    @contextmanager
    def _result(self, sql: str, parameters: Mapping[str, Any]) -> Iterator[duckdb.DuckDBPyRelation]:
        with (
            tempfile.TemporaryDirectory() as spill,
            duckdb.connect(config={**_SETTINGS, "temp_directory": spill}) as database,
        ):
            views = []
            for table in dict.fromkeys(re.findall(rf"(?:FROM|JOIN) (mentions|reviews|{CORPUS})\b", sql)):
                view, stream = self._view(table, sql)
                database.register(f"stored_{table}", stream.__arrow_c_stream__())
                views.append(view)
            if any("JOIN items" in view for view in views):
                database.register("items", self.items)
            yield database.sql(f"WITH {', '.join(views)} {sql}", params=parameters)

    def select(self, sql: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        """One SELECT, which reads each of `mentions` and `reviews` at most once. Both gain the product's columns."""
        with self._result(sql, parameters or {}) as result:
            return list(result.to_arrow_table().to_pylist())

    def _keys(self, by: Sequence[str]) -> dict[str, str]:
        keys: dict[str, str] = {}
        for name in by:
            if name == PRODUCT:
                keys |= {"product_id": "product_id", "product": "product"}
            elif name == PERIOD:
                keys[name] = self.cuts.period_sql()
            else:
                keys[name] = name if name in _OF_MENTION else self.cuts.value_sql(name, '"')
        return keys

    def _of_mentions(self, filters: Filters) -> tuple[str, dict[str, Any]]:
        """The one place that says which mentions count."""
        condition, parameters = filters.sql(self.cuts)
        return f"{condition} AND {'rival' if filters.rivals else 'NOT rival'}", parameters

    def totals(self, filters: Filters = EVERYTHING, by: Sequence[str] = ()) -> list[Row]:
        """`all_reviews`, and the `all_rated` of them with their `all_stars`, whatever they mention. The most first."""
        condition, parameters = filters.of_reviews().sql(self.cuts)
        keys = "".join(f'{value} AS "{name}", ' for name, value in self._keys(by).items())
        return self.select(
            f"""SELECT count(*) AS all_reviews, {keys} count(rating) AS all_rated, {_stars("rating")} AS all_stars
            FROM reviews WHERE {condition} GROUP BY ALL ORDER BY 1 DESC, {_places(len(self._keys(by)) + 1)}""",
            parameters,
        )

    def counts(self, filters: Filters = EVERYTHING, by: Sequence[str] = ()) -> list[Row]:
        """Distinct reviews, in the columns of the `topics` table. The most complaints first."""
        condition, parameters = self._of_mentions(filters)
        keys = self._keys(by)
        selected = "".join(f'{value} AS "{name}", ' for name, value in keys.items())
        names = "".join(f'"{name}", ' for name in keys)
        rows = self.select(
            f"""SELECT count(*) FILTER (_negative) AS negative, count(*) AS reviews, {names}
                count(*) FILTER (_positive) AS positive, count(*) FILTER (_request) AS requests,
                count(_rating) FILTER (_negative) AS negative_rated,
                {_stars("_rating", "_negative")} AS negative_stars
            FROM (
                SELECT {selected} review_id AS _id, rating AS _rating, bool_or(polarity = 'positive') AS _positive,
                    bool_or(polarity = 'negative') AS _negative, bool_or(request) AS _request
                FROM mentions WHERE {condition} GROUP BY ALL
            ) GROUP BY ALL ORDER BY 1 DESC, 2 DESC, {_places(len(keys) + 2)}""",
            parameters,
        )
        of_review = [name for name in by if name not in _OF_MENTION]
        shared = list(self._keys(of_review))
        totals = {tuple(row[name] for name in shared): row for row in self.totals(filters, of_review)}
        return [row | totals[tuple(row[name] for name in shared)] for row in rows]

    def quotes(self, filters: Filters = EVERYTHING, by: Sequence[str] = (), each: int = 3) -> dict[tuple, list[Row]]:
        """For each value of `by`, mentions from different reviews in different words, the clearest first.

        A `product` stands in the key by its id.
        """
        condition, parameters = self._of_mentions(filters)
        keys = [value for name, value in self._keys(by).items() if name != "product"]
        rank = f"({_UNCLEARNESS}, md5_number_lower(review_id), opinion_span[1], feature_span[1], field, object_id)"
        rows = self.select(
            f"""SELECT {"".join(f"{value} AS key{place}, " for place, value in enumerate(keys))}
                min_by(struct_pack({_QUOTED}), {rank}, {each * _SPARE_QUOTES}) AS quotes
            FROM mentions WHERE {condition} GROUP BY ALL""",
            parameters,
        )
        return {tuple(row.values())[:-1]: _varied(row["quotes"] or [])[:each] for row in rows}

    def rows(self, table: str, filters: Filters) -> Iterator[pa.RecordBatch]:
        """The `mentions` that the filters leave, or the `reviews`, with their text. See `schema`."""
        schema = self.schema(table)
        columns = ", ".join(f'"{name}"' for name in schema.names)
        of_mentions, parameters = self._of_mentions(filters)
        if table == "mentions":
            sql = f"SELECT {columns} FROM mentions WHERE {of_mentions}"
        else:
            condition = filters.sql(self.cuts)[0]
            if filters != filters.of_reviews():
                condition = f"review_id IN (SELECT review_id FROM mentions WHERE {of_mentions})"
            sql = f"""SELECT {columns} FROM (SELECT review_id, title, text FROM {CORPUS})
                JOIN (SELECT * FROM reviews WHERE {condition}) USING (review_id)"""
        with self._result(sql, parameters) as result:
            yield from (batch.cast(schema) for batch in result.to_arrow_reader(_BATCH_ROWS))

    def schema(self, table: str) -> pa.Schema:
        stored = self.run.schema(table)
        return stored if table == "mentions" else pa.schema([*stored, ("title", pa.string()), ("text", pa.string())])


def _places(count: int) -> str:
    return ", ".join(map(str, range(1, count + 1)))


def _varied(quotes: list[Row]) -> list[Row]:
    """No review or sentence twice, and a new wording before a repeated one."""
    seen: set[Any] = set()
    fresh: list[Row] = []
    repeated: list[Row] = []
    for quote in quotes:
        sources, wording = {quote["review_id"], quote["sentence"].lower()}, (quote["feature"], quote["opinion"])
        if not seen & sources:
            (repeated if wording in seen else fresh).append(quote)
            seen |= {*sources, wording}
    return fresh + repeated
