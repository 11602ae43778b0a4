"""A batch of texts as flat token arrays, in any language."""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, put_rows, row_of, shifted

HTML_TAG = r"</?[A-Za-z][A-Za-z0-9]{0,9}(?:\s[^<>=]{0,30}=[^<>]{0,300})?\s?/?>"
HTML_ENTITY = r"&(?:[A-Za-z]{2,8}|\#[0-9]{1,7}|\#[xX][0-9A-Fa-f]{1,6});"
BLOCK_TAG = re.compile(r"</?(?:br|p|div|li|ul|ol|tr|td|h[1-6]|hr)\b", re.IGNORECASE)


class Kind(IntEnum):
    WORD = 0
    SYMBOL = 1
    PAUSE = 2  # ends a clause
    STOP = 3  # ends a sentence
    BREAK = 4  # a line break, in plain text or HTML
    BLANK = 5  # white space and inline markup, which yield no token


class Spelling(NamedTuple):
    """What a piece of text is, wherever it stands."""

    word: str
    kind: Kind
    lead: int = 0
    """Characters of the piece that come before the token."""


class UnitSpelling(NamedTuple):
    """What the network is told of a token, or of one of its characters, wherever it stands."""

    text: str
    word: str
    loose_word: str
    """A key that misspellings of the word share with it, for when the network does not know the word itself."""
    character: str
    hints: tuple[str, str, str, str]
    """Affixes, shape and the like, which stand in for an unknown word."""


def word_hash(word: str) -> int:
    return zlib.crc32(word.encode())


class Vocabulary(dict[str, int]):
    """Numbers the pieces of text as they appear, so that work on a spelling is done once."""

    _ROW = np.dtype([("length", "i4"), ("lead", "i1"), ("kind", "i1"), ("hash", "u4")])

    def __init__(self, spell: Callable[[str], Spelling]) -> None:
        self._spell = spell
        self._table = np.zeros(0, self._ROW)
        self.pieces: list[str] = []
        self.words: list[str] = []

    def __missing__(self, piece: str) -> int:
        self[piece] = number = len(self.pieces)
        self.pieces.append(piece)
        return number

    def table(self) -> Array:
        known = len(self.words)
        rows = []
        for piece in self.pieces[known:]:
            word, kind, lead = self._spell(piece)
            self.words.append(word)
            rows.append((len(piece), lead, kind, word_hash(word)))
        self._table = put_rows(self._table, known, np.array(rows, self._ROW))
        return self._table


class Column:
    """A value for each entry of a vocabulary, computed for new entries when it is asked for."""

    def __init__(self, vocabulary: Vocabulary, compute: Callable[[list[str], list[str]], Array]) -> None:
        """`compute` takes the new entries' pieces and words."""
        self._vocabulary, self._compute = vocabulary, compute
        self._values = compute([], [])
        self._known = 0

    def take(self, ids: Array) -> Array:
        pieces, words = self._vocabulary.pieces, self._vocabulary.words
        if self._known < len(words):
            new = self._compute(pieces[self._known :], words[self._known :])
            self._values, self._known = put_rows(self._values, self._known, new), len(words)
        return self._values.take(ids, axis=0)


@dataclass
class Tokens:
    vocabulary: Vocabulary
    bounds: Array
    """The tokens of text i are `bounds[i]:bounds[i + 1]`."""
    ids: Array
    kinds: Array
    hashes: Array
    starts: Array
    """Characters from the start of the token's own text."""
    ends: Array
    opens_sentence: Array

    def __len__(self) -> int:
        return len(self.ids)

    def words(self) -> list[str]:
        return list(map(self.vocabulary.words.__getitem__, self.ids.tolist()))


def tokens_from_pieces(pieces: Sequence[Sequence[str]], vocabulary: Vocabulary) -> Tokens:
    """Each text's pieces, joined, must be as long as the text: offsets are sums of their lengths."""
    piece_bounds = bounds_of(map(len, pieces))
    ids = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(pieces)), np.int32, piece_bounds[-1])
    rows = vocabulary.table().take(ids)
    positions = bounds_of(rows["length"])
    ends = positions[1:] - positions[piece_bounds[:-1]][row_of(piece_bounds)]
    kept = np.flatnonzero(rows["kind"] != Kind.BLANK)
    rows, ends, bounds = rows.take(kept), ends[kept], np.searchsorted(kept, piece_bounds)

    closes = rows["kind"] >= Kind.STOP
    opens_sentence = shifted(closes, 1) & ~closes
    opens_sentence[bounds[:-1][np.diff(bounds) > 0]] = True
    starts = ends - rows["length"] + rows["lead"]
    return Tokens(vocabulary, bounds, ids[kept], rows["kind"].copy(), rows["hash"].copy(), starts, ends, opens_sentence)
