"""The rivals that people bring up, and where the product wins and loses."""

from collections.abc import Iterator

from aspectlex.outputs.filters import NONE, Filters
from aspectlex.outputs.query import Query, Row
from aspectlex.outputs.rivals import rivals_by
from aspectlex.outputs.terminal.lines import in_each_domain, quoted

_RIVALS_SHOWN = 8
_TOPICS_AND_QUOTES, _OF_ONE_RIVAL = (3, 1), (10, 3)


def about_rivals(query: Query, filters: Filters) -> Iterator[str]:
    detail = _OF_ONE_RIVAL if filters.rival_ids else _TOPICS_AND_QUOTES
    rivals = rivals_by(query, filters, ["domain"], _RIVALS_SHOWN, *detail)

    def view(total: Row, _: Filters) -> Iterator[str]:
        yield f"Rivals in {total['domain']}, of {total['all_reviews']:,} reviews:"
        for rival in rivals[total["domain"],]:
            verdict = f"the product wins in {rival.wins:,} and loses in {rival.losses:,}"
            yield f"  {rival.reviews:>9,}  {rival.name[:60]}: {verdict}"
            for heading, outcomes in (("Wins", rival.won), ("Loses", rival.lost)):
                for outcome in outcomes:
                    yield f"{'':13}{heading} on {outcome.topic or NONE} ({outcome.reviews:,})"
                    yield from (quoted(quote, 15) for quote in outcome.quotes)

    totals = query.totals(filters, ["domain"])
    return in_each_domain([row for row in totals if (row["domain"],) in rivals], filters, view)
