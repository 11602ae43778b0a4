"""What a language's rules report about a batch of tokens."""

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
    UNASSERTED: Final = 64  # in a question, a condition or a plan
    LOOSE: Final = 128  # found by word order alone, so it counts only if the lexicon knows the pair
    COMPARATIVE: Final = 256
    REQUEST: Final = 512  # asks for something: "please add a timer"


class Mark:
    """Bits that describe a token."""

    WORD: Final = 1
    OPENS_SENTENCE: Final = 2
    OPENS_CLAUSE: Final = 4
    ENDS_PHRASE: Final = 8  # the last token of a noun phrase
    AND: Final = 16
    BUT: Final = 32
    NEGATOR: Final = 64


NO_FEATURE = -1
OVERALL = "(overall)"
"""The feature of a mention that names none: "it broke"."""
BLOCKED = "(blocked)"
"""What a feature that an analyst has blocked is read as."""
ABSENT = "(absent)"
"""The opinion of a mention that says that its feature is missing: "no lag", "lacks a slot"."""


class Candidate(NamedTuple):
    """Spans are half-open ranges of token indices in the batch."""

    opinion_start: int
    opinion_end: int
    feature_start: int
    feature_end: int
    flags: int
    feature: str
    opinion: str


@dataclass
class Analysis:
    tokens: Tokens
    marks: Array
    phrases: list[str]
    """One noun phrase for each token marked `ENDS_PHRASE`."""
    candidates: list[Candidate]


def word_marks(vocabulary: Vocabulary, marked_words: dict[int, frozenset[str]]) -> Column:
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
