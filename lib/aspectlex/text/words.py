"""A batch of texts as hashed words, found by array operations alone, for work that must skim every review.

A word is a run of letters and digits, or one character of a script that is written without spaces.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, row_of, shifted
from aspectlex.text.languages import LANGUAGES, language_named
from aspectlex.text.punctuation import PAUSES, STOPS

UNSPACED = "\u3400-\u9fff"
"""The characters that are written without spaces, for a pattern's character class."""

_BASE = 0x9E3779B97F4A7C15
_CHUNK = 1 << 19  # characters hashed at once
_PLANE = 1 << 16
_JOINERS = " -'’./"


def is_unspaced(word: str) -> bool:
    return UNSPACED[0] <= word[:1] <= UNSPACED[-1]


def chunks(texts: Sequence[str]) -> Iterator[slice]:
    """Runs of texts whose `Words` take a bounded amount of memory."""
    chunk_of_text = np.cumsum([len(text) for text in texts]) // _CHUNK
    cuts = (np.flatnonzero(np.diff(chunk_of_text)) + 1).tolist()
    return (slice(start, end) for start, end in pairwise([0, *cuts, len(texts)]))


@cache
def _folding() -> Array:
    """Each character's plain lower-case form, or zero if it is no letter or digit."""
    characters = "".join(map(chr, range(_PLANE)))
    for language in map(language_named, LANGUAGES):
        characters = language.respelt(characters)
    plain = [ord(unicodedata.normalize("NFKD", c)[0].lower()[0]) if c.isalnum() else 0 for c in characters]
    return np.array(plain, np.uint32)


@cache
def _capitals() -> Array:
    return np.strings.isupper(np.arange(_PLANE, dtype=np.uint32).view("U1"))


@cache
def _members(characters: str) -> Array:
    table = np.zeros(_PLANE, bool)
    table[list(map(ord, characters))] = True
    return table


@cache
def _powers(size: int) -> tuple[Array, Array]:
    inverse = pow(_BASE, -1, 1 << 64)
    return np.cumprod(np.full(size, _BASE, np.uint64)), np.cumprod(np.full(size, inverse, np.uint64))


class Words:
    """Offsets count characters of the texts laid end to end, each followed by a line break."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.text = "".join(text + "\n" for text in texts)
        self.text_starts = bounds_of(len(text) + 1 for text in texts)
        self.codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        folded = _folding().take(self.codes, mode="clip")
        inside, unspaced = folded > 0, folded >= ord(UNSPACED[0])
        continues = inside & shifted(inside, 1) & ~unspaced & ~shifted(unspaced, 1)
        self.starts = np.flatnonzero(inside & ~continues)
        self.ends = np.flatnonzero(inside & ~shifted(continues, -1)) + 1
        self.unspaced = unspaced[self.starts]

        letters = folded[inside]
        powers, self._inverses = _powers(1 << max(len(letters), 1).bit_length())
        self._sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(letters * powers[: len(letters)])])
        self._letter_bounds = bounds_of(self.ends - self.starts)

    def __len__(self) -> int:
        return len(self.starts)

    def hash_runs(self, first: Array, last: Array) -> Array:
        """Of the letters and digits from each first word to each last, whatever their case and what parts them."""
        start, end = self._letter_bounds[first], self._letter_bounds[last + 1]
        return (self._sums[end] - self._sums[start]) * self._inverses[start] * np.uint64(_BASE**2 % 2**64)

    @cached_property
    def hashes(self) -> Array:
        each = np.arange(len(self))
        return self.hash_runs(each, each)

    @cached_property
    def bounds(self) -> Array:
        """The words of text i are `bounds[i]:bounds[i + 1]`."""
        return np.searchsorted(self.starts, self.text_starts)

    @cached_property
    def text_of(self) -> Array:
        return row_of(self.bounds)

    @cached_property
    def has_previous(self) -> Array:
        """Whether a word of the same text comes before each."""
        return np.diff(self.text_of, prepend=-1) == 0

    def is_among(self, offsets: Array, characters: str) -> Array:
        return _members(characters).take(self.codes.take(offsets, mode="clip"), mode="clip")

    def is_capital(self, offsets: Array) -> Array:
        return _capitals().take(self.codes.take(offsets, mode="clip"), mode="clip")

    def is_digit(self, offsets: Array) -> Array:
        return self.is_among(offsets, "0123456789")

    @cached_property
    def joins_next(self) -> Array:
        """Whether a phrase may run on from each word to the next."""
        gaps = np.append(self.starts[1:], -1) - self.ends
        return (gaps == 0) | ((gaps == 1) & self.is_among(self.ends, _JOINERS))

    @cached_property
    def ends_clause(self) -> Array:
        """Between unspaced words, a space is a pause too."""
        marks = STOPS + PAUSES + "()\n"
        spaced_apart = self.unspaced & shifted(self.unspaced, -1) & self.is_among(self.ends, " ")
        mark_before_next = shifted(self.is_among(self.starts - 1, marks), -1)
        return self.is_among(self.ends, marks) | mark_before_next | spaced_apart | ~shifted(self.has_previous, -1)
