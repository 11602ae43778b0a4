"""The product that each mention of a batch is about."""

import numpy as np

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import Catalogue, Object, is_uncatalogued
from aspectlex.alignment.doubts import shipped_model
from aspectlex.alignment.reviews import align_reviews
from aspectlex.alignment.signposts import Opinions, ReviewBatch
from aspectlex.base.arrays import Array, row_of
from aspectlex.text.candidates import NO_FEATURE, Flag
from aspectlex.text.languages import language_named
from aspectlex.text.parses import Parses
from aspectlex.text.words import chunks


def review_batch(parses: Parses, chosen: Array, signs: Array) -> ReviewBatch:
    """The chosen candidates, as alignment reads them."""
    found = parses.candidates[chosen]
    has_feature = found["feature_start"] != NO_FEATURE
    opinions = Opinions(
        review=parses.review_of_candidate[chosen],
        start=found["opinion_start"],
        end=found["opinion_end"],
        aspect_start=np.where(has_feature, found["feature_start"], found["opinion_start"]),
        aspect_end=np.where(has_feature, found["feature_end"], found["opinion_end"]),
        sign=signs.astype(np.int64),
        compares=(found["flags"] & (Flag.COMPARATIVE | Flag.NEGATED) == Flag.COMPARATIVE) & (signs != 0),
        elsewhere=np.where(found["flags"] & Flag.HEARD, found["elsewhere"] / 255, np.nan),
    )
    sentences, bounds = parses.sentences
    return ReviewBatch(
        parses.documents, parses.batch["item_id"].to_pylist(), sentences["start"], row_of(bounds), opinions
    )


def mention_objects(
    parses: Parses, chosen: Array, signs: Array, language: str, catalogue: Catalogue, aligner: Aligner
) -> tuple[list[Object], list[tuple[int, Object]]]:
    """Each mention's object; and for each second side of a comparison, its mention and its object."""
    batch, speech = review_batch(parses, chosen, signs), language_named(language)
    items = list(map(catalogue.item, batch.item_ids))
    objects = list(map(items.__getitem__, batch.opinions.review.tolist()))
    derived = []
    for reviews in chunks(batch.texts):
        first_mention = int(np.searchsorted(batch.opinions.review, reviews.start))
        for place, named, others in align_reviews(
            batch.part(reviews), speech, catalogue, aligner, shipped_model(speech)
        ):
            objects[first_mention + place] = named
            derived += [(first_mention + place, other) for other in others if other.id is not None]
    return objects, derived


def are_rivals(objects: list[Object], item_ids: list[str | None], catalogue: Catalogue) -> list[bool]:
    """Where a review has no item, a product of the catalogue is what it is about, and no rival."""
    own = {item_id: catalogue.item(item_id).id for item_id in set(item_ids)}
    return [
        named.id != own[item_id] and named.id is not None and (item_id is not None or is_uncatalogued(named))
        for named, item_id in zip(objects, item_ids, strict=True)
    ]
