"""A domain's word vectors: the shipped ones, joined with what its own reviews show.

The corpus's part is Levy and Goldberg's: positive PMI between words that share a sentence, cut down by SVD. A word's
length is its weight, which falls with its frequency (Arora, Liang and Ma's SIF).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, row_of
from aspectlex.text.candidates import Mark
from aspectlex.text.parses import Parses
from aspectlex.topics.general import WORD, GeneralWords, general_words, hashes_of
from aspectlex.topics.vectors import lengths, membership, places, unit

LEAST_REVIEWS = 3
"""Nothing that fewer reviews say is stored, so a model quotes no one."""
_MOST_WORDS, _MOST_CONTEXTS = 6000, 1500
_CORPUS_WIDTH, _WIDTH = 48, 112
_CORPUS_WEIGHT = 1.3
_SENTENCES_TO_TRUST = 3000
_USES_TO_TRUST = 10
_SIF = 0.01
_PRIOR_USES = 30_000
"""In a few reviews every word is frequent, which says little of it."""
_SCALE_WEIGHT = 0.6
_REVIEW_WEIGHT = 0.1
_PROJECTION_STEP = 256


@dataclass
class Space:
    language: str
    hashes: Array
    """The sample's words, in order."""
    vectors: Array
    projection: Array
    """From a shipped vector into this space, for every other word."""

    @property
    def general(self) -> GeneralWords:
        return general_words(self.language)

    def of_words(self, hashes: Array) -> Array:
        """In whole numbers. The last columns are the scales."""
        rows = places(self.hashes, hashes)
        vectors = np.zeros((len(hashes), self.projection.shape[1]), np.float32)
        vectors[rows >= 0] = self.vectors[rows[rows >= 0]]
        others = self.general.vectors_of(hashes[rows < 0])
        vectors[rows < 0] = np.rint(others @ self.projection.astype(np.float32) / _PROJECTION_STEP)
        return np.hstack([vectors, self.general.scales_of(hashes) * round(_SCALE_WEIGHT * WORD)])

    def of_phrases(self, phrases: Sequence[str]) -> Array:
        """The sum of each phrase's words."""
        tokens = self.general.tokens(phrases)
        distinct, words = np.unique(np.array([word for row in tokens for word in row], np.uint32), return_inverse=True)
        sums = membership(row_of(bounds_of(map(len, tokens))), words, (len(phrases), len(distinct)))
        return sums @ self.of_words(distinct)


def _principal_axes(rows: Array, width: int) -> Array:
    return np.linalg.eigh((rows.T @ rows).astype(np.float64))[1][:, ::-1][:, :width].astype(np.float32)


def _from_company(together: Array, start: Array) -> Array:
    """Unit vectors from counts of words by contexts. The SVD is by subspace iteration from `start`."""
    contexts = together.sum(axis=0) ** 0.75
    expected = np.outer(together.sum(axis=1), contexts / max(contexts.sum(), 1))
    information = np.log((together + 0.5) / (expected + 0.5)).clip(0)
    information = unit(information - information.mean(axis=0))
    basis = start
    for _ in range(3):
        basis = np.linalg.qr(information.T @ (information @ basis))[0]
    reduced = information @ basis
    reduced = reduced @ _principal_axes(reduced, _CORPUS_WIDTH)
    return unit(reduced / np.sqrt(lengths(reduced.T).clip(1e-6)).astype(np.float32))


def _predicted(shipped: Array, own: Array, trust: Array) -> Array:
    """The ridge regression from shipped vectors to the corpus's."""
    weighted = shipped.T * trust
    return np.linalg.solve(weighted @ shipped + np.eye(shipped.shape[1]), weighted @ own).astype(np.float32)


def _shipped(general: GeneralWords, hashes: Array, terms: Sequence[str]) -> Array:
    """A parse holds no spellings, so only a word of these terms can be guessed at if it is unknown."""
    spellings = sorted({word for term in terms for word in term.split()})
    order = np.argsort(known := hashes_of(spellings))
    rows = places(known[order], hashes)
    vectors = general.vectors_of(hashes)
    vectors[rows >= 0] = general.spelt_out([spellings[row] for row in order[rows[rows >= 0]].tolist()])
    return vectors


def learn_space(sample: Parses, language: str, silent: Array, terms: Sequence[str]) -> Space:
    """The `silent` words get no weight."""
    general = general_words(language)
    hashes, words = np.unique(sample.hashes, return_inverse=True)
    is_word = sample.has(Mark.WORD) & ~np.isin(hashes, general.unused)[words]
    uses = np.bincount(words[is_word], minlength=len(hashes))
    is_silent = np.isin(hashes, silent) & (uses > 0)

    def occurrences(groups: Array) -> Array:
        shape = (int(groups.max(initial=0)) + 1, len(hashes))
        return membership(groups[is_word], words[is_word], shape).sign()

    in_review, in_sentence = occurrences(row_of(sample.token_bounds)), occurrences(sample.count_up(Mark.OPENS_SENTENCE))
    reviews = in_review.sum(axis=0) * ~is_silent
    kept = np.argsort(-reviews, kind="stable")[: min(_MOST_WORDS, np.count_nonzero(reviews >= LEAST_REVIEWS))]
    shipped = _shipped(general, hashes[kept], terms)
    shipped_weights, shipped = lengths(shipped) / WORD, unit(shipped)

    width = shipped.shape[1]
    if len(kept) > 2 * width:
        by_sentence, by_review = (
            (found[:, kept].T @ found[:, kept[:_MOST_CONTEXTS]]).toarray() for found in (in_sentence, in_review)
        )
        together = 1.0 * by_sentence + _REVIEW_WEIGHT * by_review
        np.fill_diagonal(together, 0)
        own = _from_company(together, shipped[:_MOST_CONTEXTS, : _CORPUS_WIDTH + 16])
        trust = (reviews[kept] / (reviews[kept] + _USES_TO_TRUST)).astype(np.float32)
        regression = _predicted(shipped, own, trust)
        own = unit(trust[:, None] * own + (1 - trust[:, None]) * (shipped @ regression))
        share = _CORPUS_WEIGHT * in_sentence.shape[0] / (in_sentence.shape[0] + _SENTENCES_TO_TRUST)
        joined = unit(np.hstack([shipped, share * own]))
        joining = np.hstack([np.eye(width), share * regression]) / np.hypot(1, share)
    else:
        joined, joining = shipped, np.eye(width)

    weights = _SIF / (_SIF + uses[kept] / (uses.sum() + _PRIOR_USES))
    weights *= np.where(shipped_weights > 0, shipped_weights.clip(max=1.2), 0.6)
    if len(kept) > 2 * width:
        mass = (weights * uses[kept]).astype(np.float32)
        joined = unit(joined - mass @ joined / mass.sum())
        axes = _principal_axes(joined * np.sqrt(np.sqrt(mass))[:, None], _WIDTH)
    else:
        axes = np.eye(width, dtype=np.float32)
    vectors = np.zeros((len(hashes), axes.shape[1]), np.int8)
    vectors[kept] = np.rint(unit(joined @ axes) * weights[:, None] * WORD)
    stored = np.union1d(kept, np.flatnonzero(is_silent & (in_review.sum(axis=0) >= LEAST_REVIEWS)))
    projection = np.rint(joining @ axes * _PROJECTION_STEP).astype(np.int16)
    return Space(language, hashes[stored], vectors[stored], projection)
