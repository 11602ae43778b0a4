"""A workbook to send on: the topics, each product's worst points with quotes, products by topic, and the requests."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from xlsxwriter import Workbook

from aspectlex.base.cuts import PRODUCT
from aspectlex.base.writing import replacing, write_cell
from aspectlex.outputs.filters import NONE, Filters
from aspectlex.outputs.query import Query, Row
from aspectlex.text.candidates import OVERALL

MOST_PRODUCTS, _MOST_TOPICS, _MOST_REQUESTS = 500, 200, 500
_WORST_POINTS, _QUOTES = 10, 3
_ALL_PRODUCTS = "All products"
_STYLES: dict[str, tuple[int, dict[str, Any]]] = {
    "name": (26, {"text_wrap": True}),
    "count": (12, {"num_format": "#,##0"}),
    "share": (12, {"num_format": "0.0%"}),
    "stars": (12, {"num_format": "0.0"}),
    "quote": (60, {"text_wrap": True}),
}
_QUOTE_COLUMNS = [(f"Quote {number}", "quote") for number in range(1, _QUOTES + 1)]


class Sheet(NamedTuple):
    title: str
    columns: list[tuple[str, str]]
    """Each one's heading and style."""
    rows: list[list[Any]]


def _named(rows: list[Row], *keys: str) -> list[Row]:
    return [row for row in rows if row["topic"] != OVERALL and all(row[key] for key in keys)]


def _against(row: Row) -> list[Any]:
    stars = row["negative_stars"] / row["negative_rated"] if row["negative_rated"] else None
    return [row["negative"], row["all_reviews"], row["negative"] / row["all_reviews"], stars]


_AGAINST = [("Reviews that complain", "count"), ("Of reviews", "count"), ("Share", "share"), ("Their stars", "stars")]


def _sentences(quotes: list[Row]) -> list[str]:
    return [" ".join(quote["sentence"].split()) for quote in quotes]


def _topics(rows: list[Row]) -> Sheet:
    columns = [("Domain", "name"), ("Topic", "name"), *_AGAINST, ("That praise", "count"), ("That ask", "count")]
    cells = [[row["domain"], row["topic"] or NONE, *_against(row), row["positive"], row["requests"]] for row in rows]
    return Sheet("Topics", columns, cells)


def _worst_points(query: Query, filters: Filters, products: list[Row]) -> Sheet:
    complaints = replace(filters, polarity="negative")
    cuts = {_ALL_PRODUCTS: (complaints, ["domain"])} if len(products) != 1 else {}
    cuts[PRODUCT] = (
        replace(complaints, products=tuple(row["product_id"] or NONE for row in products)),
        ["domain", PRODUCT],
    )
    cells = []
    for cut, (within, by) in cuts.items():
        keys = ["domain", "product_id"][: len(by)]
        worst: dict[tuple, list[Row]] = defaultdict(list)
        for row in _named(query.counts(within, [*by, "topic", "point"]), "point"):
            worst[tuple(row[key] for key in keys)].append(row)
        quotes = query.quotes(within, [*by, "topic", "point"], _QUOTES)
        for key in dict.fromkeys(tuple(product[key] for key in keys) for product in products):
            for row in worst[key][:_WORST_POINTS]:
                name = _product_name(row) if cut == PRODUCT else cut
                said = _sentences(quotes[*key, row["topic"], row["point"]])
                cells.append([row["domain"], name, row["topic"], row["point"], *_against(row), *said])
    names = [(name, "name") for name in ("Domain", "Product", "Topic", "Point")]
    return Sheet("Worst points", [*names, *_AGAINST, *_QUOTE_COLUMNS], cells)


def _product_name(row: Row) -> str:
    return str(row["product"] or row["product_id"] or "(no product named)")


