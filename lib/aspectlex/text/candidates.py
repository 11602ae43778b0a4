"""What an extractor reports about a batch of tokens."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from aspectlex.base.arrays import Array, shifted
from aspectlex.text.tokens import Column, Kind, Tokens, Vocabulary


class Flag:
    """Bits that describe a candidate. Plain integers, since enum arithmetic is slow in the rules' loops."""

    NEGATED: Final = 1  # "not good", and wishes: "could be better"
    GRADED: Final = 2  # has a degree word, which only words that judge can take
    PREDICATIVE: Final = 4  # "the wine is red", against "red wine"
    CUE_FOR: Final = 8  # the wording shows that the quality is wanted: "long enough", "nice and long"
    CUE_AGAINST: Final = 16  # or unwanted: "a bit long"
    COMPLAINT: Final = 32  # negative whatever the pair means: "too sweet", "not long enough"
    UNASSERTED: Final = 64  # neither praise nor blame: a question, a condition, a plan, a lukewarm word
    LOOSE: Final = 128  # found by word order alone, so it counts only if the lexicon knows the pair
    COMPARATIVE: Final = 256
    REQUEST: Final = 512  # asks for something: "please add a timer"
    HEARD: Final = 1024  # found by the network, so it is a mention whatever the lexicon holds, and has a `lean`


class Cue:
    """Bits that describe a word beside an opinion."""

    EXCESS: Final = 1  # "too"
    MILDLY_AGAINST: Final = 2  # "a bit"
    ENOUGH: Final = 4
    MORE: Final = 8
    STANDARD_AFTER: Final = 16  # "than"
    STANDARD_BEFORE: Final = 32  # 比


class Mark:
    """Bits that describe a token."""

    WORD: Final = 1
    OPENS_SENTENCE: Final = 2
    OPENS_CLAUSE: Final = 4
    ENDS_PHRASE: Final = 8  # the last token of a noun phrase
    AND: Final = 16
    BUT: Final = 32
    NEGATOR: Final = 64
    BARE_CON: Final = 128  # opens a phrase that is only listed as a con, and that no listed pro makes up for


NO_FEATURE = -1
OVERALL = "(overall)"
"""The feature of a mention that names none: "it broke"."""
BLOCKED = "(blocked)"
"""What a feature that an analyst has blocked is read as."""
ABSENT = "(absent)"
"""The opinion of a mention that says that its feature is missing: "no lag", "lacks a slot"."""


FULL_LEAN = 127
CANDIDATE_ROW = np.dtype(
    [("opinion_token", "<i4"), ("feature_token", "<i4")]
    + [(f"{part}_{side}", "<i4") for part in ("opinion", "feature") for side in ("start", "end")]
    + [("flags", "<u2"), ("lean", "i1"), ("elsewhere", "u1")]
)
"""Spans are in characters of the text. `lean` is the network's chance of praise less that of blame, up to `FULL_LEAN`,
and `elsewhere` its chance, up to 255, that the opinion is about another product. Both are 0 from the rules."""


class Candidate(NamedTuple):
    """As a rule reports it. Spans are half-open ranges of token indices in the batch."""

    opinion_start: int
    opinion_end: int
    feature_start: int
    feature_end: int
    flags: int
    feature: str
    opinion: str


@dataclass
class Candidates:
    """Those of a batch, in the order of their opinions. Tokens are counted through the batch."""

    rows: Array
    features: list[str]
    opinions: list[str]

    @classmethod
    def from_rules(cls, reported: list[Candidate], tokens: Tokens) -> Candidates:
        # Two rules may find the same mention; the first in text order stands.
        found = list({candidate[:4]: candidate for candidate in sorted(reported, reverse=True)}.values())[::-1]
        columns = list(zip(*found, strict=True)) or [()] * 7
        opinion_start, opinion_end, feature_start, feature_end, flags = (np.array(c, np.int64) for c in columns[:5])
        named, rows = feature_start != NO_FEATURE, np.zeros(len(found), CANDIDATE_ROW)
        rows["opinion_token"], rows["feature_token"] = opinion_start, np.where(named, feature_start, opinion_start)
        rows["opinion_start"], rows["opinion_end"] = tokens.starts[opinion_start], tokens.ends[opinion_end - 1]
        rows["feature_start"] = np.where(named, tokens.starts[feature_start * named], NO_FEATURE)
        rows["feature_end"] = np.where(named, tokens.ends[(feature_end - 1) * named], NO_FEATURE)
        rows["flags"] = flags
        return cls(rows, list(columns[5]), list(columns[6]))


@dataclass
class Analysis:
    tokens: Tokens
    marks: Array
    phrases: list[str]
    """One noun phrase for each token marked `ENDS_PHRASE`."""
    candidates: Candidates


def word_marks(vocabulary: Vocabulary, marked_words: Mapping[int, frozenset[str]]) -> Column:
    """The marks that a word has wherever it stands."""
    marks: dict[str, int] = {}
    for mark, words in marked_words.items():
        for word in words:
            marks[word] = marks.get(word, 0) | mark
    return Column(vocabulary, lambda _, words: np.array([marks.get(word, 0) for word in words], np.uint8))


def mark_tokens(tokens: Tokens, by_word: Column) -> Array:
    """A clause is the polarity paper's subsentence: it ends at punctuation, and before "but"."""
    marks = by_word.take(tokens.ids)
    marks[tokens.kinds == Kind.WORD] |= Mark.WORD
    marks[tokens.opens_sentence] |= Mark.OPENS_SENTENCE | Mark.OPENS_CLAUSE
    marks[shifted(tokens.kinds == Kind.PAUSE, 1) | (marks & Mark.BUT > 0)] |= Mark.OPENS_CLAUSE
    return marks


def follows(trigger: Array, opens: Array) -> Array:
    """Whether a trigger stands before each token, within the stretch that `opens` began."""
    seen = np.cumsum(trigger, dtype=np.int32) - trigger
    return seen > np.maximum.accumulate(np.where(opens, seen, 0))


def runs(member: Array, opens: Array, longest: int) -> tuple[Array, Array]:
    """Starts and ends of the runs of members that cross no opening, each cut to its last `longest` tokens."""
    continues = member & shifted(member, 1) & ~opens
    starts, ends = np.flatnonzero(member & ~continues), np.flatnonzero(member & ~shifted(continues, -1)) + 1
    return np.maximum(starts, ends - longest), ends
