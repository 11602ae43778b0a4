"""What each mention means, as vectors: of its feature, of its opinion, and of both in their context."""

from dataclasses import dataclass

import numpy as np

from aspectlex.base.arrays import Array, row_of
from aspectlex.text.candidates import Mark
from aspectlex.topics.general import WORD
from aspectlex.topics.said import Said
from aspectlex.topics.space import Space
from aspectlex.topics.vectors import group_sums, lengths, membership, rounded

_WEIGHTS = {"feature": 1.0, "opinion": 0.8, "clause": 1.0, "sentence": 0.5, "review": 0.3}
_SOFTNESS = 0.6 * WORD
"""A part is scaled to length 1 if it is much longer than this. A faint one stays faint."""
_FAINT = 0.3 * WORD
_SCALES_IN_POINTS = 2


@dataclass
class Meanings:
    vectors: Array
    """A `rounded` row for each mention."""
    is_bare: Array
    """Whether it is a verdict and no more."""
    features: Array
    """A `rounded` row for each of the distinct features. One that tells nothing is zero."""
    opinions: Array


def _contexts(said: Said, space: Space) -> dict[str, tuple[Array, Array]]:
    """The sums of the words of clauses, sentences and reviews, and each mention's row among them."""
    parses = said.parses
    hashes, words = np.unique(parses.hashes, return_inverse=True)
    vectors = space.of_words(hashes)
    telling = np.flatnonzero(vectors.any(axis=1)[words])
    firsts = np.flatnonzero(parses.has(Mark.OPENS_CLAUSE))
    clauses = membership(parses.clause_of_token[telling], words[telling], (len(firsts), len(hashes))) @ vectors
    own = parses.clause_of_token[parses.opinion_tokens[said.chosen]]
    found = {"clause": (clauses, own)}
    wholes = {"sentence": parses.count_up(Mark.OPENS_SENTENCE) - 1, "review": row_of(parses.token_bounds)}
    for name, of_token in wholes.items():
        of_clause = of_token[firsts]
        found[name] = group_sums(clauses, of_clause, int(of_clause.max(initial=0)) + 1), of_clause[own]
    return found


def meanings_of(said: Said, space: Space) -> Meanings:
    (features, feature_of), (opinions, opinion_of) = said.feature_terms, said.opinion_terms
    terms = space.of_phrases([*features, *opinions])
    parts = {"feature": (terms[: len(features)], feature_of), "opinion": (terms[len(features) :], opinion_of)}
    parts |= _contexts(said, space)
    sizes = {name: lengths(vectors) for name, (vectors, _) in parts.items()}
    total = np.zeros((len(said), terms.shape[1]), np.float32)
    for name, (vectors, rows) in parts.items():
        scale = (_WEIGHTS[name] / np.hypot(sizes[name], _SOFTNESS)).astype(np.float32)
        total += vectors[rows] * scale[rows, None]
    is_bare = np.all([sizes[name][parts[name][1]] < _FAINT for name in ("feature", "opinion", "clause")], axis=0)
    parts["opinion"][0][:, -space.general.scale_count :] *= _SCALES_IN_POINTS
    feature_vectors, opinion_vectors = (
        rounded(parts[name][0]) * (sizes[name] >= _FAINT / 2)[:, None] for name in ("feature", "opinion")
    )
    return Meanings(rounded(total), is_bare, feature_vectors, opinion_vectors)
