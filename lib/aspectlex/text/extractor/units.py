"""The units that the network reads: tokens, or their characters in a script that does not mark where words end."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, put_rows, row_of
from aspectlex.text.tokens import Column, Tokens, UnitSpelling, Vocabulary, word_hash

HINTS = 4


def keys_of(spellings: list[UnitSpelling]) -> Array:
    """The hashes of each one's word, loose word, character and hints."""
    hashes = [word_hash(key) for _, *keys, hints in spellings for key in (*keys, *hints)]
    return np.array(hashes, np.uint32).reshape(-1, 3 + HINTS)


@dataclass
class Units:
    bounds: Array
    """The units of text i are `bounds[i]:bounds[i + 1]`."""
    ids: Array
    """Among the distinct units of a `UnitTable`."""
    token: Array
    starts: Array
    ends: Array
    sentence: Array
    """Numbered through the batch."""

    def __len__(self) -> int:
        return len(self.token)


class UnitTable:
    """Numbers the units of a vocabulary's entries, and keeps each one's text and what `encode` makes of its keys."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        spell: Callable[[str, str], list[UnitSpelling]],
        encode: Callable[[Array], Array],
    ) -> None:
        self._spell, self._encode = spell, encode
        self.texts: list[str] = []
        self.codes = encode(keys_of([]))
        self._first_and_count = Column(vocabulary, self._add)

    def _add(self, pieces: list[str], words: list[str]) -> Array:
        by_piece = list(map(self._spell, pieces, words, strict=True))
        spellings = [spelling for own in by_piece for spelling in own]
        bounds = len(self.texts) + bounds_of(map(len, by_piece))
        self.codes = put_rows(self.codes, len(self.texts), self._encode(keys_of(spellings)))
        self.texts += [spelling.text for spelling in spellings]
        return np.column_stack([bounds[:-1], np.diff(bounds)]).astype(np.int32)

    def units(self, tokens: Tokens) -> Units:
        first, counts = self._first_and_count.take(tokens.ids).T
        token_bounds = bounds_of(counts)
        token = row_of(token_bounds)
        place = np.arange(len(token)) - token_bounds[token]
        starts = tokens.starts[token] + place
        ends = np.where(counts[token] > 1, starts + 1, tokens.ends[token])
        ids, sentence = (first[token] + place).astype(np.int32), np.cumsum(tokens.opens_sentence)[token]
        return Units(token_bounds[tokens.bounds], ids, token, starts, ends, sentence)
