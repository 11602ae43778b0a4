"""Find groups of mentions that no topic holds yet, by spherical k-means."""

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.topics.centres import LEAST_FIT, NOWHERE, Centres, nearest
from aspectlex.topics.sample import Sample
from aspectlex.topics.space import LEAST_REVIEWS
from aspectlex.topics.vectors import cosines, group_sums, rounded, unit

MOST_FOUND = 28
_MOST_CANDIDATES, _MOST_JUDGES = 600, 6000
_ROUNDS = 5
_SAME_TOPIC = (0.42, 0.6)
"""In a very small sample, and in a full one, whose own vectors draw related words together."""
_FULL_SAMPLE = 3000
_UNHELD_FIT = 0.42
_NEW_COHESION = 0.6
_LEAST_SHARE = 0.003
_MOST_NEW = 8


def _covering_seeds(sample: Sample, weights: Array, count: int) -> Array:
    """Of the mean mentions of the commonest features and opinions, greedily those that come nearest to most."""
    means = []
    for names, term_of in (sample.said.feature_terms, sample.said.opinion_terms):
        uses = np.bincount(term_of, weights, len(names))
        common = np.argsort(-uses, kind="stable")[: min(_MOST_CANDIDATES // 2, np.count_nonzero(uses))]
        means.append(rounded(group_sums(sample.vectors, term_of, len(names), weights)[common]))
    candidates, rows = np.vstack(means), np.flatnonzero(weights)
    judges = rows[:: len(rows) // _MOST_JUDGES + 1]
    gains = (cosines(candidates, sample.vectors[judges]) - LEAST_FIT).clip(0)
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


def _clusters(sample: Sample, weights: Array, count: int) -> Centres:
    """At most `count` clusters among the mentions that have weight, as the places of fewer groups."""
    rows = np.flatnonzero(weights)
    vectors, centres = sample.vectors[rows], _covering_seeds(sample, weights, count)
    for _ in range(_ROUNDS):
        sums = group_sums(vectors, nearest(vectors, centres, LEAST_FIT)[0], len(centres), weights[rows])
        centres = rounded(sums)
    groups = _merged(sums, float(np.interp(len(sample.said), [0, _FULL_SAMPLE], _SAME_TOPIC)))
    middles = unit(group_sums(sums, groups, groups.max() + 1))
    return Centres(rounded(unit(sums) + middles[groups]), groups, rounded(middles))


def are_large_enough(sample: Sample, groups: Array, count: int) -> Array:
    return sample.said.review_counts(groups, count) >= max(
        LEAST_REVIEWS, _LEAST_SHARE * len(np.unique(sample.said.reviews))
    )


def new_groups(sample: Sample, centres: Centres) -> Array:
    """Each mention's new group, or `NOWHERE`. Beside existing topics, a group must be tight and unlike them all."""
    held, known = centres.topics_of(sample.vectors)[1], len(centres.middles)
    weights = sample.weights * (held < _UNHELD_FIT)
    if not (size := np.count_nonzero(weights)):
        return np.full(len(weights), NOWHERE)
    count = int(np.clip(np.sqrt(size) / 2, 2, max(MOST_FOUND - known, _MOST_NEW)))
    clusters = _clusters(sample, weights, count)
    found, (labels, fit) = clusters.middles, clusters.topics_of(sample.vectors)
    labels[(sample.weights == 0) | (fit <= held)] = NOWHERE
    stands = are_large_enough(sample, labels, len(found))
    if known:
        members = labels != NOWHERE
        sizes, fits = (np.bincount(labels[members], w, len(found)) for w in (None, fit[members]))
        stands &= (fits >= _NEW_COHESION * sizes) & (centres.topics_of(found)[0] == NOWHERE)
    return np.where(np.append(stands, [False])[labels], labels, NOWHERE)
