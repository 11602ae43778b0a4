"""A batch's share of the matrices that the objective needs. All are integers, so that sums are exact in any order.

With n nodes, column j of A counts plain mentions of node j and column n + j negated ones, which the
objective sends through the column swap E.

    gram     2n × 2n   AᵀA, upper triangle, in units of SCALE²
    target   2n × 2    AᵀX̃, in units of SCALE²
    and      n × n     mentions joined so that they agree: Wᵃ before its threshold, upper triangle
    but      n × n     mentions joined so that they differ: Wᵇ likewise
    near     n × n     sums of 1 − distance / length, in units of SCALE, upper triangle
    meetings n × n     the number of terms in each of those sums: Wˢ is near / meetings
    votes    n × 8     see `VOTES`: the clauses' sureness and scores in units of SCALE, counts of cues, and the
                       number and the sum of the network's leans
"""

import numpy as np
from scipy import sparse

from aspectlex.base.arrays import Array, bounds_of, ranges, row_of, shifted
from aspectlex.lexicon.nodes import UNKNOWN, Nodes
from aspectlex.text.candidates import Flag, Mark
from aspectlex.text.parses import Parses

SCALE = 1 << 12
WINDOW = 24
"""A review's mentions meet in windows of this many, which keeps the work linear in its length."""
VOTES = ("plain", "plain_clauses", "negated", "negated_clauses", "cues_for", "cues_against", "heard", "leans")
_LONGEST_LINK, _LONGEST_LIST_STEP = 12, 5

Evidence = dict[str, sparse.csr_array]


def shapes(nodes: int) -> dict[str, tuple[int, int]]:
    links = dict.fromkeys(("and", "but", "near", "meetings"), (nodes, nodes))
    return {"gram": (2 * nodes, 2 * nodes), "target": (2 * nodes, 2), "votes": (nodes, len(VOTES)), **links}


def _fixed(values: Array) -> Array:
    return np.rint(values * SCALE).astype(np.int64)


