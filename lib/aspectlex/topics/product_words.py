"""The words by which reviewers mean the product itself: "this dress", "the app", a brand. They make no topic."""

from collections.abc import Collection

import numpy as np

from aspectlex.base.arrays import Array, shifted
from aspectlex.topics.general import GeneralWords, hashes_of
from aspectlex.topics.said import Said
from aspectlex.topics.space import LEAST_REVIEWS
from aspectlex.topics.vectors import membership, places, unit

_OFTEN_POINTED_AT, _SOMETIMES_POINTED_AT = 0.13, 0.075
_JUDGED_AS_A_WHOLE, _BRAND_JUDGED_AS_A_WHOLE = 0.4, 0.25
_MOST_FEATURES = 300
_SAME_THING = 0.7


def _likeness_to_the_whole(said: Said) -> Array:
    """For each feature, how far what is said of it is what people say of "it"."""
    (features, feature_of), (opinions, opinion_of) = said.feature_terms, said.opinion_terms
    uses = membership(feature_of, opinion_of, (len(features), len(opinions)))
    of_whole = np.sqrt(np.bincount(opinion_of[~said.named], minlength=len(opinions)))
    return uses.sqrt() @ of_whole / (np.sqrt(uses.sum(axis=1)) * np.linalg.norm(of_whole)).clip(1e-9)


def _nearest(general: GeneralWords, words: Array, others: Array) -> Array:
    return (unit(general.vectors_of(words)) @ unit(general.vectors_of(others)).T).max(axis=1, initial=0)


def product_words(said: Said, general: GeneralWords, names: Collection[str]) -> Array:
    """As hashes. `names` are the words that the corpus writes as names."""
    hashes, words, uses = np.unique(said.parses.hashes, return_inverse=True, return_counts=True)
    pointed = np.bincount(words[shifted(np.isin(said.parses.hashes, general.pointers), 1)], minlength=len(uses))
    pointed_share = (pointed >= LEAST_REVIEWS) * pointed / uses

    features, feature_of = said.feature_terms
    rows, likeness = places(hashes, feature_hashes := hashes_of(features)), np.zeros(len(hashes))
    likeness[rows[rows >= 0]] = _likeness_to_the_whole(said)[rows >= 0]
    is_unknown = places(general.hashes, hashes) < 0
    is_product = (
        (pointed_share >= _OFTEN_POINTED_AT)
        | ((pointed_share >= _SOMETIMES_POINTED_AT) & (likeness >= _JUDGED_AS_A_WHOLE))
        | (is_unknown & (likeness >= _BRAND_JUDGED_AS_A_WHOLE) & bool(general.space))
    )
    pointed_at = np.flatnonzero(pointed_share >= _SOMETIMES_POINTED_AT / 2)
    is_product[pointed_at] |= _nearest(general, hashes[pointed_at], hashes[is_product]) >= _SAME_THING

    # "WiFi" is written as a name, but people also call it "wireless".
    named = hashes_of(sorted(names))
    common = feature_hashes[
        np.argsort(-np.bincount(feature_of, minlength=len(features)), kind="stable")[:_MOST_FEATURES]
    ]
    common = common[~np.isin(common, np.concatenate([named, hashes[is_product]]))]
    is_whole = np.isin(named, hashes[likeness >= _JUDGED_AS_A_WHOLE])
    return np.union1d(hashes[is_product], named[(_nearest(general, named, common) < _SAME_THING) | is_whole])
