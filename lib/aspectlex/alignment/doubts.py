"""The probability that a review's opinion is about another product than its item.

A linear model reads the wording. A second, of a few weights, then joins its margin to the extractor's own estimate.
"""

import io
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Protocol

import numpy as np

from aspectlex.alignment.names import Whose
from aspectlex.alignment.rival_features import RivalFeatures
from aspectlex.alignment.signposts import Opinions, Signposts
from aspectlex.base.arrays import Array
from aspectlex.text.languages import Language
from aspectlex.text.product_wording import Clue

WEIGHTS_FILE = "rival_weights.npz"
STEP = 1 / 1024
"""Weights are whole multiples of it, so that their sums are exact, and do not depend on the batch."""

_SUSPECT = (Clue.FORMER, Clue.OTHERS, Clue.APART, Clue.EARLIER, Clue.INSTEAD, Whose.RIVAL, Whose.UNSURE, Whose.UNKNOWN)
_SENTENCES_REACHED = 3
_LEAST_ELSEWHERE = 0.1
_TAKES_OVER = (Clue.THIS, Clue.FORMER, Clue.THAN, Clue.TURN, Whose.OWN, Whose.RIVAL)
_RIVAL_SUBJECT = 0.7
_CERTAINTY = 0.5 / 255  # the extractor's probability is a byte


def in_question(posts: Signposts, opinions: Opinions) -> Array:
    """The opinions with any sign of another product, in their own sentence or shortly before. The rest cost no more."""
    words = posts.words
    if not len(words):
        return np.zeros(0, np.int64)
    places = posts.word_at(opinions.review, opinions.start)
    suspects = posts.first[np.isin(posts.kind, _SUSPECT)]
    sentence = posts.sentence_of[places]
    opening = posts.sentence_of.take(words.bounds[opinions.review], mode="clip")
    earliest = np.maximum(sentence - _SENTENCES_REACHED + 1, opening)
    sentences = posts.sentence_of[suspects]
    is_near = np.searchsorted(sentences, sentence, side="right") > np.searchsorted(sentences, earliest)
    has_words = np.diff(words.bounds)[opinions.review] > 0
    return np.flatnonzero(has_words & (is_near | opinions.compares | (opinions.elsewhere >= _LEAST_ELSEWHERE)))


def _has_rival_subject(posts: Signposts, opinions: Opinions) -> Array:
    """Whether each opinion's clause opens with what can only be another product, and does not turn before it."""
    telling = np.flatnonzero(np.isin(posts.kind, _TAKES_OVER))
    if not len(telling):
        return np.zeros(len(opinions.review), bool)
    places = posts.word_at(opinions.review, opinions.start)
    before = np.searchsorted(posts.first[telling], places) - 1
    latest = telling[before]
    first, kind = posts.first[latest], posts.kind[latest]
    opens = posts.opens_clause[first] | (posts.clues.follows_determiner(first) & posts.opens_clause[first - 1])
    is_sure = (kind == Clue.FORMER) | ((kind == Whose.RIVAL) & posts.is_catalogued[latest])
    in_own_review = (before >= 0) & (posts.words.text_of[first] == opinions.review)
    return in_own_review & is_sure & opens & (posts.clause_of[first] == posts.clause_of[places])


def with_rival_subjects(doubts: Array, posts: Signposts, opinions: Opinions) -> Array:
    """ "My old one is slow" needs no weighing, nor does a clause about a product that the user's catalogue lists."""
    return np.maximum(doubts, _RIVAL_SUBJECT * _has_rival_subject(posts, opinions))


def blend_inputs(margins: Array, opinions: Opinions, chosen: Array) -> Array:
    """For each chosen opinion: its margin, the extractor's log odds, and a constant."""
    elsewhere = np.nan_to_num(opinions.elsewhere[chosen]).clip(_CERTAINTY, 1 - _CERTAINTY)
    return np.column_stack([margins, np.log(elsewhere / (1 - elsewhere)), np.ones(len(chosen))])


class Doubter(Protocol):
    vocabulary: Array

    def __call__(self, posts: Signposts, opinions: Opinions) -> Array: ...


@dataclass
class DoubtModel:
    vocabulary: Array
    """The sorted hashes of the words that it reads as themselves."""
    weights: Array
    """For each bucket, in steps."""
    blend: Array
    """The weights of the `blend_inputs`: a row for opinions that the network found, and one for those of the rules."""

    def __call__(self, posts: Signposts, opinions: Opinions) -> Array:
        doubts, chosen = np.zeros(len(opinions.review)), in_question(posts, opinions)
        if len(chosen):
            margins = self.weights[RivalFeatures(posts, opinions, chosen).buckets()].sum(axis=1) * STEP
            blend = self.blend[np.isnan(opinions.elsewhere[chosen]).astype(np.int64)]
            log_odds = (blend_inputs(margins, opinions, chosen) * blend).sum(axis=1)
            doubts[chosen] = (1 + np.tanh(log_odds / 2)) / 2
        return with_rival_subjects(doubts.round(6), posts, opinions)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, vocabulary=self.vocabulary, weights=self.weights, blend=self.blend)
        return buffer.getvalue()


@cache
def shipped_model(language: Language) -> DoubtModel:
    stored = np.load(io.BytesIO((files(f"aspectlex.text.{language.code}") / WEIGHTS_FILE).read_bytes()))
    return DoubtModel(stored["vocabulary"], stored["weights"], stored["blend"])
