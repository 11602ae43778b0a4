"""Describe a group of mentions as an analyst would write it down: a name, and example phrases."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.topics.sample import Sample, by_use
from aspectlex.topics.space import LEAST_REVIEWS
from aspectlex.topics.vectors import cosines, rounded

_PHRASES = 16
_SPELLINGS_READ = 30
_LEAST_PURITY = 0.4
_OPINION_AS_NAME = 0.5
_SECOND_IN_NAME = 0.35
_ALIKE = 0.75


class _Term(NamedTuple):
    """A feature, an opinion or a pair, as one group uses it."""

    text: str
    vector: Array
    typical: float
    as_name: float


def _terms(
    sample: Sample, members: Array, term_of: Array, written: Callable[[int], str], as_name: float
) -> Iterator[tuple[str, float, float]]:
    """The terms that the members use often, and others seldom. A negative `term_of` is none."""
    count = int(term_of.max(initial=0)) + 1
    own = np.where(members, term_of, -1)
    inside, everywhere = (np.bincount(terms + 1, sample.weights, count + 1)[1:] for terms in (own, term_of))
    purity = inside / everywhere.clip(1e-9)
    typical = inside * purity * (purity >= _LEAST_PURITY) * (sample.said.review_counts(own, count) >= LEAST_REVIEWS)
    for term in np.argsort(-typical, kind="stable")[: min(_PHRASES, np.count_nonzero(typical))]:
        for text in by_use(map(written, np.flatnonzero(own == term)[:_SPELLINGS_READ]))[:1]:
            yield text, typical[term], typical[term] * as_name


class Describer:
    def __init__(self, sample: Sample, synonyms: Mapping[str, str]) -> None:
        self._sample, self._synonyms = sample, synonyms
        (_, features), (opinions, opinion_of) = sample.said.feature_terms, sample.said.opinion_terms
        self._features = np.where(sample.meanings.features.any(axis=1)[features], features, -1)
        self._opinions = np.where(sample.meanings.opinions.any(axis=1)[opinion_of], opinion_of, -1)
        pairs = np.unique(features.astype(np.int64) * len(opinions) + opinion_of, return_inverse=True)[1]
        self._pairs = np.where((self._features >= 0) & (self._opinions >= 0), pairs, -1)

    def _terms(self, members: Array) -> list[_Term]:
        sample = self._sample
        found = [
            *_terms(sample, members, self._features, sample.feature_as_written, 1),
            *_terms(sample, members, self._opinions, sample.opinion_as_written, _OPINION_AS_NAME),
            *_terms(sample, members, self._pairs, sample.as_written, _OPINION_AS_NAME),
        ]
        vectors = rounded(sample.space.of_phrases([text for text, _, _ in found]))
        centre = rounded(sample.weights[None, members] @ sample.vectors[members])
        central = cosines(vectors, centre)[:, 0].clip(0) ** 2
        return [
            _Term(text, vector, typical * fit, as_name * fit)
            for (text, typical, as_name), vector, fit in zip(found, vectors, central, strict=True)
            if fit
        ]

    def _differ(self, first: _Term, second: _Term) -> bool:
        words = [set(term.text.split() if self._sample.general.space else term.text) for term in (first, second)]
        names = {self._synonyms.get(term.text, term.text) for term in (first, second)}
        return not words[0] & words[1] and len(names) > 1 and cosines(first.vector, second.vector) < _ALIKE

    def _names(self, terms: list[_Term]) -> Iterator[str]:
        """The best first."""
        first, *others = terms = sorted(terms, key=lambda term: (-term.as_name, term.text))
        both = self._sample.general.both.format
        strong = (term for term in others if term.as_name >= _SECOND_IN_NAME * first.as_name)
        yield from (both(first.text, term.text) for term in strong if self._differ(first, term))
        yield first.text
        yield from (both(one.text, other.text) for one, other in combinations(terms, 2))

    def __call__(self, members: Array, taken: Collection[str]) -> tuple[str, list[str]] | None:
        """None if the members have no words in common that would name them."""
        terms = self._terms(members)
        name = terms and next((name for name in self._names(terms) if name not in taken), None)
        phrases = dict.fromkeys(term.text for term in sorted(terms, key=lambda term: (-term.typical, term.text)))
        return (name, list(phrases)[:_PHRASES]) if name else None