def _products_by_topic(query: Query, filters: Filters, products: list[Row], topics: list[Row]) -> Sheet:
    """The share of each product's reviews that complain of each topic."""
    names = list(dict.fromkeys(row["topic"] for row in _named(topics, "topic", "negative")))[:_MOST_TOPICS]
    rows = query.counts(filters, ["domain", PRODUCT, "topic"])
    counts = {(row["domain"], row["product_id"], row["topic"]): row["negative"] for row in rows}
    has_topic = {(row["domain"], row["topic"]) for row in topics}

    def shares(row: Row) -> Iterator[float | None]:
        for name in names:
            count = counts.get((row["domain"], row["product_id"], name), 0)
            yield count / row["all_reviews"] if (row["domain"], name) in has_topic else None

    columns = [("Domain", "name"), ("Product", "name"), ("Reviews", "count"), *((name, "share") for name in names)]
    cells = [[row["domain"], _product_name(row), row["all_reviews"], *shares(row)] for row in products]
    return Sheet("Complaints by product", columns, cells)


def _requests(query: Query, filters: Filters) -> Sheet:
    asking, by = replace(filters, requests=True), ["domain", "topic", "point"]
    rows = sorted(query.counts(asking, by), key=lambda row: (row["point"] is None, -row["reviews"]))
    quotes = query.quotes(asking, by, _QUOTES)
    cells = [
        [*(row[key] or NONE for key in by), row["reviews"], *_sentences(quotes[tuple(row[key] for key in by)])]
        for row in rows[:_MOST_REQUESTS]
    ]
    names = [(name, "name") for name in ("Domain", "Topic", "Request")]
    return Sheet("Requests", [*names, ("Reviews that ask", "count"), *_QUOTE_COLUMNS], cells)


def _about(query: Query, filters: Filters, products: list[Row]) -> Sheet:
    shown = min(len(products), MOST_PRODUCTS)
    notes = {
        "Run": query.run.name,
        "Filters": filters.arguments() or "none",
        "Reviews": f"{sum(row['all_reviews'] for row in products):,}",
        "Products": f"{shown:,} of {len(products):,}, the most reviewed first",
        "Counts": "Distinct reviews. One review can raise several topics and points, so rows do not add up",
        "Complaints by product": "The share of the product's reviews that complain of the topic",
        OVERALL: "A verdict that says no more, such as “love it”",
        NONE: "Mentions that fit no topic, or no point of their topic",
        "The reviews behind a count": "aspectlex export DIR --table reviews --topic NAME --polarity negative --to FILE",
    }
    return Sheet("About", [("About", "name"), ("This workbook", "quote")], list(map(list, notes.items())))


def sheets(query: Query, filters: Filters) -> list[Sheet]:
    topics, products = query.counts(filters, ["domain", "topic"]), query.totals(filters, ["domain", PRODUCT])
    shown = products[:MOST_PRODUCTS]
    found = [_worst_points(query, filters, shown), _topics(topics), _products_by_topic(query, filters, shown, topics)]
    found.append(_requests(query, filters))
    if len({row["domain"] for row in products}) == 1:
        found = [Sheet(sheet.title, sheet.columns[1:], [row[1:] for row in sheet.rows]) for sheet in found]
    return [*found, _about(query, filters, products)]


def write_workbook(to: str, contents: list[Sheet]) -> None:
    with replacing(to) as scratch, scratch.open("wb") as file, Workbook(file) as workbook:
        heading = workbook.add_format({"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#E8ECF1"})
        formats = {name: workbook.add_format({"valign": "top", **style}) for name, (_, style) in _STYLES.items()}
        for title, columns, rows in contents:
            sheet = workbook.add_worksheet(title)
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, len(rows), len(columns) - 1)
            for place, (name, style) in enumerate(columns):
                sheet.set_column(place, place, _STYLES[style][0], formats[style])
                write_cell(sheet, 0, place, name, heading)
            for number, row in enumerate(rows, 1):
                for place, value in enumerate(row):
                    write_cell(sheet, number, place, value)
            if rows and (shares := [place for place, (_, style) in enumerate(columns) if style == "share"]):
                shading = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#F0A08C"}
                sheet.conditional_format(1, shares[0], len(rows), shares[-1], shading)
