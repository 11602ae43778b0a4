"""The objective's terms, each a convex quadratic in X. The first four are the polarity paper's equation 12.

reviews          ‖A⁺X + A⁻XE − X̃‖²
word_list        ‖G(X − X₀)‖²
conjunctions     ½ Σ Wᵃᵢⱼ ‖Xᵢ − Xⱼ‖² + ½ Σ Wᵇᵢⱼ ‖Xᵢ − XⱼE‖²
nearness         ½ Σ Wˢᵢⱼ ‖Xᵢ − Xⱼ‖²
clauses          Σ over mentions of ‖Xᵢ − its clause's sentiment vector‖², weighted by the classifier's sureness
network          Σ over nodes of ‖Xᵢ − the sentiment vector of the network's mean lean‖² × √mentions
cues             Σ over cues of ‖Xᵢ − the cue's sentiment vector‖²
shared_opinion   Σ over pairs of ‖Xᵢ − X of its opinion word‖², and the same for "higher" and "high"
other_domains    Σ over nodes known elsewhere of ‖Xᵢ − its sentiment vector there‖²
ridge            ‖X − ½‖²
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from aspectlex.base.arrays import Array
from aspectlex.base.settings import ObjectiveSettings
from aspectlex.lexicon.evidence import SCALE, VOTES, Evidence
from aspectlex.lexicon.nodes import UNKNOWN, Nodes
from aspectlex.lexicon.solver import Quadratic
from aspectlex.text.candidates import ABSENT, FULL_LEAN
from aspectlex.text.languages import language_named

_PLAIN_FORM_WEIGHT = 8.0
_NEGATED_CLAUSE_WEIGHT = 0.3  # a negator makes a clause read as negative, whatever it negates


def pull_towards(scores: Array, weights: Array) -> Quadratic:
    """Σ weightᵢ ‖Xᵢ − the sentiment vector of scoreᵢ‖², where +1 is [1, 0] and −1 is [0, 1]."""
    target = weights[:, None] * np.column_stack([1 + scores, 1 - scores]) / 2
    return Quadratic(
        sparse.diags_array(weights.astype(float), format="csr"), sparse.csr_array((len(scores),) * 2), target
    )


def tie(agree: sparse.csr_array, differ: sparse.csr_array | None = None) -> Quadratic:
    """The Laplacian term of links that are each given once."""
    agree = agree + agree.T
    differ = sparse.csr_array(agree.shape) if differ is None else differ + differ.T
    degrees = sparse.diags_array(agree.sum(axis=1) + differ.sum(axis=1))
    return Quadratic((degrees - agree).tocsr(), -differ.tocsr(), np.zeros((agree.shape[0], 2)))


def _with_values(matrix: sparse.csr_array, values: Array) -> sparse.csr_array:
    return sparse.csr_array((values.astype(float), matrix.indices, matrix.indptr), matrix.shape)


def _reviews(evidence: Evidence, n: int) -> Quadratic:
    upper = evidence["gram"] / SCALE**2
    gram, target = (upper + sparse.triu(upper, 1).T).tocsr(), evidence["target"].toarray() / SCALE**2
    return Quadratic(gram[:n, :n] + gram[n:, n:], gram[:n, n:] + gram[n:, :n], target[:n] + target[n:, ::-1])


def _link_terms(evidence: Evidence, settings: ObjectiveSettings) -> dict[str, Quadratic]:
    def strength(counts: sparse.csr_array) -> sparse.csr_array:
        weights = np.sqrt(counts.data) if settings.links == "counted" else 1
        return _with_values(counts, (counts.data >= settings.min_links) * weights)

    agree, differ = strength(evidence["and"]), strength(evidence["but"])
    near = evidence["near"] / SCALE
    if settings.links == "paper":
        near = near * evidence["meetings"].astype(float).power(-1)
    near = near - near * ((agree + differ) > 0)
    if settings.links == "counted":
        # Left as it is, Wˢ gives frequent pairs thousands of links, and pulls every pair to the corpus mean.
        scale = sparse.diags_array(1 / np.sqrt(1 + near.sum(axis=0) + near.sum(axis=1)))
        near = (scale @ near @ scale).tocsr()
    return {"conjunctions": tie(agree, differ), "nearness": tie(near)}


def _shared_opinion(nodes: Nodes) -> Quadratic:
    """Each pair is tied to its opinion word, and more firmly to its plain form: (price, higher) to (price, high)."""
    n, opinions = len(nodes), nodes.table["opinion"].combine_chunks()
    features, distinct = pc.fill_null(nodes.table["feature"], "").combine_chunks(), opinions.dictionary_encode()
    words = distinct.dictionary.to_pylist()
    known, plain_forms = set(words), language_named(nodes.language).plain_forms
    plain = pa.array([next((form for form in plain_forms(word) if form in known), "") for word in words], pa.string())
    links = sparse.csr_array((n, n))
    for partner, weight in (
        (np.where(nodes.is_pair & pc.not_equal(opinions, ABSENT).to_numpy(False), nodes.word_of, UNKNOWN), 1.0),
        (nodes.find(features, plain.take(distinct.indices)), _PLAIN_FORM_WEIGHT),
    ):
        rows = np.flatnonzero(partner != UNKNOWN)
        links += sparse.csr_array((np.full(len(rows), weight), (rows, partner[rows])), (n, n))
    return tie(links)


def votes_of(evidence: Evidence) -> dict[str, Array]:
    return dict(zip(VOTES, evidence["votes"].toarray().T.astype(float), strict=True))


def mean_leans(votes: dict[str, Array]) -> Array:
    """What the network makes of each node on average, from −1 to 1, with negation undone."""
    return votes["leans"] / FULL_LEAN / votes["heard"].clip(1)


def terms(
    evidence: Evidence, nodes: Nodes, listed: Array, elsewhere: Array, settings: ObjectiveSettings
) -> dict[str, Quadratic]:
    """Each term before its weight. Per node, `listed` is its sign in the word list and `elsewhere` its
    score in larger domains; both are zero where there is none."""
    n = len(nodes)
    votes = votes_of(evidence)
    clause_count = (votes["plain"] + _NEGATED_CLAUSE_WEIGHT * votes["negated"]) / SCALE
    clause_sum = (votes["plain_clauses"] - _NEGATED_CLAUSE_WEIGHT * votes["negated_clauses"]) / SCALE
    cue_count, cue_sum = votes["cues_for"] + votes["cues_against"], votes["cues_for"] - votes["cues_against"]
    return {
        "reviews": _reviews(evidence, n),
        "word_list": pull_towards(listed, abs(listed)),
        **_link_terms(evidence, settings),
        "clauses": pull_towards(clause_sum / clause_count.clip(1e-9), clause_count),
        # The network repeats one belief about a word, while each review is new evidence: so enough of them outweigh it.
        "network": pull_towards(mean_leans(votes), nodes.trust_in_network * np.sqrt(votes["heard"])),
        "cues": pull_towards(cue_sum / cue_count.clip(1), cue_count),
        "shared_opinion": _shared_opinion(nodes),
        "other_domains": pull_towards(elsewhere, elsewhere != 0),
        "ridge": pull_towards(np.zeros(n), np.ones(n)),
    }


def weighted(unweighted: dict[str, Quadratic], settings: ObjectiveSettings) -> dict[str, Quadratic]:
    return {name: term * weight for name, term in unweighted.items() if (weight := getattr(settings, name))}


def total(parts: dict[str, Quadratic]) -> Quadratic:
    first, *others = sorted(parts.values(), key=lambda term: term.same.nnz)
    return sum(others, first)
