"""Find known phrases in texts, whatever their case, spaces and hyphens, at a cost that the number of phrases
does not change: every run of words is hashed, and dropped as soon as no phrase starts that way."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.text.words import Words, chunks

_SPLITS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])")
_SPARE_BITS = 5  # one slot in 32 of the filter is set


class Matches(NamedTuple):
    """In text order: the first and the last word of each match, and its phrase's number."""

    first: Array
    last: Array
    number: Array


def _phrase_hashes(phrases: Sequence[str]) -> tuple[Array, Array]:
    """Each phrase's hash, and the hashes of all the ways in which a phrase can begin."""
    whole, beginnings = [], []
    for chunk in chunks(phrases):
        words = Words([_SPLITS.sub(" ", phrase) for phrase in phrases[chunk]])
        up_to_each = words.hash_runs(words.bounds[words.text_of], np.arange(len(words)))
        up_to_last = np.append(up_to_each, np.uint64(0))[words.bounds[1:] - 1]
        whole.append(np.where(np.diff(words.bounds) > 0, up_to_last, 0))
        beginnings.append(up_to_each)
    return np.concatenate(whole), np.concatenate(beginnings)


def _longest_first(found: Array) -> Matches:
    """Of matches that overlap, the earliest stays, and of those, the longest."""
    found = found[np.lexsort((-found[:, 1], found[:, 0]))]
    kept, taken = [], -1
    for row, (first, last) in enumerate(zip(found[:, 0].tolist(), found[:, 1].tolist(), strict=True)):
        if first > taken:
            kept.append(row)
            taken = last
    return Matches(*found[kept].T)


class PhraseIndex:
    def __init__(self, phrases: Sequence[str]) -> None:
        hashes, beginnings = _phrase_hashes(phrases)
        self._hashes, self.numbers = np.unique(hashes, return_inverse=True)
        """Each phrase's number. Spellings of one phrase share it."""
        bits = max(len(beginnings), 1).bit_length() + _SPARE_BITS
        self._shift = np.uint64(64 - bits)
        begins = np.zeros(1 << bits, bool)
        begins[beginnings >> self._shift] = True
        self._begins = np.packbits(begins, bitorder="little")

    def __len__(self) -> int:
        return len(self._hashes)

    def _may_begin(self, hashes: Array) -> Array:
        slots = (hashes >> self._shift).astype(np.int64)
        return (self._begins[slots >> 3] >> (slots & 7)) & 1 > 0

    def matches(self, words: Words) -> Matches:
        found = [np.zeros((0, 3), np.int64)]
        first = last = np.flatnonzero(self._may_begin(words.hashes))
        while len(first) and len(self):
            hashes = words.hash_runs(first, last)
            numbers = np.searchsorted(self._hashes, hashes) % len(self)
            found.append(np.column_stack([first, last, numbers])[self._hashes[numbers] == hashes])
            goes_on = self._may_begin(hashes) & words.joins_next[last]
            first, last = first[goes_on], last[goes_on] + 1
        return _longest_first(np.concatenate(found))

    def find(self, texts: Sequence[str]) -> list[list[tuple[int, int, int]]]:
        """For each text, the start, end and number of its phrases."""
        found: list[list[tuple[int, int, int]]] = [[] for _ in texts]
        for chunk in chunks(texts) if len(self) else []:
            words = Words(texts[chunk])
            first, last, numbers = self.matches(words)
            text_of = words.text_of[first]
            origins = words.text_starts[text_of]
            rows = np.column_stack([text_of, words.starts[first] - origins, words.ends[last] - origins, numbers])
            for text, start, end, number in rows.tolist():
                found[chunk.start + text].append((start, end, number))
        return found
