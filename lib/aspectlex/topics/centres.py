"""From a frame's phrases to a centre for each topic. A mention goes to the nearest, if that is near enough."""

from collections.abc import Sequence

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, row_of
from aspectlex.topics.sample import Sample
from aspectlex.topics.vectors import cosines, group_sums, rounded, unit

NOWHERE = -1
_LEAST_FIT = 0.3
_SEED_FIT = 0.5
_ROUNDS = 2
_ANCHOR = 0.5


def nearest(vectors: Array, centres: Array, least: float | None = None) -> tuple[Array, Array]:
    """Each vector's centre, or `NOWHERE`, and its cosine with the nearest."""
    if not len(centres):
        return np.full(len(vectors), NOWHERE), np.zeros(len(vectors), np.float32)
    fits = cosines(vectors, centres)
    best = fits.argmax(axis=1)
    fit = fits[np.arange(len(best)), best]
    return np.where(fit >= (_LEAST_FIT if least is None else least), best, NOWHERE), fit


def fit_centres(sample: Sample, topics: Sequence[Sequence[str]]) -> Array:
    """The phrases label the mentions that are close to them. Those move the centre, and the phrases hold it."""
    phrases = rounded(sample.space.of_phrases([phrase for own in topics for phrase in own]))
    topic_of_phrase = row_of(bounds_of(map(len, topics)))
    anchors = unit(group_sums(phrases, topic_of_phrase, len(topics)))
    phrase, fit = nearest(sample.vectors, phrases, _SEED_FIT)
    labels = np.append(topic_of_phrase, NOWHERE)[phrase]
    for _ in range(_ROUNDS):
        members = unit(group_sums(sample.vectors, labels, len(topics), sample.weights * fit))
        centres = rounded(members + _ANCHOR * anchors)
        labels, fit = nearest(sample.vectors, centres, _SEED_FIT)
    return centres
