"""What each mention means, as vectors: of its feature, of its opinion, and of both in their context."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from aspectlex.base.arrays import Array, bounds_of, row_of
from aspectlex.text.candidates import ABSENT, Mark
from aspectlex.topics.general import WORD
from aspectlex.topics.said import Said
from aspectlex.topics.space import Space
from aspectlex.topics.vectors import ONE, group_sums, lengths, membership, rounded

_WEIGHTS = {"feature": 0.9, "opinion": 0.8, "clause": 1.0, "sentence": 0.4, "review": 0.7}
_SOFTNESS = 1.1 * WORD
"""A part is scaled to length 1 if it is much longer than this. A faint one stays faint."""
_FAINT = 0.25 * WORD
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


def _mixed(parts: list[tuple[Array, Array, Array]]) -> Array:
    """The sum over the parts of `vectors[rows] * scales[rows]`, as one sparse product."""
    starts = bounds_of(len(vectors) for vectors, _, _ in parts)
    columns = np.column_stack([start + rows for start, (_, rows, _) in zip(starts, parts, strict=False)])
    scales = np.concatenate([scales for _, _, scales in parts]).astype(np.float32)
    bounds = np.arange(len(columns) + 1) * len(parts)
    mixing = sparse.csr_array((scales[columns.ravel()], columns.ravel(), bounds), (len(columns), starts[-1]))
    return mixing @ np.vstack([vectors for vectors, _, _ in parts])


def meanings_of(said: Said, space: Space) -> Meanings:
    (features, feature_of), (opinions, opinion_of) = said.feature_terms, said.opinion_terms
    terms = space.of_phrases([*features, *opinions])
    absent = [len(features) + row for row, opinion in enumerate(opinions) if opinion == ABSENT]
    terms[absent] = 0
    parts = {"feature": (terms[: len(features)], feature_of), "opinion": (terms[len(features) :], opinion_of)}
    parts |= _contexts(said, space)
    sizes = {name: lengths(vectors) for name, (vectors, _) in parts.items()}
    total = _mixed(
        [(vectors, rows, _WEIGHTS[name] / np.hypot(sizes[name], _SOFTNESS)) for name, (vectors, rows) in parts.items()]
    )
    is_bare = np.all([sizes[name][parts[name][1]] < _FAINT for name in ("feature", "opinion", "clause")], axis=0)
    parts["opinion"][0][:, -space.general.scale_count :] *= _SCALES_IN_POINTS
    feature_vectors, opinion_vectors = (
        rounded(parts[name][0]) * (sizes[name] >= _FAINT / 2)[:, None] for name in ("feature", "opinion")
    )
    # What is missing is a point apart, so it takes a direction that no word has.
    opinion_vectors[np.array(absent, int) - len(features), -space.general.scale_count :] = ONE // 4
    return Meanings(rounded(total), is_bare, feature_vectors, opinion_vectors)
