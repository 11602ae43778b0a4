"""Hu and Liu's review classifier, which the polarity paper cites for English. See docs/method.md."""

from functools import cache

import numpy as np

from aspectlex.base.arrays import Array, row_of
from aspectlex.lexicon.word_files import wordnet_words
from aspectlex.lexicon.word_votes import WordSigns, negated_tokens, votes
from aspectlex.text.candidates import Mark
from aspectlex.text.parses import Parses


@cache
def _wordnet_signs() -> WordSigns:
    return WordSigns(wordnet_words())


def hu_liu_scores(parses: Parses) -> Array:
    """Each sentence takes the sign of its opinion words, negated within five tokens; the review sums its sentences."""
    sentence_of_token = parses.count_up(Mark.OPENS_SENTENCE) - 1
    review_of_sentence = row_of(parses.token_bounds)[parses.has(Mark.OPENS_SENTENCE)]
    token_votes = votes(parses, _wordnet_signs(), negated_tokens(parses, reach=5))
    orientations = np.sign(np.bincount(sentence_of_token, token_votes, len(review_of_sentence)))
    return np.bincount(review_of_sentence, orientations, len(parses)).astype(float)
