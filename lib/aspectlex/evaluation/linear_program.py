"""The "Optimize" baseline: Lu, Castellanos, Dayal and Zhai's linear program, rebuilt from the polarity paper's
description of it (the same evidence, stars as the reviews' labels, absolute errors).

    minimise   Σ over listed pairs |sⱼ − listedⱼ|  +  Σ over reviews |Σⱼ aᵢⱼ sⱼ − starsᵢ|
               + Σ over "and" links |sⱼ − sₖ|  +  Σ over "but" links |sⱼ + sₖ|
    subject to −1 ≤ s ≤ 1, with stars scaled to that range

Each absolute value is the sum of two non-negative variables whose difference is the error.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from aspectlex.base.arrays import Array
from aspectlex.lexicon.nodes import UNKNOWN, Nodes
from aspectlex.text.candidates import Flag
from aspectlex.text.parses import Parses


def signed_frequencies(parses: Parses, nodes: Nodes, chosen: Array) -> sparse.csr_array:
    """The paper's equation 4, over the chosen nodes."""
    column = np.full(len(nodes) + 1, UNKNOWN)
    column[chosen] = np.arange(len(chosen))
    found = column[nodes.of_candidates(parses)]
    kept = found != UNKNOWN
    review, signs = parses.review_of_candidate[kept], np.where(parses.candidates["flags"][kept] & Flag.NEGATED, -1, 1)
    return sparse.csr_array((signs / np.bincount(review)[review], (review, found[kept])), (len(parses), len(chosen)))


def _link_rows(links: sparse.csr_array, sign: int) -> sparse.csr_array:
    first, second = links.nonzero()
    identity = sparse.eye_array(links.shape[0], format="csr")
    return identity[first] + sign * identity[second]


def optimize(
    a: sparse.csr_array, stars: Array, listed: Array, agree: sparse.csr_array, differ: sparse.csr_array
) -> Array:
    rated, known = np.flatnonzero(np.diff(a.indptr)), np.flatnonzero(listed)
    parts = [a[rated], sparse.eye_array(len(listed), format="csr")[known], _link_rows(agree, -1), _link_rows(differ, 1)]
    errors = sparse.vstack(parts, format="csr")
    rows, pairs = errors.shape
    targets = np.concatenate([(stars[rated] - 3) / 2, listed[known], np.zeros(rows - len(rated) - len(known))])
    slack = sparse.eye_array(rows)
    result = linprog(
        np.concatenate([np.zeros(pairs), np.ones(2 * rows)]),
        A_eq=sparse.hstack([errors, -slack, slack]),
        b_eq=targets,
        bounds=[(-1, 1)] * pairs + [(0, None)] * (2 * rows),
        method="highs-ipm",
    )
    if not result.success:
        raise RuntimeError(f"the linear program was not solved: {result.message}")
    return np.where(abs(errors).sum(axis=0) > 0, result.x[:pairs], 0).round(9)
