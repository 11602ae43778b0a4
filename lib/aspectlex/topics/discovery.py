"""Find groups of mentions that no topic holds yet, by spherical k-means."""

from collections.abc import Sequence

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.topics.centres import LEAST_FIT, NOWHERE, Centres, Outline, nearest
from aspectlex.topics.sample import Sample
from aspectlex.topics.space import LEAST_REVIEWS
from aspectlex.topics.vectors import cosines, group_sums, rounded, unit

_MOST_FOUND, _MOST_NEW = 28, 12
_MOST_CANDIDATES, _MOST_JUDGES = 600, 6000
_ROUNDS = 5
_MEMBER_FIT = 0.35
_SAME_TOPIC = (0.48, 0.6)
"""In a very small sample, and in a full one, whose own vectors draw related words together."""
_FULL_SAMPLE = 3000
_LEAST_REVIEW_SHARE, _LEAST_WEIGHT_SHARE = 0.002, 0.004
_NEW_COHESION, _NEW_MARGIN = 0.62, 0.15
_GOOD_FIT = 0.4
_LISTED, _IMPLIED = 0.55, 0.33
_STRANGE_SHARE = 0.6


def _covering_seeds(sample: Sample, weights: Array, bars: Array, count: int) -> Array:
    """Of the mean mentions of the commonest features and opinions, greedily those that clear most bars by most."""
    means = []
    for names, term_of in (sample.said.feature_terms, sample.said.opinion_terms):
        uses = np.bincount(term_of, weights, len(names))
        common = np.argsort(-uses, kind="stable")[: min(_MOST_CANDIDATES // 2, np.count_nonzero(uses))]
        means.append(rounded(group_sums(sample.vectors, term_of, len(names), weights)[common]))
    candidates, rows = np.vstack(means), np.flatnonzero(weights)
    judges = rows[:: len(rows) // _MOST_JUDGES + 1]
    gains = (cosines(candidates, sample.vectors[judges]) - bars[judges]).clip(0)
    chosen = []
    for _ in range(min(count, len(candidates))):
        chosen.append(best := int((gains @ weights[judges]).argmax()))
        gains = (gains - gains[best]).clip(0)
    return candidates[list(dict.fromkeys(chosen))]


def _merged(sums: Array, same: float) -> Array:
    """Each cluster's group. The two most alike join, until no two are the `same`."""
    groups = np.arange(len(sums))
    while len(live := np.unique(groups)) > 1:
        middles = unit(group_sums(sums, groups, len(sums))[live])
        likeness = np.triu(middles @ middles.T, 1)
        if likeness.max() < same:
            break
        first, second = np.unravel_index(likeness.argmax(), likeness.shape)
        groups[groups == live[second]] = live[first]
    return np.unique(groups, return_inverse=True)[1]


def _clusters(sample: Sample, weights: Array, bars: Array, most: int) -> Centres:
    """Among the mentions that have weight. One joins a cluster only if their cosine clears its bar."""
    rows = np.flatnonzero(weights)
    vectors, centres = sample.vectors[rows], _covering_seeds(sample, weights, bars, min(most, round(len(rows) ** 0.5)))
    for _ in range(_ROUNDS):
        sums = group_sums(vectors, nearest(vectors, centres, bars[rows])[0], len(centres), weights[rows])
        centres = rounded(sums)
    groups = _merged(sums, float(np.interp(len(sample.said), [0, _FULL_SAMPLE], _SAME_TOPIC)))
    middles = unit(group_sums(sums, groups, groups.max() + 1))
    return Centres(rounded(unit(sums) + middles[groups]), groups, rounded(middles))


def are_large_enough(sample: Sample, groups: Array, count: int) -> Array:
    least = max(LEAST_REVIEWS, _LEAST_REVIEW_SHARE * len(np.unique(sample.said.reviews)))
    weights = np.bincount(groups + 1, sample.weights, count + 1)[1:]
    return (sample.said.review_counts(groups, count) >= least) & (weights >= _LEAST_WEIGHT_SHARE * sample.weights.sum())


def first_groups(sample: Sample) -> Array:
    """Each mention's group, or `NOWHERE`, where there is no topic yet."""
    if not sample.weights.any():
        return np.full(len(sample.said), NOWHERE)
    clusters = _clusters(sample, sample.weights, np.full(len(sample.said), _MEMBER_FIT, np.float32), _MOST_FOUND)
    labels = np.where(sample.weights > 0, clusters.topics_of(sample.vectors)[0], NOWHERE)
    return _only(labels, are_large_enough(sample, labels, len(clusters.middles)))


def _only(labels: Array, stands: Array) -> Array:
    return np.where(np.append(stands, [False])[labels], labels, NOWHERE)


def _familiarity(sample: Sample, phrases: Sequence[str]) -> tuple[Array, Array]:
    """How like each mention's feature and its opinion are to any of the phrases, by the shipped vectors alone.

    The corpus's own would not tell: a new complaint about an app keeps the company of every other.
    """
    general, listed = sample.general, sample.general.tokens(phrases)
    words, vectors = {word for phrase in listed for word in phrase}, unit(general.sums_of(listed))

    def likeness(names: list[str], term_of: Array) -> Array:
        terms = general.tokens(names)
        nearest_phrase = (unit(general.sums_of(terms)) @ vectors.T).max(axis=1, initial=0)
        return np.where([words.issuperset(term) for term in terms], 1, nearest_phrase)[term_of]

    return likeness(*sample.said.feature_terms) * sample.is_told, likeness(
        *sample.said.opinion_terms
    ) * sample.is_judged


def further_groups(sample: Sample, centres: Centres, topics: Sequence[Outline]) -> Array:
    """Beside existing topics, a group must be tight, fit its mentions much better, and be about something else."""
    holder, held = centres.topics_of(sample.vectors)
    features, opinions = _familiarity(sample, [phrase for own in topics for phrase in own.examples])
    is_strange = np.where(sample.is_told, features < _LISTED, sample.is_judged & (opinions < _LISTED))
    # A sketch gives up only what is very unlike its examples.
    is_sketched = np.isin(holder, [number for number, own in enumerate(topics) if own.is_sketch]) & (held >= _GOOD_FIT)
    is_strange &= ~is_sketched | (np.maximum(features, opinions) < _IMPLIED)
    weights = sample.weights * (is_strange | (held < LEAST_FIT))
    if not weights.any():
        return np.full(len(weights), NOWHERE)
    bars = np.maximum(held + _NEW_MARGIN, _MEMBER_FIT)
    clusters = _clusters(sample, weights, bars, _MOST_NEW)
    labels, fit = clusters.topics_of(sample.vectors)
    labels[(sample.weights == 0) | (fit < bars)] = NOWHERE
    count = len(clusters.middles)
    sizes, fits, strangers = (np.bincount(labels + 1, w, count + 1)[1:] for w in (None, fit, weights > 0))
    is_apart = (fits >= _NEW_COHESION * sizes) & (strangers >= _STRANGE_SHARE * sizes)
    return _only(labels, is_apart & are_large_enough(sample, labels, count))
