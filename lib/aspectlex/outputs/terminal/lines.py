"""The pieces that every view of `show` is made of."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from aspectlex.base.cuts import PERIOD, PRODUCT
from aspectlex.outputs.filters import NONE, Filters
from aspectlex.outputs.query import Query, Row

_DOMAINS_SHOWN = 5
_VALUES_SHOWN, _PERIODS_SHOWN = 12, 45
_BAR = 30


def share(row: Row, count: str) -> float:
    return float(row[count] / row["all_reviews"])


def verdict(row: Row) -> str:
    praise, complaints = row["positive"], row["negative"]
    told = f"{praise:,} praise it, {complaints:,} criticise it ({share(row, 'negative'):.1%})"
    return f"of {row['all_reviews']:,} reviews, {told}" + f", {row['requests']:,} ask for something" * bool(
        row["requests"]
    )


def counted_as(filters: Filters) -> tuple[str, str]:
    """The count that these filters ask for, and its heading."""
    if filters.requests:
        return "reviews", "Requests"
    sides = {"positive": ("positive", "Praise"), "neutral": ("reviews", "Neutral")}
    return sides.get(filters.polarity or "", ("negative", "Complaints"))


def by_count(rows: Iterable[Row], count: str) -> list[Row]:
    return sorted((row for row in rows if row[count]), key=lambda row: -row[count])


def quoted(quote: Row, indent: int) -> str:
    notes = [quote["date"], quote["rating"] and f"{quote['rating']:g}/5", quote["product"] and quote["product"][:40]]
    note = ", ".join(map(str, filter(None, notes)))
    return f"{' ' * indent}“{' '.join(quote['sentence'].split())}”" + f"  ({note})" * bool(note)


def in_each_domain(rows: list[Row], filters: Filters, view: Callable[[Row, Filters], Iterable[str]]) -> Iterator[str]:
    """The view of each of the first rows, under the filters and the row's domain."""
    for row in rows[:_DOMAINS_SHOWN]:
        yield from view(row, replace(filters, domain=row["domain"]))
        yield ""
    if len(rows) > _DOMAINS_SHOWN:
        yield f"and {len(rows) - _DOMAINS_SHOWN:,} more: choose with --domain"


def breakdown(query: Query, filters: Filters, column: str, most: int = _VALUES_SHOWN) -> Iterator[str]:
    """For each value of the column, the reviews that the filters leave, as a share of all with that value."""
    (count, heading), key = counted_as(filters), "product_id" if column == PRODUCT else column
    found = {row[key]: row[count] for row in query.counts(filters, [column])}
    rows = [row | {count: found.get(row[key], 0)} for row in query.totals(filters, [column])]
    if not any(row[key] for row in rows):
        return
    if column == PERIOD:
        shown = sorted((row for row in rows if row[key]), key=lambda row: row[key])[-_PERIODS_SHOWN:]
    elif bands := query.cuts.bands(column):
        shown = sorted(rows, key=lambda row: [*bands, row[key]].index(row[key]))[:most]
    else:
        shown = by_count(rows, count)[:most]
    yield f"  {heading} by {query.cuts.period if column == PERIOD else column}:"
    highest = max((share(row, count) for row in shown), default=0) or 1
    for row in shown:
        bar, name = "#" * round(_BAR * share(row, count) / highest), str(row.get("product") or row[key] or NONE)
        yield f"  {row[count]:>9,} of {row['all_reviews']:<9,}{share(row, count):>7.1%} {bar:<{_BAR}} {name[:60]}"
    if left := sum(row[count] for row in rows) - sum(row[count] for row in shown):
        yield f"  {left:>9,} in the others"
