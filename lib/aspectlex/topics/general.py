"""What ships with a language for its topics: word vectors, and the words that tell nothing of a topic."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.text.languages import language_named
from aspectlex.text.parsing import token_hashes
from aspectlex.text.tokens import word_hash
from aspectlex.text.wordlists import words
from aspectlex.topics.vectors import places


def hashes_of(listed: Iterable[str]) -> Array:
    return np.array([word_hash(word) for word in listed], np.uint32)


class GeneralWords:
    def __init__(self, language: str) -> None:
        folder = files(f"aspectlex.text.{language}")
        listed = tomllib.loads((folder / "topic_words.toml").read_text("utf-8"))
        self.language, self.space, self.both, self.denied = language, listed["space"], listed["both"], listed["denied"]
        self.lead_in = re.compile(listed["lead_in"])
        self.fillers, self.pointers = words(listed["fillers"]), hashes_of(language_named(language).pointers)
        self.verdicts = hashes_of(words(listed["verdicts"]))
        self.unused = np.union1d(hashes_of(words(listed["empty"])), self.verdicts)

        with (folder / "word_vectors.npz").open("rb") as file, np.load(file) as shipped:
            hashes, vectors = hashes_of(shipped["words"].tobytes().decode().split("\n")), shipped["vectors"]
        self.hashes, first = np.unique(hashes, return_index=True)
        self.vectors: Array = vectors[first]
        self._ends = [[hashes_of(words(end)) for end in scale] for scale in listed["scales"].values()]
        self.scale_count = len(self._ends)

    def vectors_of(self, hashes: Array) -> Array:
        """Zero for a word that is unknown, or tells nothing."""
        rows = places(self.hashes, hashes)
        return self.vectors[rows].astype(np.float32) * ((rows >= 0) & ~np.isin(hashes, self.unused))[:, None]

    def scales_of(self, hashes: Array) -> Array:
        """For each word and scale, 1 or −1 if it names an end of it."""
        sides = [np.isin(hashes, more).astype(np.float32) - np.isin(hashes, less) for more, less in self._ends]
        return np.column_stack(sides)

    def tokens(self, phrases: Sequence[str]) -> list[list[int]]:
        return token_hashes(phrases, self.language)


@cache
def general_words(language: str) -> GeneralWords:
    return GeneralWords(language)
