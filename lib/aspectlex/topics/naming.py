"""Describe a group of mentions as an analyst would write it down: a name, and example phrases."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.text.candidates import ABSENT
from aspectlex.topics.sample import Sample, by_use
from aspectlex.topics.space import LEAST_REVIEWS
from aspectlex.topics.vectors import cosines, rounded

_PHRASES = 20
_SPELLINGS_READ = 12
_LEAST_PURITY = 0.4
_FEATURE, _OPINION, _PAIR = range(3)
_AS_NAME = {_FEATURE: 1.0, _OPINION: 0.4, _PAIR: 0.9}
"""A noun makes the best name. A pair is rarer than its parts, and says more."""
_SECOND_IN_NAME = 0.3
_ALIKE = 0.8
_STEM = 4
_AWKWARD = 0.4
_DIGIT = re.compile(r"\d")
_LEAST_KNOWN, _LARGE_GROUP = 0.4, 0.03


class _Term(NamedTuple):
    """A feature, an opinion or a pair, as one group uses it."""

    text: str
    kind: int
    typical: float
    vector: Array


class Describer:
    def __init__(self, sample: Sample, synonyms: Mapping[str, str]) -> None:
        self._sample, self._synonyms = sample, synonyms
        (_, feature_of), (opinions, opinion_of) = sample.said.feature_terms, sample.said.opinion_terms
        is_told, is_judged = sample.is_told, sample.is_judged
        is_absent = np.array([opinion == ABSENT for opinion in opinions], bool)[opinion_of]
        pair_of = np.unique(feature_of.astype(np.int64) * len(opinions) + opinion_of, return_inverse=True)[1]
        self._kinds: dict[int, tuple[Array, Callable[[int], str]]] = {
            _FEATURE: (np.where(is_told, feature_of, -1), sample.feature_as_written),
            _OPINION: (np.where(is_judged & ~is_absent, opinion_of, -1), sample.opinion_as_written),
            _PAIR: (np.where(is_told & is_judged, pair_of, -1), sample.as_written),
        }

    def _typical(self, members: Array, kind: int) -> Iterator[tuple[str, int, float]]:
        """The terms that the members use often, and others seldom."""
        sample, (term_of, written) = self._sample, self._kinds[kind]
        count, own = int(term_of.max(initial=0)) + 1, np.where(members, term_of, -1)
        inside, everywhere = (np.bincount(terms + 1, sample.weights, count + 1)[1:] for terms in (own, term_of))
        purity = inside / everywhere.clip(1e-9)
        typical = inside * purity * (purity >= _LEAST_PURITY) * (sample.said.review_counts(own, count) >= LEAST_REVIEWS)
        for term in np.argsort(-typical, kind="stable")[: min(_PHRASES, np.count_nonzero(typical))]:
            rows = np.flatnonzero(own == term)[:_SPELLINGS_READ]
            yield from ((text, kind, typical[term]) for text in by_use(map(written, rows.tolist()))[:1])

    def _terms(self, members: Array) -> list[_Term]:
        """The most typical first."""
        sample, found = self._sample, [term for kind in self._kinds for term in self._typical(members, kind)]
        vectors = rounded(sample.space.of_phrases([text for text, _, _ in found]))
        central = cosines(vectors, rounded(sample.weights[None, members] @ sample.vectors[members]))[:, 0].clip(0)
        rows = zip(found, central, vectors, strict=True)
        terms = [_Term(text, kind, typical * fit**2, vector) for (text, kind, typical), fit, vector in rows if fit]
        return sorted(terms, key=lambda term: (-term.typical, term.text))

    def _go_together(self, first: _Term, second: _Term) -> bool:
        """Like with like, and not the same thing twice."""
        parts = (term.text.split() if self._sample.general.space else term.text for term in (first, second))
        stems = [{part[:_STEM] for part in own} for own in parts]
        names = {self._synonyms.get(term.text, term.text) for term in (first, second)}
        is_other = not stems[0] & stems[1] and len(names) > 1 and cosines(first.vector, second.vector) < _ALIKE
        is_phrase = first.kind == _OPINION and " " in first.text + second.text
        return first.kind == second.kind != _PAIR and not is_phrase and bool(is_other)

    def _names(self, terms: list[_Term]) -> Iterator[str]:
        """The best first."""
        general = self._sample.general

        def merit(term: _Term) -> float:
            is_awkward = general.is_unknown(term.text) or 1.5 * len(term.text) > general.longest_name
            return term.typical * _AS_NAME[term.kind] * (_AWKWARD if is_awkward or _DIGIT.search(term.text) else 1)

        first, *others = terms = sorted(terms, key=lambda term: -merit(term))
        seconds = (t for t in others if merit(t) >= _SECOND_IN_NAME * merit(first) and self._go_together(first, t))
        joined = (general.both.format(first.text, term.text) for term in seconds)
        yield from (name for name in joined if len(name) <= general.longest_name)
        yield from (term.text for term in terms)

    def _is_noise(self, members: Array, terms: list[_Term]) -> bool:
        """Mostly unknown words; or, outside complaints, very short ones, which are the slang of quick praise."""
        general = self._sample.general
        shortest = _STEM if general.space and (self._sample.said.signs[members] < 0).mean() < 0.5 else 1
        sound = (term for term in terms if len(term.text) >= shortest and not general.is_unknown(term.text))
        return sum(term.typical for term in sound) <= _LEAST_KNOWN * sum(term.typical for term in terms)

    def __call__(self, members: Array, taken: Collection[str]) -> tuple[str, list[str]] | None:
        """None if the members share no words that would name them, or are a few that share foreign or misspelt ones."""
        terms = self._terms(members)
        if not terms or (members.mean() < _LARGE_GROUP and self._is_noise(members, terms)):
            return None
        name = next((name for name in self._names(terms) if name not in taken), None)
        return (name, list(dict.fromkeys(term.text for term in terms))[:_PHRASES]) if name else None
