"""What the words beside an opinion show beyond its polarity: that the quality itself is wanted, or is compared."""

import numpy as np

from aspectlex.base.arrays import Array, shifted
from aspectlex.text.candidates import Cue, Flag, Mark, follows

_COMPARISON_REACH = 4


def cue_flags(rows: Array, cues: Array, marks: Array) -> Array:
    """`cues` and `marks` are per token. A cue counts only where the network agrees: 太好了 is no complaint."""
    token, negated, complains = rows["opinion_token"], rows["flags"] & Flag.NEGATED > 0, rows["lean"] < 0
    opens_clause = marks & Mark.OPENS_CLAUSE > 0
    from_before, from_after = shifted(cues, 1) * ~opens_clause, shifted(cues * ~opens_clause, -1)
    before, after = from_before[token], from_after[token]

    unwanted = complains & ~negated
    excessive = unwanted & (before & Cue.EXCESS > 0)
    against = excessive | (unwanted & (before & Cue.MILDLY_AGAINST > 0))
    wanted = (complains == negated) & ((before | after) & Cue.ENOUGH > 0)

    ahead, compared = from_after & Cue.STANDARD_AFTER, np.zeros(len(cues), bool)
    for _ in range(_COMPARISON_REACH):
        compared |= ahead > 0
        ahead = shifted(ahead * ~opens_clause, -1)
    compared |= follows(cues & Cue.STANDARD_BEFORE > 0, opens_clause) | ((cues | from_before) & Cue.MORE > 0)

    flags = (excessive | (wanted & negated)) * Flag.COMPLAINT | against * Flag.CUE_AGAINST | wanted * Flag.CUE_FOR
    return (flags | compared[token] * Flag.COMPARATIVE).astype(np.uint16)