def _matrix(values: Array, rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.coo_array((values.astype(np.int64), (rows.astype(np.int32), columns.astype(np.int32))), shape).tocsr()


def _links(values: Array, first: Array, second: Array, nodes: int) -> sparse.csr_array:
    apart = first != second
    return _matrix(values[apart], np.minimum(first, second)[apart], np.maximum(first, second)[apart], (nodes, nodes))


def gather(
    parses: Parses, nodes: Nodes, positive: Array, weights: Array, clause_scores: Array, meetings: bool = True
) -> Evidence:
    """`positive` and `weights` are per review, and weight zero means no label. Only the paper's Wˢ needs `meetings`."""
    n, all_flags, found = len(nodes), parses.candidates["flags"], nodes.of_candidates(parses)
    kept = (found != UNKNOWN) & (all_flags & Flag.UNASSERTED == 0)
    node, flags, token = found[kept], all_flags[kept], parses.opinion_tokens[kept]
    review, negated = parses.review_of_candidate[kept], flags & Flag.NEGATED > 0
    # "Too sweet" is a complaint whatever "sweet" means, so it counts only as a cue.
    plain = flags & Flag.COMPLAINT == 0
    clauses = _fixed(clause_scores[parses.clause_of_token[token]])
    # A clause that the classifier cannot read is weak evidence, not evidence of neutrality.
    sureness = SCALE // 8 + abs(clauses)
    votes = [
        (plain & ~negated) * sureness,
        (plain & ~negated) * clauses,
        (plain & negated) * sureness,
        (plain & negated) * clauses,
        flags & Flag.CUE_FOR > 0,
        flags & Flag.CUE_AGAINST > 0,
        plain & (flags & Flag.HEARD > 0),
        plain * np.where(negated, -1, 1) * parses.candidates["lean"][kept],
    ]
    vote_columns = np.repeat(np.arange(len(VOTES)), len(node))
    evidence = {"votes": _matrix(np.concatenate(votes), np.tile(node, len(VOTES)), vote_columns, (n, len(VOTES)))}
    evidence |= _conjunctions(parses, node[plain], token[plain], negated[plain], n)

    feature_token = parses.token_bounds[review] + parses.candidates["feature_token"][kept]
    node, review, negated, feature_token = node[plain], review[plain], negated[plain], feature_token[plain]
    place = np.arange(len(review)) - np.searchsorted(review, review)
    window = np.cumsum(place % WINDOW == 0) - 1
    sizes = np.bincount(window)

    # Each row of A is rounded before it is squared, so that the sum is still a true Gram matrix.
    labelled = review[place % WINDOW == 0]
    roots = np.sqrt(weights[labelled])
    a = _matrix(_fixed(roots / np.maximum(sizes, 1))[window], window, node + n * negated, (len(sizes), 2 * n))
    labels = np.column_stack([positive[labelled], ~positive[labelled]]) * _fixed(roots)[:, None]
    evidence["gram"], evidence["target"] = sparse.triu(a.T @ a, format="csr"), sparse.csr_array(a.T @ labels)

    later = bounds_of(sizes)[window + 1] - np.arange(len(window)) - 1
    first, second = row_of(bounds_of(later)), ranges(np.arange(len(window)) + 1, later)
    alike = negated[first] == negated[second]
    first, second = first[alike], second[alike]
    words_so_far = np.concatenate(([0], parses.count_up(Mark.WORD)))
    between = np.maximum(abs(words_so_far[feature_token[second]] - words_so_far[feature_token[first]]) - 1, 0)
    nearness = 1 - between / np.diff(words_so_far[parses.token_bounds]).clip(1)[review[first]]
    evidence["near"] = _links(_fixed(nearness).clip(1), node[first], node[second], n)
    if meetings:
        evidence["meetings"] = _links(np.ones(len(first)), node[first], node[second], n)
    return evidence


def thinned(name: str, cells: sparse.coo_array, most: int) -> sparse.coo_array:
    """At most `most` cells off the diagonal, the heaviest, so that a matrix grows with its pairs and not with reviews.

    A cell w that leaves AᵀA moves to its two diagonal cells. That adds w (xᵢ − xⱼ)², so the term stays convex.
    """
    is_link = cells.row != cells.col
    if name in ("target", "votes", "meetings") or np.count_nonzero(is_link) <= most:
        return cells
    light = is_link & (cells.data <= np.partition(cells.data[is_link], -most - 1)[-most - 1])
    moved = light & (name == "gram")
    rows, columns = (
        np.concatenate([side[~light], cells.row[moved], cells.col[moved]]) for side in (cells.row, cells.col)
    )
    values = np.concatenate([cells.data[~light], cells.data[moved], cells.data[moved]])
    return sparse.coo_array((values, (rows, columns)), (max(cells.shape),) * 2).tocsr().tocoo()


def _conjunctions(parses: Parses, node: Array, token: Array, negated: Array, nodes: int) -> Evidence:
    """Links between each mention and the one before it. Negating one side turns "and" into "but"."""

    def between(mark: int) -> Array:
        counts = parses.count_up(mark)[token]
        return counts - shifted(counts, 1)

    review = np.searchsorted(parses.token_bounds, token, side="right")
    gap = token - shifted(token, 1)
    joined = (review == shifted(review, 1)) & (gap > 0) & (gap <= _LONGEST_LINK)
    contrasted = between(Mark.BUT) > 0
    listed = (between(Mark.AND) > 0) | (gap <= _LONGEST_LIST_STEP)  # "sharp, bright and clear"
    joined &= contrasted | (listed & (between(Mark.OPENS_SENTENCE) == 0))
    differ = contrasted ^ negated ^ shifted(negated, 1)
    return {
        name: _links(np.ones(np.count_nonzero(chosen)), shifted(node, 1)[chosen], node[chosen], nodes)
        for name, chosen in (("and", joined & ~differ), ("but", joined & differ))
    }
