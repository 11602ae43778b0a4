"""The pairs that are new, gone or changed between two lexicons, and the topics that are new or gone."""

import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.applying.model import Model
from aspectlex.base.schemas import published
from aspectlex.store.state import TopicChange

KINDS = ("flipped", "shifted", "new", "gone")
"""A pair flips between positive and negative, and shifts to or from neutral."""
PAIR = ["language", "domain", "feature", "opinion"]
COMPARED = [*PAIR, "polarity", "count"]


def changes(before: pa.Table, after: pa.Table) -> pa.Table:
    """The `changes` table of two `lexicon` tables, the most frequent pairs first."""
    old = before.select(COMPARED).rename_columns([*PAIR, "before", "old_count"])
    both = old.join(after.select(COMPARED).rename_columns([*PAIR, "after", "count"]), PAIR, join_type="full outer")
    both = both.filter(pc.fill_null(pc.not_equal(both["before"], both["after"]), True))
    was, now = both["before"], both["after"]
    shifted = pc.or_(pc.equal(was, "neutral"), pc.equal(now, "neutral"))
    kind = pc.case_when(pc.make_struct(was.is_null(), now.is_null(), shifted), "new", "gone", "shifted", "flipped")
    columns = [*(both[name] for name in PAIR), kind, was, now, pc.coalesce(both["count"], both["old_count"])]
    order = [("count", "descending"), *((name, "ascending") for name in PAIR)]
    return pa.table(columns, schema=published("changes")).sort_by(order)


def topic_changes(before: Model, after: Model) -> list[TopicChange]:
    """In the languages and domains that have topics in both."""
    found = []
    for key in sorted(before.topics.keys() & after.topics.keys()):
        old, new = (set(filter(None, model.topics[key].names)) for model in (before, after))
        for change, names in (("new", new - old), ("gone", old - new)):
            found += [TopicChange(language=key[0], domain=key[1], topic=name, change=change) for name in sorted(names)]
    return found
