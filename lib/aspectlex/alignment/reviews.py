"""Align the mentions of reviews, where one object is the item under review."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import NO_OBJECT, UNNAMED_RIVAL, Catalogue, Object
from aspectlex.alignment.constraints import LEAST_DOUBT
from aspectlex.alignment.document import Document, ObjectMention, Span
from aspectlex.alignment.doubts import Doubter
from aspectlex.alignment.names import Whose
from aspectlex.alignment.review_scores import OWN, UNNAMED
from aspectlex.alignment.roles import standards
from aspectlex.alignment.signposts import ReviewBatch, Signposts
from aspectlex.base.arrays import Array, shifted
from aspectlex.text.languages import Language
from aspectlex.text.product_wording import Clue

_COMPARISON_REACH = 60
_ITEM = (Clue.THIS, Whose.OWN)
_SURE_RIVALS = (Clue.FORMER, Whose.RIVAL)
_ENDS_PASSAGE = (*_ITEM, *_SURE_RIVALS, Clue.OTHERS, Clue.EARLIER, Clue.INSTEAD, Clue.TURN, Whose.UNSURE)


class Aligned(NamedTuple):
    mention: int
    """Its place among the batch's opinions."""
    object: Object
    compared_with: list[Object]


class _Case(NamedTuple):
    document: Document
    objects: list[Object]
    aspect_of_mention: dict[int, int]


