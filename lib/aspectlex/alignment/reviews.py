"""Align the mentions of reviews, where one object is the item under review."""

from collections.abc import Sequence
from typing import NamedTuple

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import Object
from aspectlex.alignment.document import Document, ObjectMention, Span
from aspectlex.alignment.references import Reference
from aspectlex.alignment.roles import standards

_COMPARISON_REACH = 60
_OWN = 0


class Review(NamedTuple):
    text: str
    sentence_starts: list[int]
    item: Object
    references: list[Reference]
    aspects: list[Span]
    """One per mention: its feature, or its opinion if it names none. Spans may repeat."""
    signs: list[int]
    comparatives: list[int | None]
    """For a mention whose opinion is comparative, where that opinion starts."""


class Aligned(NamedTuple):
    object: Object
    compared_with: list[Object]


def as_document(review: Review) -> tuple[Document, list[Object]]:
    numbers: dict[Object | None, int] = {None: _OWN}
    mentions = [
        ObjectMention(start, end, numbers.setdefault(named, len(numbers))) for start, end, named in review.references
    ]
    objects = [named or review.item for named in numbers]
    names = [named.name or "" for named in objects]
    document = Document(review.text, review.sentence_starts, names, mentions, sorted(set(review.aspects)), [], own=_OWN)
    sums = [0] * len(review.sentence_starts)
    for (start, _), sign in zip(review.aspects, review.signs, strict=True):
        sums[document.sentence_at(start)] += sign
    document.polarities = [(total > 0) - (total < 0) for total in sums]
    return document, objects


def align_reviews(reviews: Sequence[Review], aligner: Aligner) -> list[list[Aligned]]:
    prepared = list(map(as_document, reviews))
    results = []
    for review, (document, objects), choices in zip(reviews, prepared, aligner([d for d, _ in prepared]), strict=True):
        chosen = dict(zip(document.aspects, choices, strict=True))
        aligned = []
        for aspect, opinion in zip(review.aspects, review.comparatives, strict=True):
            choice = chosen[aspect]
            others = [] if opinion is None else _compared_with(document, opinion, choice)
            aligned.append(
                Aligned(Object(None, None) if choice is None else objects[choice], [objects[o] for o in others])
            )
        results.append(aligned)
    return results


def _compared_with(document: Document, opinion: int, subject: int | None) -> list[int]:
    """The other side of the comparison that an opinion makes. English names it after the opinion, Chinese before."""
    near = (
        m for m in standards(document, document.sentence_at(opinion)) if abs(m.start - opinion) <= _COMPARISON_REACH
    )
    return sorted({m.object for m in near if m.start > opinion or not document.text[opinion].isascii()} - {subject})
