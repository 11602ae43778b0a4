"""A writer for each format. None of them can escape its separators, so text is made safe for each."""

import pickle
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from aspectlex.base.writing import replacing, write_lines
from aspectlex.outputs.exports.spool import ExportedReview, Spool

_DOC_TAG = re.compile(r"<(?=/?DOC>)")
_CORNAC_RESERVED = re.compile(r"[%,:\r\n\t]|^\s|\s$")


def one_line(text: str) -> str:
    return " ".join(text.split())


def _sentires_input(spool: Spool, to: str) -> None:
    parts = ((_DOC_TAG.sub("&lt;", one_line(part)) for part in (review.title, review.text)) for review in spool)
    write_lines(to, ("<DOC>\n{}\n{}\n</DOC>".format(*part) for part in parts))


def _profile(spool: Spool, sign: int) -> Iterator[str]:
    query = """
        SELECT item, json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]'), count(*)
        FROM reviews, json_each(opinions) WHERE json_extract(value, '$[3]') = ? GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
    """
    for index, (item, of_item) in enumerate(groupby(spool.database.execute(query, [sign]), lambda row: row[0]), 1):
        features = [(name, list(rows)) for name, rows in groupby(of_item, lambda row: row[1])]
        yield f"e\t{index}\t{one_line(item)}\t{len(features)}"
        for feature, rows in features:
            yield f"f\t\t{feature}"
            for opinion, uses in ((name, list(same)) for name, same in groupby(rows, lambda row: row[2])):
                yield f"o\t\t\t{opinion}\t{sum(row[4] for row in uses)}"
                yield from (f"c\t\t\t\t{one_line(row[3])} ({row[4]})" for row in uses)


def _sentires_profile(spool: Spool, to: str) -> None:
    for name, sign in (("pos", 1), ("neg", -1)):
        write_lines(f"{to}/{name}.profile", _profile(spool, sign))


class _StreamedList:
    """Pickles as a plain list, without being held."""

    def __init__(self, items: Iterator[Any]) -> None:
        self._items = items

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, self._items


def _write_pickle(to: str, items: Iterator[dict[str, Any]]) -> None:
    with replacing(to) as scratch, scratch.open("wb") as file:
        pickler = pickle.Pickler(file, protocol=3)
        pickler.fast = True  # with no memo, which would keep every item alive
        pickler.dump(_StreamedList(items))


def _guide_entry(review: ExportedReview) -> dict[str, Any]:
    entry = {"user": review.user, "item": review.item, "rating": review.rating}
    text = "\n".join(filter(None, (review.title, review.text)))
    return entry | {"text": text, "sentence": list(map(tuple, review.opinions))}


def _sentires_guide(spool: Spool, to: str) -> None:
    _write_pickle(to, map(_guide_entry, spool))


def _peter(spool: Spool, to: str) -> None:
    """The template is the first opinion whose sentence spells its feature, since these models look for it there."""

    def entry(review: ExportedReview) -> dict[str, Any]:
        template = max(review.opinions, key=lambda opinion: opinion.feature in opinion.sentence.lower())
        return _guide_entry(review) | {"template": tuple(template)}

    _write_pickle(to, map(entry, spool))


def _cornac_name(text: str) -> str:
    """`urllib.parse.unquote` undoes it."""
    return _CORNAC_RESERVED.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), text)


def _cornac(spool: Spool, to: str) -> None:
    """Cornac keeps one line per user and item, so their reviews are merged, under the latest rating."""

    def pairs() -> Iterator[tuple[str, list[ExportedReview]]]:
        for key, reviews in groupby(spool, lambda review: (review.user, review.item)):
            yield ",".join(map(_cornac_name, key)), list(reviews)

    def sentiments() -> Iterator[str]:
        for key, reviews in pairs():
            spool.merged += len(reviews) - 1
            opinions = (opinion for review in reviews for opinion in review.opinions)
            if triples := [f"{_cornac_name(o.feature)}:{_cornac_name(o.opinion)}:{o.sign}" for o in opinions]:
                yield ",".join([key, *triples])

    write_lines(f"{to}/sentiment.txt", sentiments())
    write_lines(f"{to}/rating.txt", (f"{key},{reviews[-1].rating}" for key, reviews in pairs()))


class Format(NamedTuple):
    write: Callable[[Spool, str], None]
    needs: tuple[str, ...]
    """What a review must have. The others are dropped, and counted."""


FORMATS = {
    "sentires-input": Format(_sentires_input, ()),
    "sentires-profile": Format(_sentires_profile, ("item",)),
    "sentires-guide": Format(_sentires_guide, ("user", "item", "rating")),
    "peter": Format(_peter, ("user", "item", "rating", "opinions")),
    "cornac": Format(_cornac, ("user", "item", "rating", "opinions")),
}


def sentires_lexicon(entries: list[dict[str, Any]], orders: Counter[tuple[str, str, bool]]) -> Iterator[str]:
    """`orders` counts each pair's mentions by whether the feature comes first."""
    for entry in sorted(entries, key=lambda entry: (entry["polarity"], entry["feature"], entry["opinion"])):
        if entry["polarity"] != "neutral":
            feature, opinion = entry["feature"], entry["opinion"]
            counts = (orders[feature, opinion, first] for first in (True, False))
            pair = "|".join(word.replace("|", "/") for word in (feature, opinion))
            yield "[{}]\t{}\t{}\t{}".format(1 if entry["polarity"] == "positive" else -1, pair, *counts)
