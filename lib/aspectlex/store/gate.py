"""Notice that a run's input or lexicon has collapsed, against the current run."""

from collections import Counter
from collections.abc import Iterator

from aspectlex.base.errors import HeldBack
from aspectlex.base.settings import GateSettings
from aspectlex.store.state import RunState

_LEAST_PAIRS = 5
_SHOWN = 5


def _totals(state: RunState, by_domain: bool, with_pairs: set[str]) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = {}
    for lexicon in state.lexicons:
        name = "/".join(lexicon.key) if by_domain else lexicon.language
        pairs = lexicon.pairs if lexicon.language in with_pairs else {}
        totals.setdefault(name, Counter()).update({"reviews": lexicon.reviews, **pairs})
    return totals


def _falls(before: RunState, after: RunState, settings: GateSettings) -> Iterator[str]:
    """Under a new domain column only whole languages compare. Pairs compare only if one extractor found both."""
    by_domain = before.settings["input"]["domain_column"] == after.settings["input"]["domain_column"]
    with_pairs = {language for language, _ in before.parsers.items() & after.parsers.items() if by_domain}
    totals = _totals(after, by_domain, with_pairs)
    for name, old in _totals(before, by_domain, with_pairs).items():
        if old["reviews"] < settings.min_reviews:
            continue
        new = totals.get(name, Counter())
        if new["reviews"] < settings.review_share * old["reviews"]:
            yield f"{name} fell from {old['reviews']:,} to {new['reviews']:,} reviews"
        for side in ("positive", "negative"):
            if side in new and old[side] >= _LEAST_PAIRS and new[side] < settings.pair_share * old[side]:
                yield f"{name} fell from {old[side]:,} to {new[side]:,} {side} pairs"


def check_gate(current: RunState, new: RunState, settings: GateSettings, held: str) -> None:
    if falls := list(_falls(current, new, settings)):
        more = f", and {len(falls) - _SHOWN} more" if len(falls) > _SHOWN else ""
        raise HeldBack(
            f"{held} is held back: {'; '.join(falls[:_SHOWN])}{more}. "
            f"Run {current.run} stays current; --force publishes anyway"
        )
