"""Find known phrases in texts, whatever their case, spaces and hyphens, at a cost that the number of phrases
does not change: every run of words is hashed, and dropped as soon as no phrase starts that way."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, shifted
from aspectlex.text.zh.script import simplified

_BASE = 0x9E3779B97F4A7C15
_CHUNK = 1 << 19  # characters hashed at once
_FIRST_HAN = 0x3400
_SPLITS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])")
_JOINERS = [ord(character) for character in " -'’./"]


@cache
def _folding() -> Array:
    """Each character's plain lower-case form, or zero if it is no letter or digit."""
    characters = simplified("".join(map(chr, range(1 << 16))))
    return np.array(
        [ord(unicodedata.normalize("NFKD", c)[0].lower()[0]) if c.isalnum() else 0 for c in characters], "u4"
    )


@cache
def _powers(size: int) -> tuple[Array, Array]:
    return np.cumprod(np.full(size, _BASE, np.uint64)), np.cumprod(np.full(size, pow(_BASE, -1, 1 << 64), np.uint64))


class _Words:
    """A word is a run of letters and digits, or one Han character."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.text_bounds = bounds_of(len(text) + 1 for text in texts)
        self.codes = np.frombuffer(
            "".join(text + "\n" for text in texts).encode("utf-32-le", "surrogatepass"), np.uint32
        )
        folded = _folding().take(self.codes, mode="clip")
        inside, han = folded > 0, folded >= _FIRST_HAN
        continues = inside & shifted(inside, 1) & ~han & ~shifted(han, 1)
        self.starts, self.ends = (
            np.flatnonzero(inside & ~continues),
            np.flatnonzero(inside & ~shifted(continues, -1)) + 1,
        )
        letters = folded[inside]
        powers, self._inverses = _powers(1 << max(len(letters), 1).bit_length())
        self._sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(letters * powers[: len(letters)])])
        self._bounds = bounds_of(self.ends - self.starts)

    def hashes(self, first: Array, last: Array) -> Array:
        start = self._bounds[first]
        return (
            (self._sums[self._bounds[last + 1]] - self._sums[start])
            * self._inverses[start]
            * np.uint64(_BASE**2 % 2**64)
        )


def _chunks(texts: Sequence[str]) -> list[tuple[int, _Words]]:
    cuts = [0, *(np.flatnonzero(np.diff(np.cumsum([len(text) for text in texts]) // _CHUNK)) + 1).tolist(), len(texts)]
    return [(start, _Words(texts[start:end])) for start, end in pairwise(cuts)]


def phrase_hashes(phrases: Sequence[str]) -> tuple[Array, Array]:
    """Each phrase's hash, and the hashes of all the ways in which a phrase can begin."""
    whole, beginnings = [], []
    for _, words in _chunks([_SPLITS.sub(" ", phrase) for phrase in phrases]):
        firsts = np.searchsorted(words.starts, words.text_bounds)
        counts = np.diff(firsts)
        hashes = words.hashes(np.repeat(firsts[:-1], counts), np.arange(len(words.starts)))
        whole.append(np.where(counts > 0, np.append(hashes, np.uint64(0))[firsts[1:] - 1], 0))
        beginnings.append(hashes)
    return np.concatenate(whole), np.concatenate(beginnings)


class PhraseIndex:
    def __init__(self, sorted_hashes: Array, beginnings: Array) -> None:
        self._hashes = sorted_hashes
        bits = max(len(beginnings), 1).bit_length() + 5
        self._shift = np.uint64(64 - bits)
        begins = np.zeros(1 << bits, bool)
        begins[beginnings >> self._shift] = True
        self._begins = np.packbits(begins, bitorder="little")

    def _may_begin(self, hashes: Array) -> Array:
        slots = (hashes >> self._shift).astype(np.int64)
        return (self._begins[slots >> 3] >> (slots & 7)) & 1 > 0

    def find(self, texts: Sequence[str]) -> list[list[tuple[int, int, int]]]:
        """For each text, the start, end and number of its phrases: the longest first, and none overlapping."""
        found: list[list[tuple[int, int, int]]] = [[] for _ in texts]
        for first_text, words in _chunks(texts) if len(self._hashes) else []:
            gaps = words.starts[1:] - words.ends[:-1]
            joined = np.append((gaps == 0) | ((gaps == 1) & np.isin(words.codes[words.ends[:-1]], _JOINERS)), False)
            first = last = np.arange(len(words.starts))
            matches = [np.zeros((0, 3), np.int64)]
            while len(first):
                hashes = words.hashes(first, last)
                alive = self._may_begin(hashes)
                first, last, hashes = first[alive], last[alive], hashes[alive]
                numbers = np.searchsorted(self._hashes, hashes) % len(self._hashes)
                hit = self._hashes[numbers] == hashes
                matches.append(np.column_stack([words.starts[first[hit]], words.ends[last[hit]], numbers[hit]]))
                first, last = first[joined[last]], last[joined[last]] + 1
            table = np.concatenate(matches)
            table = table[np.lexsort((-table[:, 1], table[:, 0]))]
            text_numbers = np.searchsorted(words.text_bounds, table[:, 0], side="right") - 1
            table[:, :2] -= words.text_bounds[text_numbers, None]
            for text, (start, end, number) in zip((text_numbers + first_text).tolist(), table.tolist(), strict=True):
                if not found[text] or found[text][-1][1] <= start:
                    found[text].append((start, end, number))
        return found
