"""The default review classifier: logistic regression on words and word pairs, taught by the general word list."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aspectlex.base.arrays import Array, shifted, sums
from aspectlex.lexicon.word_votes import negated_tokens, verdict_words, votes
from aspectlex.text.candidates import Mark
from aspectlex.text.parses import Parses

BUCKETS = 1 << 20
_LEAST_REVIEWS_PER_FEATURE = 3
_LEAST_REVIEWS_PER_CLASS = 10
_UNSURE_SHARE = 0.25
_LIST_WEIGHT = 0.35


class TokenFeatures:
    def __init__(self, parses: Parses, language: str) -> None:
        hashes, negated = parses.hashes, negated_tokens(parses)
        previous = shifted(hashes, 1) * ~parses.has(Mark.OPENS_SENTENCE)
        self.words = (hashes + negated * np.uint32(977)) & (BUCKETS - 1)
        self.word_pairs = (previous * np.uint32(2654435761) + hashes * np.uint32(40503) + np.uint32(1)) >> 12
        self.votes = votes(parses, verdict_words(language), negated) - parses.has(Mark.BARE_CON)
        negators = parses.has(Mark.NEGATOR)
        self._voters = np.flatnonzero(negators | (self.votes != 0))
        # Complaints use fewer listed words than praise does, and more negation.
        cast = self.votes[self._voters]
        self._vote_weights = np.where(cast < 0, -1.3, cast) - 0.15 * negators[self._voters]

    def list_scores(self, token_bounds: Array) -> Array:
        bounds = np.searchsorted(self._voters, token_bounds)
        return sums(self._vote_weights, bounds) / np.sqrt(sums(abs(self._vote_weights), bounds) + 1)


def _length_scale(lengths: Array) -> Array:
    return 1 / np.sqrt(lengths + 5)


@dataclass
class SelfTrained:
    language: str
    buckets: Array
    weights: Array
    bias: float
    list_weight: float
    clause_centre: float = 0.0
    clause_scale: float = 1.0

    @classmethod
    def from_word_list(cls, language: str) -> SelfTrained:
        return cls(language, np.zeros(0, np.int32), np.zeros(0, np.float32), 0.0, 1.0)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_table"}

    @cached_property
    def _table(self) -> Array:
        table = np.zeros(BUCKETS, np.float32)
        table[self.buckets] = self.weights
        return table

    def _margins(self, parses: Parses, *groupings: Array) -> list[Array]:
        """For the runs of tokens between each array of bounds."""
        features = TokenFeatures(parses, self.language)
        weights = self._table.take(features.words) + self._table.take(features.word_pairs)
        return [
            sums(weights, bounds) * _length_scale(np.diff(bounds)) + self.list_weight * features.list_scores(bounds)
            for bounds in groupings
        ]

    def review_margins(self, parses: Parses) -> Array:
        return self._margins(parses, parses.token_bounds)[0] + self.bias

    def scores(self, parses: Parses) -> tuple[Array, Array]:
        """A margin for each review, and a score between −1 and 1 for each clause. Above zero is positive."""
        clause_bounds = np.append(np.flatnonzero(parses.has(Mark.OPENS_CLAUSE)), len(parses.marks))
        reviews, clauses = self._margins(parses, parses.token_bounds, clause_bounds)
        return reviews + self.bias, np.tanh((clauses - self.clause_centre) * self.clause_scale)


def _seed_labels(list_scores: Array, stars: Array) -> tuple[Array, Array]:
    """Each review's label, and whether it is sure enough to learn from. Clear stars outrank the list, unless
    they run against it as a whole, as they do where 1 is best."""
    positive, sure = list_scores > 0, np.zeros(len(list_scores), bool)
    for side in (list_scores > 0, list_scores < 0):
        if side.any():
            sure[side] = abs(list_scores[side]) >= np.quantile(abs(list_scores[side]), _UNSURE_SHARE)
    high, low = stars >= 4, stars <= 2
    if min(high.sum(), low.sum()) >= _LEAST_REVIEWS_PER_CLASS and list_scores[high].mean() >= list_scores[low].mean():
        return np.where(high | low, high, positive), high | low | (sure & np.isnan(stars))
    return positive, sure


def self_train(parses: Parses, language: str, stars: Array) -> SelfTrained:
    """`stars` is NaN where a review has none. One round is best: more rounds drift towards one class."""
    from scipy import sparse  # applying a classifier needs no SciPy, which is slow to import

    from aspectlex.base.logistic import fit_logistic

    features, lengths = TokenFeatures(parses, language), np.diff(parses.token_bounds)
    list_scores = features.list_scores(parses.token_bounds)
    labels, sure = _seed_labels(list_scores, stars)
    classifier = SelfTrained.from_word_list(language)
    if min(np.sum(sure & labels), np.sum(sure & ~labels)) >= _LEAST_REVIEWS_PER_CLASS:
        buckets = np.column_stack([features.words, features.word_pairs]).ravel().astype(np.int32)
        values = np.repeat(_length_scale(lengths).astype(np.float32), 2 * lengths)
        matrix = sparse.csr_array((values, buckets, 2 * parses.token_bounds), (len(parses), BUCKETS))
        matrix.sum_duplicates()
        reviews_with = np.bincount(matrix.indices, minlength=BUCKETS)
        kept = np.flatnonzero(reviews_with >= _LEAST_REVIEWS_PER_FEATURE)
        # Rare words are scaled up, or the model would only learn the word list again.
        rarity = np.log1p(len(parses) / reviews_with[kept]) ** 1.5
        rarity /= np.sqrt(np.average(rarity**2, weights=reviews_with[kept])) if len(kept) else 1
        matrix = matrix[:, kept]
        matrix.data *= rarity.astype(np.float32)[matrix.indices]

        share = labels[sure].mean()
        class_weights = np.where(labels[sure], 0.5 / share, 0.5 / (1 - share)) ** 0.9
        coefficients, bias = fit_logistic(matrix[sure], labels[sure], class_weights, penalty=3.0, iterations=20)
        spread = max(float(np.std(matrix @ coefficients)), 0.5)
        weights = (coefficients * rarity / spread).astype(np.float32)
        list_weight = _LIST_WEIGHT / max(float(list_scores.std()), 0.5)
        classifier = SelfTrained(language, kept.astype(np.int32), weights, bias / spread, list_weight)
    return _with_clause_scale(classifier, parses, features.votes)


def _with_clause_scale(classifier: SelfTrained, parses: Parses, token_votes: Array) -> SelfTrained:
    """Zero goes midway between the clauses that the word list calls positive and those it calls negative."""
    margins = np.arctanh(np.clip(classifier.scores(parses)[1], -0.999999, 0.999999))
    said = np.bincount(parses.clause_of_token, token_votes, len(margins))
    if min(np.sum(said > 0), np.sum(said < 0)) >= _LEAST_REVIEWS_PER_CLASS:
        high, low = float(np.median(margins[said > 0])), float(np.median(margins[said < 0]))
        classifier.clause_centre, classifier.clause_scale = (high + low) / 2, 2 / max(high - low, 0.1)
    return classifier
