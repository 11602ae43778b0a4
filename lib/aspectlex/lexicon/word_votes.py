"""Count the listed opinion words in a parse, with negation."""

from functools import cache

import numpy as np

from aspectlex.base.arrays import Array, shifted
from aspectlex.text.candidates import Mark
from aspectlex.text.languages import language_named
from aspectlex.text.parses import Parses
from aspectlex.text.tokens import word_hash
from aspectlex.text.wordlists import general_words, shipped_lists

_SLOTS = 1 << 20


class WordSigns:
    """Looks token hashes up in a word list."""

    def __init__(self, signs: dict[str, int]) -> None:
        by_hash = sorted({word_hash(word): sign for word, sign in signs.items()}.items())
        self._hashes, self._signs = np.array(by_hash, np.int64).reshape(-1, 2).T
        # Most tokens are in no list, and one table look-up shows that faster than a binary search.
        self._possible = np.zeros(_SLOTS, bool)
        self._possible[self._hashes % _SLOTS] = True

    def __call__(self, hashes: Array) -> Array:
        signs, tokens = np.zeros(len(hashes), np.int8), np.flatnonzero(self._possible.take(hashes & (_SLOTS - 1)))
        places = np.searchsorted(self._hashes, hashes[tokens]) % len(self._hashes) if len(tokens) else tokens
        signs[tokens] = self._signs[places] * (self._hashes[places] == hashes[tokens])
        return signs


@cache
def verdict_words(language: str) -> WordSigns:
    signs = general_words(language)
    forms = {form: signs[verb] for form, verb in language_named(language).listed_verbs().items()}
    return WordSigns(signs | forms | shipped_lists(language)["verdicts"])


def negated_tokens(parses: Parses, reach: int = 3) -> Array:
    """Whether a negator stands at most `reach` tokens before each token, in its clause."""
    joined = ~parses.has(Mark.OPENS_CLAUSE)
    wave, negated = parses.has(Mark.NEGATOR), np.zeros(len(joined), bool)
    for _ in range(reach):
        wave = shifted(wave, 1) & joined
        negated |= wave
    return negated


def votes(parses: Parses, words: WordSigns, negated: Array) -> Array:
    """+1, −1 or 0 for each token."""
    signs = words(parses.hashes)
    return np.where(negated, -signs, signs)
