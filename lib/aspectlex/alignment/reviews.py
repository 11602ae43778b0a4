"""Align the mentions of reviews, where one object is the item under review."""

from collections.abc import Sequence
from typing import NamedTuple

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import NO_OBJECT, Object
from aspectlex.alignment.document import Document, ObjectMention, Span
from aspectlex.alignment.references import Reference
from aspectlex.alignment.roles import standards

NOT_COMPARATIVE = -1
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
    comparatives: list[int]
    """Where the mention's opinion starts, or `NOT_COMPARATIVE`."""


class Aligned(NamedTuple):
    object: Object
    compared_with: list[Object]


def as_document(review: Review, contested_only: bool) -> tuple[Document, list[Object]]:
    """With `contested_only`, it leaves out the aspects that `own_item` can only give to the item."""
    numbers: dict[Object | None, int] = {None: _OWN}
    mentions = [
        ObjectMention(start, end, numbers.setdefault(named, len(numbers))) for start, end, named in review.references
    ]
    objects = [named or review.item for named in numbers]
    document = Document(
        review.text, review.sentence_starts, [named.name or "" for named in objects], mentions, [], [], own=_OWN
    )
    near_others = {document.sentence_at(m.start) + step for m in mentions if m.object != _OWN for step in (0, 1)}
    sums, aspects = [0] * len(review.sentence_starts), set()
    for aspect, sign in zip(review.aspects, review.signs, strict=True):
        sentence = document.sentence_at(aspect[0])
        sums[sentence] += sign
        if sentence in near_others or not contested_only:
            aspects.add(aspect)
    document.aspects, document.polarities = sorted(aspects), [(total > 0) - (total < 0) for total in sums]
    return document, objects


def align_reviews(reviews: Sequence[Review], aligner: Aligner) -> list[dict[int, Aligned]]:
    """For each review, by their place, the mentions that were in doubt. The others are the item's."""
    prepared = [as_document(review, aligner.modes["own_item"] == "hard") for review in reviews]
    results = []
    for review, (document, objects), choices in zip(reviews, prepared, aligner([d for d, _ in prepared]), strict=True):
        chosen, aligned = dict(zip(document.aspects, choices, strict=True)), {}
        for place, (aspect, opinion) in enumerate(zip(review.aspects, review.comparatives, strict=True)):
            if aspect in chosen:
                choice = chosen[aspect]
                others = [] if opinion == NOT_COMPARATIVE else _compared_with(document, opinion, choice)
                aligned[place] = Aligned(NO_OBJECT if choice is None else objects[choice], [objects[o] for o in others])
        results.append(aligned)
    return results


def _compared_with(document: Document, opinion: int, subject: int | None) -> list[int]:
    """The other side of the comparison that an opinion makes. English names it after the opinion, Chinese before."""
    sentence = document.sentence_at(opinion)
    measured_against = standards(document, sentence).intersection(document.mentions_near(sentence, opinion))
    near = (m for m in measured_against if abs(m.start - opinion) <= _COMPARISON_REACH)
    return sorted({m.object for m in near if m.start > opinion or not document.text[opinion].isascii()} - {subject})
