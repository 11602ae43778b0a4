"""The pairs that are new, gone or changed between two lexicons."""

import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.base.schemas import published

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
