"""What people say about a feature, and why a pair has its polarity."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.base.cuts import PRODUCT
from aspectlex.base.errors import UserError
from aspectlex.outputs.filters import Filters
from aspectlex.outputs.query import Query, Row
from aspectlex.outputs.report.reasons import reasons
from aspectlex.outputs.terminal.lines import breakdown, by_count, in_each_domain, quoted, verdict
from aspectlex.text.candidates import OVERALL
from aspectlex.text.forms import feature_forms

_SHOWN = 6
_SIDES = {"positive": "Good", "negative": "Bad"}


def spellings(query: Query, typed: str, domain: str | None) -> tuple[str, ...]:
    """The feature in every form that the run takes for the same, its commonest first."""
    model = query.run.model
    merged = model.overrides.rules(domain or "").synonyms
    forms = [merged.get(form, form) for form in feature_forms(typed.removeprefix("the "))]
    pairs = [pair for key, own in model.topics.items() if domain in (None, key[1]) for pair in own.synonyms.items()]
    names = [name for form, name in pairs if form in forms] + forms[::-1]
    return tuple(dict.fromkeys([*names, *(form for form, name in pairs if name in names)]))


def main_features(query: Query, filters: Filters) -> list[Row]:
    return [row for row in by_count(query.counts(filters, ["feature"]), "reviews") if row["feature"] != OVERALL]


def about_feature(query: Query, filters: Filters, columns: Sequence[str]) -> Iterator[str]:
    def view(total: Row, within: Filters) -> Iterator[str]:
        names = " or ".join(row["feature"] for row in main_features(query, within))
        yield f"{names} in {total['domain']}: {verdict(total)}"
        opinions, quotes = query.counts(within, ["opinion", "negated"]), query.quotes(within, ["polarity"], 2)
        for side, label in _SIDES.items():
            if said := by_count(opinions, side)[:_SHOWN]:
                listed = (f"{'not ' * row['negated']}{row['opinion']} ({row[side]:,})" for row in said)
                yield f"  {label}: {', '.join(listed)}"
                yield from (quoted(quote, 4) for quote in quotes[side,])
        for column in columns or [PRODUCT]:
            yield from breakdown(query, within, column, _SHOWN)

    return in_each_domain(query.counts(filters, ["domain"]), filters, view)


def about_pair(query: Query, filters: Filters) -> Iterator[str]:
    """The polarity is the whole domain's. The counts and the quotes are those that the filters leave."""
    wanted = pc.field("feature").isin(filters.features)
    wanted &= pc.field("domain") == filters.domain if filters.domain else pc.scalar(True)
    batches = [batch.filter(wanted) for batch in query.run.batches("lexicon")]
    table = pa.Table.from_batches(batches, query.run.schema("lexicon"))
    entries = table.sort_by([("count", "descending")]).to_pylist()
    found = [entry for entry in entries if entry["opinion"] == filters.opinion]
    if entries and not found:
        known = ", ".join(list(dict.fromkeys(entry["opinion"] for entry in entries))[:15])
        pair = f"({entries[0]['feature']}, {filters.opinion})"
        raise UserError(f"the lexicon has no pair {pair}. For that feature it has {known}")

    def view(entry: Row, within: Filters) -> Iterator[str]:
        yield (
            f"({entry['feature']}, {entry['opinion']}) is {entry['polarity']} in {entry['domain']}: "
            f"score {entry['score']:+.2f}, confidence {entry['confidence']:.0%}, {entry['count']:,} uses"
        )
        yield from (f"  {share:+.2f}  {reason}" for share, reason in reasons(entry["evidence"]))
        within = replace(within, features=(entry["feature"],))
        yield from (f"  In these words, {verdict(row)}" for row in query.counts(within))
        on_its_side = replace(within, polarity=within.polarity or entry["polarity"])
        yield from (quoted(quote, 2) for quote in query.quotes(on_its_side)[()])

    return in_each_domain(found, filters, view)
