"""Count a batch's noun phrases, pairs and opinion words, for Spark to sum."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.lexicon.discriminators import clauses_with
from aspectlex.text.candidates import NO_FEATURE, Flag, Mark
from aspectlex.text.parses import Parses

COUNTS = ("count", "judged", "graded", "with_discriminator")
TALLY_SCHEMA = pa.schema([("feature", pa.string()), ("opinion", pa.string())] + [(c, pa.int64()) for c in COUNTS])
"""A row with no opinion counts a noun phrase, and one with no feature an opinion word. `judged` counts
the uses that are graded or predicative, which a mere description ("red wine") seldom is."""


def summed(rows: pa.Table) -> pa.Table:
    sums = rows.group_by(["feature", "opinion"], use_threads=False).aggregate([(name, "sum") for name in COUNTS])
    return sums.rename_columns({f"{name}_sum": name for name in COUNTS}).select(TALLY_SCHEMA.names).cast(TALLY_SCHEMA)


def tally(parses: Parses, discriminators: Sequence[Sequence[int]]) -> pa.Table:
    def rows(feature: pa.Array | None, opinion: pa.Array | None, **counts: np.ndarray) -> pa.Table:
        size = max(len(column) for column in (feature, opinion) if column is not None)
        names = [pa.nulls(size, pa.string()) if column is None else column for column in (feature, opinion)]
        counts["count"] = np.ones(size)
        return pa.table(names + [counts.get(c, np.zeros(size)).astype(np.int64) for c in COUNTS], schema=TALLY_SCHEMA)

    phrase_clauses = parses.clause_of_token[parses.has(Mark.ENDS_PHRASE)]
    phrases = rows(
        parses.strings("phrases"), None, with_discriminator=clauses_with(parses, discriminators)[phrase_clauses]
    )

    flags = parses.candidates["flags"]
    uses = {"judged": flags & (Flag.GRADED | Flag.PREDICATIVE) > 0, "graded": flags & Flag.GRADED > 0}
    sure = flags & Flag.LOOSE == 0
    named = parses.candidates["feature_start"] != NO_FEATURE
    pairs = rows(parses.strings("features"), parses.strings("opinions"), **uses).filter(pc.and_(sure, named))
    opinions = rows(None, parses.strings("opinions"), **uses).filter(sure)
    return summed(pa.concat_tables([phrases, pairs, opinions]))
