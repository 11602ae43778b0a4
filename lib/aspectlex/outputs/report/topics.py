"""Each domain's topics for the page: the largest on each side, with their points and quotes."""

from collections import Counter, defaultdict
from typing import Any

import pyarrow.compute as pc

from aspectlex.base.cuts import ALL
from aspectlex.outputs.query import Query, Row
from aspectlex.store.runs import Run
from aspectlex.text.candidates import OVERALL

_SIDES = ("negative", "positive", "requests")
_MOST_TOPICS, _MOST_POINTS, _QUOTES = 30, 5, 2
_QUOTED_TOPICS = 1200
"""On all sides of all domains, which keeps the page small."""


def _largest(run: Run, table: str, *keys: str) -> dict[tuple, Counter[str | None]]:
    """By side and all but the last key, the reviews of each value of the last. Languages are added up."""
    counts: dict[tuple, Counter[str | None]] = defaultdict(Counter)
    is_whole = (pc.field("cut") == ALL) & pc.field("period").is_null()
    rows = (
        row
        for batch in run.batches(table, ["cut", "period", *keys, *_SIDES])
        for row in batch.filter(is_whole).to_pylist()
    )
    for row in sorted(rows, key=lambda row: row[keys[-1]] or ""):
        for side in _SIDES:
            counts[side, *map(row.get, keys[:-1])][row[keys[-1]]] += row[side]
    return counts


def _ranked(topics: Counter[str | None]) -> list[tuple[str | None, int]]:
    """Mentions that fit no topic come last, and bare verdicts not at all."""
    return sorted((item for item in (+topics).most_common() if item[0] != OVERALL), key=lambda item: item[0] is None)


def marked(quote: Row) -> list[Any]:
    """The sentence, and where its feature and its opinion stand in it."""
    start, opinion = quote["sentence_start"], quote["opinion_span"]
    feature = quote["feature_span"] if quote["feature_span"] and quote["feature_span"][0] >= start else [start, start]
    return [quote["sentence"], *(side - start for side in (*feature, *opinion))]


def add_topics(run: Run, domains: list[Row]) -> None:
    """Gives each domain its `topics` by side, and its `synonyms`."""
    query = Query(run)
    if not query.has_topics:
        return
    topics, points = _largest(run, "topics", "domain", "topic"), _largest(run, "points", "domain", "topic", "point")
    quotes: dict[tuple, list[Row]] = defaultdict(list)
    found = query.quotes(by=["request", "polarity", "domain", "topic", "point"], each=_QUOTES)
    for (is_request, polarity, *place), own in sorted(found.items(), key=lambda item: repr(item[0])):
        for side in (polarity, *["requests"] * is_request):
            quotes[side, *place] += own
    most = min(_MOST_TOPICS, _QUOTED_TOPICS // len(_SIDES) // max(len(domains), 1))

    def described(side: str, domain: str, topic: str | None, count: int) -> Row:
        listed = [item for item in (+points[side, domain, topic]).most_common() if item[0]][:_MOST_POINTS]
        said = {name: list(map(marked, quotes[side, domain, topic, name][:_QUOTES])) for name in (*dict(listed), None)}
        shown = [{"name": name, "count": size, "quotes": said[name]} for name, size in listed]
        return {"name": topic, "count": count, "points": shown, "quotes": [] if shown else said[None]}

    for domain in domains:
        name, synonyms = domain["name"], defaultdict(list)
        sizes = {side: _ranked(topics[side, name]) for side in _SIDES}
        domain["topics"] = {side: [described(side, name, *item) for item in own[:most]] for side, own in sizes.items()}
        for key in sorted(key for key in run.model.topics if key[1] == name):
            for form, commonest in run.model.topics[key].synonyms.items():
                synonyms[commonest].append(form)
        domain["synonyms"] = [[commonest, *forms] for commonest, forms in synonyms.items()]