class _ReviewAligner:
    """Builds and solves a program for each review of a batch that needs one."""

    def __init__(
        self, batch: ReviewBatch, posts: Signposts, doubts: Array, language: Language, catalogue: Catalogue
    ) -> None:
        self._batch, self._posts, self._doubts = batch, posts, doubts
        self._wording, self._catalogue = language.products, catalogue
        self._opinion_words = posts.word_at(batch.opinions.review, batch.opinions.start)

    def _references(self) -> Array:
        """The signposts that stand for an object. A clue gives way to the name that follows it: "my old Acme"."""
        posts = self._posts
        has_name = np.array([named != UNNAMED_RIVAL for named in posts.objects])[posts.object_number]
        is_name = np.isin(posts.kind, (Whose.OWN, Whose.RIVAL, Whose.UNSURE)) | has_name
        leads_name = shifted(is_name, -1) & (shifted(posts.first, -1) == posts.last + 1)
        leads_name &= posts.words.joins_next[posts.last]
        is_standard = posts.clues.leading_to(posts.first) == Clue.THAN
        is_description = np.isin(posts.kind, (Clue.THIS, Clue.FORMER)) | ((posts.kind == Clue.OTHERS) & is_standard)
        return np.flatnonzero(is_name | (is_description & ~leads_name))

    def _contested(self, references: Array, everything: bool) -> Array:
        """The mentions that go into a program: those in doubt, their neighbours in a passage, and comparisons with a
        rival. With `everything`, also all those of a review that surely mentions a rival."""
        posts, opinions = self._posts, self._batch.opinions
        in_doubt = self._doubts >= LEAST_DOUBT
        beside = (shifted(in_doubt, 1) & self._continues) | shifted(in_doubt & self._continues, -1)
        rivals = posts.first[references[~np.isin(posts.kind[references], _ITEM)]]
        faces_rival = opinions.compares & np.isin(posts.sentence_of[self._opinion_words], posts.sentence_of[rivals])
        with_rivals = posts.words.text_of[posts.first[np.isin(posts.kind, _SURE_RIVALS)]]
        return np.flatnonzero(in_doubt | beside | faces_rival | (everything & np.isin(opinions.review, with_rivals)))

    def _aspect_spans(self) -> tuple[Array, Array]:
        """An opinion in another clause than its feature stands for itself: "its focus was slow; this one is quick"."""
        posts, opinions = self._posts, self._batch.opinions
        feature_words = posts.word_at(opinions.review, opinions.aspect_start)
        apart = posts.clause_of[feature_words] != posts.clause_of[self._opinion_words]
        return np.where(apart, opinions.start, opinions.aspect_start), np.where(
            apart, opinions.end, opinions.aspect_end
        )

    @cached_property
    def _continues(self) -> Array:
        """Whether each mention follows the one before within a sentence's reach, with no turn between them."""
        posts, opinions, places = self._posts, self._batch.opinions, self._opinion_words
        turns = np.searchsorted(posts.first[np.isin(posts.kind, _ENDS_PASSAGE)], places, side="right")
        sentences = posts.sentence_of[places]
        is_close = (sentences - shifted(sentences, 1) <= 1) & (opinions.review == shifted(opinions.review, 1))
        return is_close & (turns == shifted(turns, 1)) & (opinions.sign == shifted(opinions.sign, 1))

    def _cases(self, everything: bool) -> Iterator[_Case]:
        batch, posts, opinions = self._batch, self._posts, self._batch.opinions
        references = self._references()
        contested = self._contested(references, everything)
        reviews = np.unique(opinions.review[contested])

        def by_review(keys: Array, *columns: Array) -> Iterator[list[list]]:
            wanted = np.isin(keys, reviews)
            rows = np.column_stack(columns)[wanted].tolist()
            starts, ends = (np.searchsorted(keys[wanted], reviews, side=side).tolist() for side in ("left", "right"))
            return (rows[start:end] for start, end in zip(starts, ends, strict=True))

        first, last = posts.first[references], posts.last[references]
        of_review = posts.words.text_of[first]
        origin = posts.words.text_starts[of_review]
        numbers = np.where(np.isin(posts.kind[references], _ITEM), -1, posts.object_number[references])
        referred = by_review(of_review, posts.words.starts[first] - origin, posts.words.ends[last] - origin, numbers)
        sentence_signs = np.sign(np.bincount(self._sentence_of_opinions(), opinions.sign, len(batch.sentence_starts)))
        sentences = by_review(batch.sentence_reviews, batch.sentence_starts, sentence_signs.astype(np.int64))
        columns = *self._aspect_spans(), self._continues
        mentions = by_review(opinions.review[contested], contested, *(column[contested] for column in columns))
        yield from map(self._case, reviews.tolist(), referred, sentences, mentions, strict=True)

    def _sentence_of_opinions(self) -> Array:
        batch, origins = self._batch, self._posts.words.text_starts
        starts = origins[batch.sentence_reviews] + batch.sentence_starts
        return np.searchsorted(starts, origins[batch.opinions.review] + batch.opinions.start, side="right").clip(1) - 1

    def _case(self, review: int, referred: list[list], sentences: list[list], mentions: list[list]) -> _Case:
        objects = [self._catalogue.item(self._batch.item_ids[review]), UNNAMED_RIVAL]
        numbers = {UNNAMED_RIVAL.id: UNNAMED}
        named = []
        for start, end, place in referred:
            rival = self._posts.objects[place] if place >= 0 else None
            if rival and rival.id not in numbers:
                numbers[rival.id] = len(objects)
                objects.append(rival)
            named.append(ObjectMention(start, end, numbers[rival.id] if rival else OWN))

        # Mentions that share a feature are one aspect.
        sharing: dict[Span, list[int]] = {}
        continuing = set()
        for mention, start, end, continues in mentions:
            if continues and (start, end) not in sharing:
                continuing.add((start, end))
            sharing.setdefault((start, end), []).append(mention)
        aspects = sorted(sharing)
        doubts = [sum(map(self._doubts.item, sharing[span])) / len(sharing[span]) for span in aspects]
        starts, signs = (list(column) for column in zip(*sentences, strict=True))
        document = Document(
            self._batch.texts[review], self._wording, starts, starts, [each.name or "" for each in objects],
            named, aspects, signs, own=OWN, doubts=doubts,
            continues=[number > 0 and span in continuing for number, span in enumerate(aspects)],
        )  # fmt: skip
        return _Case(document, objects, {m: number for number, span in enumerate(aspects) for m in sharing[span]})

    def __call__(self, aligner: Aligner) -> Iterator[Aligned]:
        opinions = self._batch.opinions
        cases = list(self._cases(everything=aligner.modes["own_item"] != "hard"))
        for (document, objects, aspect_of_mention), choices in zip(
            cases, aligner([case.document for case in cases]), strict=True
        ):
            for mention, aspect in aspect_of_mention.items():
                choice = choices[aspect]
                others = (
                    _compared_with(document, opinions.start.item(mention), choice) if opinions.compares[mention] else []
                )
                yield Aligned(mention, NO_OBJECT if choice is None else objects[choice], [objects[o] for o in others])


def _compared_with(document: Document, opinion: int, subject: int | None) -> list[int]:
    """The other side of the comparison that an opinion makes."""
    sentence = document.sentence_at(opinion)
    measured_against = standards(document, sentence).intersection(document.mentions_near(sentence, opinion))
    earliest = opinion - _COMPARISON_REACH if document.wording.standard_precedes_opinion else opinion
    near = {mention.object for mention in measured_against if earliest <= mention.start <= opinion + _COMPARISON_REACH}
    return sorted(near - {subject})


def align_reviews(
    batch: ReviewBatch, language: Language, catalogue: Catalogue, aligner: Aligner, model: Doubter
) -> Iterator[Aligned]:
    """The mentions that were contested. The others are their item's."""
    posts = Signposts(batch, language, catalogue, model.vocabulary)
    if len(posts.words):
        yield from _ReviewAligner(batch, posts, model(posts, batch.opinions), language, catalogue)(aligner)
