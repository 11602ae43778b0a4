"""The three levels: topics, a topic's points, and a point's quotes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from aspectlex.base.cuts import PERIOD, PRODUCT
from aspectlex.outputs.filters import NONE, Filters
from aspectlex.outputs.query import Query, Row
from aspectlex.outputs.terminal.lines import breakdown, by_count, counted_as, in_each_domain, quoted, share, verdict
from aspectlex.text.candidates import OVERALL

_TOPICS_SHOWN, _POINTS_IN_A_LINE, _POINTS_SHOWN = 30, 3, 8
_QUOTES_OF_A_POINT = 8


def all_topics(query: Query, filters: Filters, columns: Sequence[str]) -> Iterator[str]:
    count, heading = counted_as(filters)
    topics = by_count(query.counts(filters, ["domain", "topic"]), count)
    points = by_count((row for row in query.counts(filters, ["domain", "topic", "point"]) if row["point"]), count)

    def view(total: Row, within: Filters) -> Iterator[str]:
        yield f"{heading} in {total['domain']}, of {total['all_reviews']:,} reviews:"
        own = [row for row in topics if row["domain"] == total["domain"]]
        named = [row for row in own if row["topic"] not in (None, OVERALL)]
        for row in [*named[:_TOPICS_SHOWN], *(row for row in own if row not in named)]:
            said = [p for p in points if (p["domain"], p["topic"]) == (row["domain"], row["topic"])]
            most_said = ", ".join(f"{point['point']} ({point[count]:,})" for point in said[:_POINTS_IN_A_LINE])
            yield f"  {row[count]:>9,}{share(row, count):>7.1%}  {row['topic'] or NONE}" + f": {most_said}" * bool(said)
        if len(named) > _TOPICS_SHOWN:
            yield f"  and {len(named) - _TOPICS_SHOWN} smaller topics"
        for column in columns:
            yield from breakdown(query, within, column)

    return in_each_domain(query.totals(filters, ["domain"]), filters, view)


def _sides(filters: Filters) -> list[Filters]:
    if filters.polarity or filters.requests:
        return [filters]
    return [*(replace(filters, polarity=side) for side in ("negative", "positive")), replace(filters, requests=True)]


def _points(query: Query, side: Filters) -> Iterator[str]:
    rows = by_count(query.counts(side, ["point"]), "reviews")
    shown = [row for row in rows if row["point"]][:_POINTS_SHOWN] + [row for row in rows if not row["point"]]
    if shown:
        yield f"  {counted_as(side)[1]}:"
        quotes = query.quotes(side, ["point"], _QUOTES_OF_A_POINT if side.point else 2)
        for row in shown:
            yield f"  {row['reviews']:>9,}  {row['point'] or NONE}"
            yield from (quoted(quote, 15) for quote in quotes[row["point"],])
    if len(rows) > len(shown):
        yield f"  and {len(rows) - len(shown)} smaller points"


def one_topic(query: Query, filters: Filters, columns: Sequence[str]) -> Iterator[str]:
    """Or one point, which may stand in several topics."""

    def view(row: Row, within: Filters) -> Iterator[str]:
        within = replace(within, topic=row["topic"] or NONE)
        yield f"{' > '.join(filter(None, (within.topic, within.point)))} in {row['domain']}: {verdict(row)}"
        for side in _sides(within):
            yield from _points(query, side)
        for column in columns or [PRODUCT, *query.cuts.by, PERIOD]:
            yield from breakdown(query, within, column)

    return in_each_domain(query.counts(filters, ["domain", "topic"]), filters, view)
