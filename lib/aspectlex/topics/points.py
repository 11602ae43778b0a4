"""Points: one thing said within a topic, in all its wordings. The commonest wording leads, and others join it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.topics.centres import NOWHERE
from aspectlex.topics.meaning import Meanings
from aspectlex.topics.said import SIDES, Said
from aspectlex.topics.sample import Sample
from aspectlex.topics.space import LEAST_REVIEWS, Space
from aspectlex.topics.vectors import cosines

_MOST_POINTS, _MOST_CANDIDATES = 20, 50
"""For each topic and side."""
_SAME_FEATURE, _SAME_OPINION = 0.7, 0.55
_NEAR_FEATURE, _NEAR_OPINION = 0.45, 0.35
_SPELLINGS_READ = 10


@dataclass
class Wordings:
    """A row for each distinct topic, side, feature and opinion."""

    groups: Array
    """The topic and the side, as one number. In order."""
    features: Array
    opinions: Array
    """Zero for a verdict."""

    def take(self, rows: Array | slice) -> Wordings:
        return Wordings(self.groups[rows], self.features[rows], self.opinions[rows])

    def by_group(self) -> Iterator[tuple[int, slice]]:
        return ((group, self.rows_of(group)) for group in np.unique(self.groups).tolist() if group >= 0)

    def rows_of(self, group: int) -> slice:
        return slice(*np.searchsorted(self.groups, [group, group + 1]).tolist())


def wordings_of(said: Said, meanings: Meanings, space: Space, topics: Array, middles: Array) -> tuple[Wordings, Array]:
    """With each mention's row. Where no feature is named, the topic's middle stands for one."""
    (_, feature_of), (_, opinion_of) = said.feature_terms, said.opinion_terms
    groups = topics.astype(np.int64) * len(SIDES) + said.sides - SIDES[0]
    is_told, is_judged = meanings.features.any(axis=1)[feature_of], meanings.opinions.any(axis=1)[opinion_of]
    keys = groups * (len(meanings.features) + 1) + (feature_of + 1) * is_told
    keys = (keys * (len(meanings.opinions) + 1) + (opinion_of + 1) * is_judged) * 2 + (said.negated & is_judged)
    _, first, row_of_mention = np.unique(keys, return_index=True, return_inverse=True)
    stand_ins = np.pad(middles, [(0, 1), (0, 0)])  # bare verdicts have no middle
    features = np.where(is_told[first, None], meanings.features[feature_of[first]], stand_ins[topics[first]])
    opinions = meanings.opinions[opinion_of[first]]
    opinions[said.negated[first], -space.general.scale_count :] *= -1  # not big enough is small
    return Wordings(groups[first], features, opinions), row_of_mention


def _likeness(wordings: Wordings, leaders: Wordings) -> tuple[Array, Array]:
    """Of the features and of the opinions. All verdicts are alike, and any opinion comes near to one on its feature."""
    features, opinions = cosines(wordings.features, leaders.features), cosines(wordings.opinions, leaders.opinions)
    features[np.ix_(~wordings.features.any(axis=1), ~leaders.features.any(axis=1))] = 1
    verdicts = ~leaders.opinions.any(axis=1)
    near = _NEAR_OPINION * (features[:, verdicts] >= _SAME_FEATURE)
    opinions[:, verdicts] = np.where(wordings.opinions.any(axis=1)[:, None], near, 1)
    return features, opinions


def nearest_points(wordings: Wordings, leaders: Wordings) -> Array:
    """Each wording's leader, or `NOWHERE`."""
    found = np.full(len(wordings.groups), NOWHERE)
    for group, own in leaders.by_group():
        rows = wordings.rows_of(group)
        features, opinions = _likeness(wordings.take(rows), leaders.take(own))
        fits = (features + opinions) * ((features >= _NEAR_FEATURE) & (opinions >= np.float32(_NEAR_OPINION)))
        found[rows] = np.where(fits.any(axis=1), own.start + fits.argmax(axis=1), NOWHERE)
    return found


def _leaders(candidates: Wordings) -> list[int]:
    """In order, those that say something other than every earlier leader."""
    features, opinions = _likeness(candidates, candidates)
    is_same = (features >= _SAME_FEATURE) & (opinions >= _SAME_OPINION)
    chosen: list[int] = []
    for row in range(len(is_same)):
        if not is_same[row, chosen].any():
            chosen.append(row)
    return chosen[:_MOST_POINTS]


def learn_points(sample: Sample, topics: Array, middles: Array, kept: Collection[str]) -> tuple[Wordings, list[str]]:
    """The leaders and their names. A wording that gave a `kept` name leads before any other."""
    wordings, wording_of = wordings_of(sample.said, sample.meanings, sample.space, topics, middles)
    # "Worst" alone names a point only among bare verdicts.
    can_lead = (
        sample.is_judged | sample.is_told | (sample.meanings.is_bare & (sample.is_verdict | sample.said.requests))
    )
    wording_of = np.where(can_lead, wording_of, NOWHERE)
    reviews = sample.said.review_counts(wording_of, len(wordings.groups))
    order = np.argsort(wording_of, kind="stable")
    bounds = np.searchsorted(wording_of[order], np.arange(len(reviews) + 1))

    def name_of(wording: int) -> str:
        spellings = sample.point_names(order[bounds[wording] : bounds[wording + 1]][:_SPELLINGS_READ])
        return next((text for text in (*(s for s in spellings if s in kept), *spellings)), "")

    leaders: dict[int, str] = {}
    for _, rows in wordings.by_group():
        common = rows.start + np.argsort(-reviews[rows], kind="stable")[:_MOST_CANDIDATES]
        names = {row: name for row in common.tolist() if reviews[row] >= LEAST_REVIEWS and (name := name_of(row))}
        candidates = np.array(sorted(names, key=lambda row: names[row] not in kept), np.int64)
        leaders |= {row: names[row] for row in candidates[_leaders(wordings.take(candidates))].tolist()}
    rows_of_leaders = sorted(leaders)
    return wordings.take(np.array(rows_of_leaders, np.int64)), [leaders[row] for row in rows_of_leaders]
