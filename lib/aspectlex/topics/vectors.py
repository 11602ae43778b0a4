"""Arithmetic on rows of vectors.

Whatever is applied to a review is rounded to whole numbers first. Their sums and products are exact in floating point,
so no batch, order or BLAS can change a mention's topic.
"""

import numpy as np
from scipy import sparse

from aspectlex.base.arrays import Array

ONE = 128
"""The length of a rounded unit vector."""


def lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))


def unit(vectors: Array) -> Array:
    """A zero row stays zero."""
    return vectors * (1 / lengths(vectors).clip(1e-9)).astype(np.float32)[:, None]


def rounded(vectors: Array) -> Array:
    """Each row's direction, in whole numbers."""
    return np.rint(unit(vectors) * np.float32(ONE))


def cosines(first: Array, second: Array) -> Array:
    """Between the rows of two `rounded` arrays."""
    return first @ second.T / np.float32(ONE * ONE)


def membership(groups: Array, members: Array, shape: tuple[int, int], weights: Array | None = None) -> sparse.csr_array:
    """The matrix that sums members into their groups."""
    values = np.ones(len(groups), np.float32) if weights is None else weights.astype(np.float32)
    return sparse.csr_array((values, (groups, members)), shape)


def group_sums(vectors: Array, groups: Array, count: int, weights: Array | None = None) -> Array:
    """Rows of a negative group are left out."""
    rows = np.flatnonzero(groups >= 0)
    return membership(groups[rows], rows, (count, len(vectors)), None if weights is None else weights[rows]) @ vectors


def places(ordered: Array, keys: Array) -> Array:
    """Where each key stands among the ordered ones, or −1."""
    if not len(ordered):
        return np.full(len(keys), -1)
    found = np.searchsorted(ordered, keys).clip(max=len(ordered) - 1)
    return np.where(ordered[found] == keys, found, -1)
