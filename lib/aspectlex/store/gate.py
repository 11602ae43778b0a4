"""Notice that a run's input or lexicon has collapsed, against the current run. Lexicons are as in a manifest."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from aspectlex.base.errors import HeldBack
from aspectlex.base.settings import GateSettings

Lexicons = list[dict[str, Any]]
_LEAST_PAIRS = 5
_SHOWN = 5


def _totals(lexicons: Lexicons, by_domain: bool) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = {}
    for lexicon in lexicons:
        name = f"{lexicon['language']}/{lexicon['domain']}" if by_domain else lexicon["language"]
        totals.setdefault(name, Counter()).update({"reviews": lexicon["reviews"], **lexicon.get("pairs", {})})
    return totals


def _falls(before: Lexicons, after: Lexicons, settings: GateSettings, by_domain: bool) -> Iterator[str]:
    totals = _totals(after, by_domain)
    for name, old in _totals(before, by_domain).items():
        if old["reviews"] < settings.min_reviews:
            continue
        new = totals.get(name, Counter())
        if new["reviews"] < settings.review_share * old["reviews"]:
            yield f"{name} fell from {old['reviews']:,} to {new['reviews']:,} reviews"
        for side in ("positive", "negative"):
            if side in new and old[side] >= _LEAST_PAIRS and new[side] < settings.pair_share * old[side]:
                yield f"{name} fell from {old[side]:,} to {new[side]:,} {side} pairs"


def check_gate(
    current: dict[str, Any], after: Lexicons, settings: GateSettings, domain_column: str | None, held: str
) -> None:
    """Under a new domain column only whole languages compare, and only by their reviews."""
    same_domains = current["settings"]["input"]["domain_column"] == domain_column
    after = after if same_domains else [lexicon | {"pairs": {}} for lexicon in after]
    if falls := list(_falls(current["lexicons"], after, settings, same_domains)):
        more = f", and {len(falls) - _SHOWN} more" if len(falls) > _SHOWN else ""
        raise HeldBack(
            f"{held} is held back: {'; '.join(falls[:_SHOWN])}{more}. "
            f"Run {current['run']} stays current; --force publishes anyway"
        )
