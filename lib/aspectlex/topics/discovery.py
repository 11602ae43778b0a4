"""Find groups of mentions that no topic holds yet, by spherical k-means."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from aspectlex.base.arrays import Array
from aspectlex.topics.centres import NOWHERE, nearest
from aspectlex.topics.sample import Sample
from aspectlex.topics.space import LEAST_REVIEWS
from aspectlex.topics.vectors import cosines, group_sums, rounded

MOST_FOUND = 26
_MOST_CANDIDATES, _MOST_JUDGES = 600, 6000
_ROUNDS = 8
_MEMBER_FIT = 0.35
_SAME_TOPIC = 0.5
_UNHELD_FIT = 0.4
_NEW_COHESION = 0.6
_NEW_SHARE = 0.003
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
    gains = (cosines(candidates, sample.vectors[judges]) - _MEMBER_FIT).clip(0)
    chosen = []
    for _ in range(min(count, len(candidates))):
        chosen.append(best := int((gains @ weights[judges]).argmax()))
        gains = (gains - gains[best]).clip(0)
    return candidates[list(dict.fromkeys(chosen))]


def _settled(vectors: Array, weights: Array, centres: Array) -> Array:
    for _ in range(_ROUNDS):
        labels, _ = nearest(vectors, centres, _MEMBER_FIT)
        centres = rounded(group_sums(vectors, labels, len(centres), weights))
    return centres[centres.any(axis=1)]


def _clusters(sample: Sample, weights: Array, count: int) -> Array:
    """At most `count` centres among the mentions that have weight. Two that are nearly alike become one."""
    rows = np.flatnonzero(weights)
    vectors = sample.vectors[rows]
    centres = _settled(vectors, weights[rows], _covering_seeds(sample, weights, count))
    if len(centres) < 2:
        return centres
    merged = fcluster(linkage(centres, "average", "cosine"), 1 - _SAME_TOPIC, "distance") - 1
    return _settled(vectors, weights[rows], rounded(group_sums(centres, merged, merged.max() + 1)))


def new_groups(sample: Sample, centres: Array) -> Array:
    """Each mention's new group, or `NOWHERE`. Beside existing topics, a group must be tight and unlike them all."""
    _, held = nearest(sample.vectors, centres)
    weights = sample.weights * (held < _UNHELD_FIT)
    if not (size := np.count_nonzero(weights)):
        return np.full(len(weights), NOWHERE)
    count = int(np.clip(np.sqrt(size) / 2, 2, max(MOST_FOUND - len(centres), _MOST_NEW)))
    found = _clusters(sample, weights, count)
    labels, fit = nearest(sample.vectors, found, _MEMBER_FIT)
    labels[(sample.weights == 0) | (fit <= held)] = NOWHERE
    stands = sample.said.review_counts(labels, len(found)) >= max(LEAST_REVIEWS, _NEW_SHARE * sample.review_count)
    if len(centres):
        members = labels != NOWHERE
        sizes, fits = (np.bincount(labels[members], w, len(found)) for w in (None, fit[members]))
        stands &= (fits >= _NEW_COHESION * sizes) & (nearest(found, centres)[1] < _UNHELD_FIT)
    return np.where(np.append(stands, False)[labels], labels, NOWHERE)
