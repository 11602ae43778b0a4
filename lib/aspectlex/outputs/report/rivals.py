"""For the page's products: the rivals that their reviews bring up, and where each wins and loses."""

from itertools import zip_longest
from typing import Any

from aspectlex.base.cuts import PRODUCT
from aspectlex.outputs.filters import NONE, Filters
from aspectlex.outputs.query import Query, Row
from aspectlex.outputs.report.topics import marked
from aspectlex.outputs.rivals import Outcome, Rival, rivals_by
from aspectlex.store.runs import Run

_MOST_RIVALS, _TOPICS, _QUOTES = 5, 3, 1
_PRODUCTS_WITH_RIVALS = 120
"""In all domains together, which keeps the page small."""


def _compact(rival: Rival) -> Row:
    def topics(outcomes: list[Outcome]) -> list[list[Any]]:
        return [[topic or NONE, reviews, list(map(marked, quotes))] for topic, reviews, quotes in outcomes]

    return rival._asdict() | {"name": rival.name[:100], "won": topics(rival.won), "lost": topics(rival.lost)}


def add_rivals(run: Run, domains: list[Row]) -> None:
    """Gives `rivals` to each domain, for its reviews with no item, and to the first products of each."""
    if "rivals" not in run.state.files:
        return
    listed = ([(domain["name"], product) for product in domain["products"]] for domain in domains)
    in_turn = [entry for turn in zip_longest(*listed) for entry in turn if entry][:_PRODUCTS_WITH_RIVALS]
    wanted = Filters(products=(NONE, *(product["id"] for _, product in in_turn)))
    found = rivals_by(Query(run), wanted, ["domain", PRODUCT], _MOST_RIVALS, _TOPICS, _QUOTES)
    for domain in domains:
        domain["rivals"] = list(map(_compact, found.get((domain["name"], None), [])))
    for name, product in in_turn:
        product["rivals"] = list(map(_compact, found.get((name, product["id"]), [])))
