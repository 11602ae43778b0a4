"""Spellings and true synonyms of a feature.

Siblings keep the same company in a corpus, as synonyms do. So the shipped vectors must agree too, and the two must not
stand side by side: people write "soup and salad", but never "ads and adverts".
"""

from difflib import SequenceMatcher

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, row_of
from aspectlex.topics.general import GeneralWords, hashes_of
from aspectlex.topics.sample import Sample
from aspectlex.topics.space import LEAST_REVIEWS
from aspectlex.topics.vectors import group_sums, unit

_MOST_FEATURES = 600
_SAME_COMPANY = 0.45
_SHORT_FORM = 0.62
_CLIPPED = 4
_MISSPELT = 0.85
_SIDE_BY_SIDE, _NEAR = 0.03, 2


def _is_short_for(short: str, long: str, general: GeneralWords) -> bool:
    """As "mic" is for "microphone". A compound, such as "bartender", is another thing than its first part."""
    rest = long.removeprefix(short)
    is_clipped = bool(general.space) and rest != long and len(short) <= _CLIPPED <= len(rest) and rest.isalpha()
    return is_clipped and not general.vectors_of(hashes_of([rest])).any()


def _are_one(first: str, second: str, likeness: float, general: GeneralWords) -> bool:
    short, long = sorted((first, second), key=len)
    if short in long:  # else the longer is a kind of the shorter, or a part
        return likeness >= _SHORT_FORM and (long == f"{short}s" or _is_short_for(short, long, general))
    differing = set(first.split()) ^ set(second.split())
    if len(first.split()) != len(second.split()) or len(differing) != 2:
        return False
    vectors = unit(general.vectors_of(hashes_of(differing)))
    if vectors.any(axis=1).all():
        return bool(vectors[0] @ vectors[1] >= general.synonym_likeness)
    one, other = sorted(differing)
    return bool(general.space) and SequenceMatcher(None, one, other).ratio() >= _MISSPELT


def _stand_together(hashes: Array, first: list[int], second: list[int]) -> bool:
    own = [
        np.flatnonzero(hashes == min(set(one) - set(other), default=0))
        for one, other in [(first, second), (second, first)]
    ]
    near = np.searchsorted(own[0], own[1] + _NEAR, "right") > np.searchsorted(own[0], own[1] - _NEAR)
    return bool(near.sum() > max(1, _SIDE_BY_SIDE * min(map(len, own))))


def learn_synonyms(sample: Sample) -> dict[str, str]:
    """Each rarer form, with the commonest that it is one with."""
    general, (features, feature_of) = sample.general, sample.said.feature_terms
    reviews = sample.said.review_counts(feature_of, len(features))
    common = [n for n in np.argsort(-reviews, kind="stable")[:_MOST_FEATURES] if reviews[n] >= LEAST_REVIEWS]
    names = [features[n] for n in common if features[n]]
    tokens = general.tokens(names)
    words = [name.split() for name in names]
    vectors = general.spelt_out([word for own in words for word in own])
    vectors = group_sums(vectors, row_of(bounds_of(map(len, words))), len(names))
    shipped, own = unit(vectors), unit(sample.space.of_phrases(names))
    likeness = shipped @ shipped.T
    is_silent = ~own.any(axis=1)
    is_near = (likeness >= _SHORT_FORM) & ((own @ own.T >= _SAME_COMPANY) | is_silent | is_silent[:, None])

    synonyms: dict[str, str] = {}
    by_letters: dict[str, str] = {}
    for row, name in enumerate(names):
        found = by_letters.setdefault("".join(filter(str.isalnum, name)), name)
        others = (other for other in np.flatnonzero(is_near[row, :row]).tolist() if names[other] not in synonyms)
        alike = (other for other in others if _are_one(name, names[other], likeness[row, other], general))
        hashes = sample.said.parses.hashes
        if found == name:
            found = next((names[n] for n in alike if not _stand_together(hashes, tokens[row], tokens[n])), name)
        if found != name:
            synonyms[name] = synonyms.get(found, found)
    return synonyms
