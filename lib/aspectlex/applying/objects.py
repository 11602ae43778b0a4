"""The product that each mention of a batch is about."""

import numpy as np

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import Catalogue, Object
from aspectlex.alignment.references import references
from aspectlex.alignment.reviews import NOT_COMPARATIVE, Review, align_reviews
from aspectlex.base.arrays import Array
from aspectlex.text.candidates import NO_FEATURE, Flag
from aspectlex.text.parses import Parses


def mention_objects(
    parses: Parses, chosen: Array, signs: Array, language: str, catalogue: Catalogue, aligner: Aligner
) -> tuple[list[Object], list[tuple[int, Object]]]:
    """Each mention's object; and for each second side of a comparison, its mention and its object."""
    found, review = parses.candidates[chosen], parses.review_of_candidate[chosen]
    item_ids = parses.batch["item_id"].to_pylist()
    items = list(map(catalogue.item, item_ids))
    objects = list(map(items.__getitem__, review.tolist()))

    bounds = np.searchsorted(review, np.arange(len(parses) + 1)).tolist()
    numbers = np.unique(review).tolist()
    texts = [parses.documents[number] for number in numbers]
    named = found["feature_start"] != NO_FEATURE
    starts, ends = (np.where(named, found[f"feature_{side}"], found[f"opinion_{side}"]) for side in ("start", "end"))
    sentences, sentence_bounds = parses.sentences
    compares = (found["flags"] & (Flag.COMPARATIVE | Flag.NEGATED) == Flag.COMPARATIVE) & (signs != 0)
    comparatives = np.where(compares, found["opinion_start"], NOT_COMPARATIVE)
    contested = {}
    for number, text, refers in zip(
        numbers, texts, references(texts, [item_ids[n] for n in numbers], language, catalogue), strict=True
    ):
        if refers:
            own = slice(bounds[number], bounds[number + 1])
            sentence_starts = sentences["start"][sentence_bounds[number] : sentence_bounds[number + 1]].tolist()
            aspects = list(zip(starts[own].tolist(), ends[own].tolist(), strict=True))
            contested[own.start] = Review(
                text,
                sentence_starts,
                items[number],
                refers,
                aspects,
                signs[own].tolist(),
                comparatives[own].tolist(),
            )
    derived = []
    for first, aligned in zip(contested, align_reviews(list(contested.values()), aligner), strict=True):
        for place, (named_object, others) in aligned.items():
            objects[first + place] = named_object
            derived += [(first + place, other) for other in others if other.id is not None]
    return objects, derived
