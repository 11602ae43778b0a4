"""From a frame's phrases to the places that its topics hold. A mention goes to the nearest, if that is near enough."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, row_of
from aspectlex.topics.sample import Sample
from aspectlex.topics.vectors import cosines, group_sums, rounded, unit

NOWHERE = -1
LEAST_FIT = 0.32
_SEED_FIT = 0.55
_SEED_PULL, _MEMBER_PULL = 0.4, 0.5
_FEW_PHRASES = 10
_SKETCH_REACH = 1.15
"""An analyst's topic wins a mention that a found one fits only a little better."""
_ROWS_AT_ONCE = 4096


def nearest(vectors: Array, places: Array, least: float | Array) -> tuple[Array, Array]:
    """Each vector's nearest place, or `NOWHERE` if their cosine is under `least`; and that cosine."""
    best, fit = np.full(len(vectors), NOWHERE), np.zeros(len(vectors), np.float32)
    for start in range(0, len(vectors) if len(places) else 0, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        fits = cosines(vectors[rows], places)
        best[rows] = fits.argmax(axis=1)
        fit[rows] = fits[np.arange(len(fits)), best[rows]]
    return np.where(fit >= least, best, NOWHERE), fit


class Outline(NamedTuple):
    """A topic as its frame has it."""

    name: str
    phrases: Sequence[str]

    @property
    def is_sketch(self) -> bool:
        """Whether it is an analyst's few examples, which stand for much that they do not list.

        A found topic's name is made of its phrases, and a large one has many, so renaming that moves no mention.
        """
        return len(self.phrases) < _FEW_PHRASES and not any(self.name.startswith(text) for text in self.phrases if text)

    @property
    def examples(self) -> list[str]:
        return [*self.phrases, *[self.name] * self.is_sketch]


class Centres(NamedTuple):
    """A topic is wider than one centre can hold ("seams", "zipper"), so each of its phrases has a place of its own."""

    places: Array
    topic_of_place: Array
    middles: Array
    """One for each topic."""

    def topics_of(self, vectors: Array) -> tuple[Array, Array]:
        """Each vector's topic, or `NOWHERE`, and how well it fits the nearest."""
        place, fit = nearest(vectors, self.places, LEAST_FIT)
        return np.append(self.topic_of_place, [NOWHERE])[place], fit


def fit_centres(sample: Sample, topics: Sequence[Outline]) -> Centres:
    """Each phrase moves towards the mentions that are close to it, and halfway to the middle of its topic."""
    phrases = unit(sample.space.of_phrases([phrase for own in topics for phrase in own.examples]))
    topic_of = row_of(bounds_of(len(own.examples) for own in topics))
    phrases, topic_of = phrases[phrases.any(axis=1)], topic_of[phrases.any(axis=1)]
    anchors = unit(group_sums(phrases, topic_of, len(topics)))
    phrase_of, fit = nearest(sample.vectors, rounded(phrases + _SEED_PULL * anchors[topic_of]), _SEED_FIT)
    members = group_sums(sample.vectors, phrase_of, len(phrases), sample.weights * fit)
    middles = unit(unit(group_sums(members, topic_of, len(topics))) + anchors)
    places = unit(phrases + _MEMBER_PULL * unit(members)) + middles[topic_of]
    reach = np.array([_SKETCH_REACH if own.is_sketch else 1 for own in topics], np.float32)[topic_of, None]
    return Centres(np.rint(rounded(places) * reach), topic_of, rounded(middles))
