"""Where a batch of reviews has the phrases that point at a product."""

from functools import cache

import numpy as np

from aspectlex.base.arrays import Array, shifted
from aspectlex.text.languages import Language
from aspectlex.text.phrases import PhraseIndex
from aspectlex.text.words import Words

_NO_CLUE = 0
_MOST_DETERMINERS = 2


@cache
def _tables(language: Language) -> tuple[PhraseIndex, Array, Array]:
    """The index of the clues, each one's kind, and the determiners' hashes."""
    wording = language.products
    kind_of_phrase = {phrase: kind for kind, phrases in reversed([*wording.clues.items()]) for phrase in phrases}
    listed = dict.fromkeys(wording.not_clues, _NO_CLUE) | kind_of_phrase
    index = PhraseIndex(list(listed))
    kinds = np.zeros(len(index), np.int64)
    kinds[index.numbers] = list(listed.values())
    return index, kinds, Words(wording.determiners).hashes


class Clues:
    """The first and last word and the kind of each clue, in text order."""

    def __init__(self, words: Words, language: Language) -> None:
        index, kinds, self._determiners = _tables(language)
        first, last, number = index.matches(words)
        is_clue = kinds[number] != _NO_CLUE
        self.first, self.last, self.kind = first[is_clue], last[is_clue], kinds[number[is_clue]]
        self._words = words
        self._ending_at = np.zeros(len(words), np.int8)
        self._ending_at[self.last] = self.kind

    def follows_determiner(self, places: Array) -> Array:
        return self._words.has_previous[places] & np.isin(self._words.hashes[places - 1], self._determiners)

    def leading_to(self, places: Array) -> Array:
        """The kind of the clue that leads up to each of these words, past any determiners; or zero."""
        runs_on = shifted(self._words.joins_next, 1)
        found, searching = np.zeros(len(places), np.int64), np.ones(len(places), bool)
        for _ in range(_MOST_DETERMINERS + 1):
            searching &= runs_on[places]
            found[searching] = self._ending_at[places[searching] - 1]
            searching &= (found == _NO_CLUE) & self.follows_determiner(places)
            places = np.maximum(places - 1, 0)
        return found
