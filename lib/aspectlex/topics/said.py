"""The mentions of a batch of reviews, as topics read them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from aspectlex.base.arrays import Array
from aspectlex.text.candidates import NO_FEATURE, OVERALL, Flag
from aspectlex.text.parses import Parses

REQUESTED = 2
SIDES = (-1, 0, 1, REQUESTED)
"""A point holds complaints, lukewarm words, praise or requests."""


@dataclass
class Said:
    parses: Parses
    chosen: Array
    """The candidates that are mentions."""
    signs: Array
    features: pa.Array

    def __len__(self) -> int:
        return len(self.chosen)

    @cached_property
    def candidates(self) -> Array:
        return self.parses.candidates[self.chosen]

    @cached_property
    def reviews(self) -> Array:
        return self.parses.review_of_candidate[self.chosen]

    @cached_property
    def requests(self) -> Array:
        return self.candidates["flags"] & Flag.REQUEST > 0

    @cached_property
    def sides(self) -> Array:
        return np.where(self.requests, REQUESTED, self.signs)

    @cached_property
    def negated(self) -> Array:
        return self.candidates["flags"] & Flag.NEGATED > 0

    @cached_property
    def named(self) -> Array:
        return self.candidates["feature_start"] != NO_FEATURE

    @cached_property
    def feature_terms(self) -> tuple[list[str], Array]:
        """The distinct features, and each mention's among them. No feature is the empty string."""
        coded = self.features.dictionary_encode()
        return [name * (name != OVERALL) for name in coded.dictionary.to_pylist()], coded.indices.to_numpy()

    @cached_property
    def opinion_terms(self) -> tuple[list[str], Array]:
        coded = self.parses.strings("opinions").take(self.chosen).dictionary_encode()
        return coded.dictionary.to_pylist(), coded.indices.to_numpy()

    def review_counts(self, groups: Array, count: int) -> Array:
        """The distinct reviews in each group of mentions. A negative group is none."""
        pairs = np.unique((groups.astype(np.int64) * len(self.parses) + self.reviews)[groups >= 0])
        return np.bincount(pairs // len(self.parses), minlength=count)
