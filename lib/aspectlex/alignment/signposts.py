"""A batch of reviews, read for all that shows which product each part of them is about."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aspectlex.alignment.catalogue import UNNAMED_RIVAL, Catalogue, is_uncatalogued
from aspectlex.alignment.clues import Clues
from aspectlex.alignment.names import NameFinder
from aspectlex.base.arrays import Array, ranges, shifted
from aspectlex.text.languages import Language
from aspectlex.text.words import Words


class Opinions(NamedTuple):
    """Arrays with an entry for each mention, in text order. Offsets count from the start of its review."""

    review: Array
    start: Array
    end: Array
    aspect_start: Array
    """Of its feature, or of its opinion if it names none."""
    aspect_end: Array
    sign: Array
    compares: Array
    elsewhere: Array
    """The extractor's probability that it is about another product. NaN if rules found it."""

    def take(self, rows: Array | slice) -> Opinions:
        return Opinions(*(column[rows] for column in self))


class ReviewBatch(NamedTuple):
    texts: Sequence[str]
    item_ids: Sequence[str | None]
    sentence_starts: Array
    sentence_reviews: Array
    opinions: Opinions

    def part(self, reviews: slice) -> ReviewBatch:
        sentences = slice(*np.searchsorted(self.sentence_reviews, (reviews.start, reviews.stop)))
        opinions = self.opinions.take(slice(*np.searchsorted(self.opinions.review, (reviews.start, reviews.stop))))
        return ReviewBatch(
            self.texts[reviews],
            self.item_ids[reviews],
            self.sentence_starts[sentences],
            self.sentence_reviews[sentences] - reviews.start,
            opinions._replace(review=opinions.review - reviews.start),
        )


class Signposts:
    """The clues and names in text order: the `first` and `last` word, the `kind` and the `object` of each."""

    def __init__(self, batch: ReviewBatch, language: Language, catalogue: Catalogue, vocabulary: Array) -> None:
        """`vocabulary` holds the sorted hashes of the language's ordinary words."""
        self.words = words = Words(batch.texts)
        self.is_common = is_listed(words.hashes, vocabulary)
        sentence_starts = words.text_starts[batch.sentence_reviews] + batch.sentence_starts
        self.opens_sentence = ~words.has_previous
        first_words = np.searchsorted(words.starts, sentence_starts)
        self.opens_sentence[first_words[first_words < len(words)]] = True
        self.sentence_of = np.cumsum(self.opens_sentence)
        self.opens_clause = self.opens_sentence | shifted(words.ends_clause, 1)
        self.clause_of = np.cumsum(self.opens_clause)

        self.clues = clues = Clues(words, language)
        names = NameFinder(words, clues, self.is_common, batch.item_ids, catalogue)(self.opens_sentence)
        first, last, kind = np.array([name[:3] for name in names], np.int64).reshape(-1, 3).T
        self.name_kinds = np.zeros(len(words), np.int64)
        """For each word, `Whose` name it is part of, or zero."""
        self.name_kinds[ranges(first, last - first + 1)] = np.repeat(kind, last - first + 1)

        free = (self.name_kinds[clues.first] == 0) & (self.name_kinds[clues.last] == 0)
        order = np.argsort(np.concatenate([first, clues.first[free]]))
        self.first = np.concatenate([first, clues.first[free]])[order]
        self.last = np.concatenate([last, clues.last[free]])[order]
        self.kind = np.concatenate([kind, clues.kind[free]])[order]
        self.object_number = np.minimum(order, len(names))
        self.objects = [*(name.object for name in names), UNNAMED_RIVAL]
        self.is_catalogued = ~np.array(list(map(is_uncatalogued, self.objects)))[self.object_number]

    def word_at(self, reviews: Array, offsets: Array) -> Array:
        """The word that holds or follows each offset, within its review if that has any."""
        words = self.words
        places = np.searchsorted(words.ends, words.text_starts[reviews] + offsets, side="right")
        return np.minimum(places, words.bounds[reviews + 1] - 1)


def is_listed(hashes: Array, ordered: Array) -> Array:
    """A table of the hashes' leading bits answers at once. The few false answers are the same in every batch."""
    shift = np.uint64(64 - 22)
    table = np.zeros(1 << 22, bool)
    table[ordered >> shift] = True
    return table[hashes >> shift]
