"""What ships with a language for its topics: word vectors, and the words that tell nothing of a topic."""

import re
import tomllib
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import takewhile
from operator import eq

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, row_of
from aspectlex.text.languages import language_named
from aspectlex.text.parsing import token_hashes
from aspectlex.text.tokens import word_hash
from aspectlex.text.wordlists import words
from aspectlex.topics.vectors import group_sums, places, unit

WORD = 64
"""The length of a word of full weight."""
_WORD = re.compile(r"\b(?<!')[^\W\d]{3,}\b(?!')")
_PLAIN = re.compile(r"(?:[a-z ]|\((?:time|number)\))*")
_LEAST_SHARED, _LONGEST_ENDING = 5, 4


def hashes_of(listed: Iterable[str]) -> Array:
    return np.array([word_hash(word) for word in listed], np.uint32)


def _shared_start(first: str, second: str) -> int:
    return len(list(takewhile(bool, map(eq, first, second, strict=False))))


class GeneralWords:
    def __init__(self, language: str) -> None:
        folder = files(f"aspectlex.text.{language}")
        listed = tomllib.loads((folder / "topic_words.toml").read_text("utf-8"))
        self.language, self.space, self.both, self.denied = language, listed["space"], listed["both"], listed["denied"]
        self.synonym_likeness: float = listed["synonym_likeness"]
        self.in_general: dict[str, str] = listed["in_general"]
        self.longest_name: int = listed["longest_name"]
        self.lead_in = re.compile(listed["lead_in"])
        self.fillers, self.pointers = (
            words(listed["fillers"]),
            hashes_of([*language_named(language).pointers, *words(listed["more_pointers"])]),
        )
        self.verdicts = hashes_of(words(listed["verdicts"]))
        self.unused = np.union1d(hashes_of(words(listed["empty"])), self.verdicts)

        with (folder / "word_vectors.npz").open("rb") as file, np.load(file) as shipped:
            self._words, vectors = shipped["words"].tobytes().decode().split("\n"), shipped["vectors"]
        self.hashes, first = np.unique(hashes_of(self._words), return_index=True)
        self.vectors: Array = vectors[first] * ~np.isin(self.hashes, self.unused)[:, None]
        self._ends = [[hashes_of(words(end)) for end in scale] for scale in listed["scales"].values()]
        self.scale_count = len(self._ends)

    def vectors_of(self, hashes: Array) -> Array:
        """Zero for a word that is unknown, or tells nothing."""
        rows = places(self.hashes, hashes)
        return self.vectors[rows].astype(np.float32) * (rows >= 0)[:, None]

    def sums_of(self, phrases: Sequence[Sequence[int]]) -> Array:
        """Of phrases that are given as `tokens`."""
        vectors = self.vectors_of(np.array([word for phrase in phrases for word in phrase], np.uint32))
        return group_sums(vectors, row_of(bounds_of(map(len, phrases))), len(phrases))

    def _stand_ins(self, word: str) -> list[str]:
        """Known words that tell an unknown one's meaning: its parts, or else those that it begins like."""
        if not self.space:
            return [word[start : start + size] for size in (1, 2) for start in range(len(word) - size + 1)]
        place = bisect(self._words, word)
        shared = {other: _shared_start(word, other) for other in self._words[max(place - 3, 0) : place + 3]}
        least = max(_LEAST_SHARED, len(word) - _LONGEST_ENDING, *shared.values())
        return [other for other, length in shared.items() if length == least]

    def spelt_out(self, listed: Sequence[str]) -> Array:
        """As `vectors_of`, with a guess for a word that is unknown."""
        hashes = hashes_of(listed)
        vectors = self.vectors_of(hashes)
        unknown = np.flatnonzero((places(self.hashes, hashes) < 0) & ~np.isin(hashes, self.unused))
        stand_ins = [self._stand_ins(listed[row]) for row in unknown.tolist()]
        parts = self.vectors_of(hashes_of(word for own in stand_ins for word in own))
        vectors[unknown] = unit(group_sums(parts, row_of(bounds_of(map(len, stand_ins))), len(unknown))) * WORD
        return vectors

    def is_unknown(self, phrase: str) -> bool:
        """Whether it has a word that may be misspelt or foreign."""
        return bool(self.space) and bool((places(self.hashes, hashes_of(_WORD.findall(phrase))) < 0).any())

    def scales_of(self, hashes: Array) -> Array:
        """For each word and scale, 1 or −1 if it names an end of it."""
        sides = [np.isin(hashes, more).astype(np.float32) - np.isin(hashes, less) for more, less in self._ends]
        return np.column_stack(sides)

    def tokens(self, phrases: Sequence[str]) -> list[list[int]]:
        """Nearly every feature and opinion is plain words, which need no tokenizer."""
        others = [phrase for phrase in phrases if not (self.space and _PLAIN.fullmatch(phrase))]
        split = dict(zip(others, token_hashes(others, self.language), strict=True)) if others else {}
        return [split[phrase] if phrase in split else list(map(word_hash, phrase.split())) for phrase in phrases]


@cache
def general_words(language: str) -> GeneralWords:
    return GeneralWords(language)
