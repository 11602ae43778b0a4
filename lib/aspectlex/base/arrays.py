"""Helpers for ragged data, held as one flat array and the bounds of its rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def bounds_of(lengths: Iterable[int] | Array) -> Array:
    """Row i of a ragged array is `flat[bounds[i]:bounds[i + 1]]`."""
    counts = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def row_of(bounds: Array) -> Array:
    """The row that holds each element."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def sums(values: Array, bounds: Array) -> Array:
    """Each row's sum, which depends on that row alone."""
    filled, totals = np.diff(bounds) > 0, np.zeros(len(bounds) - 1)
    totals[filled] = np.add.reduceat(values, bounds[:-1][filled], dtype=np.float64)
    return totals


def ranges(starts: Array, lengths: Array) -> Array:
    """`arange(start, start + length)` for each start and length, end to end."""
    bounds = bounds_of(lengths)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths)


def shifted(values: Array, by: int) -> Array:
    """Each element's neighbour `by` places to the left (to the right if negative), and zero past the ends."""
    result = np.zeros_like(values)
    if by > 0:
        result[by:] = values[:-by]
    else:
        result[:by] = values[-by:]
    return result


def put_rows(table: Array, start: int, rows: Array) -> Array:
    """Write rows at `start`, in a copy of twice the size if they do not fit."""
    end = start + len(rows)
    if end > len(table):
        larger = np.zeros((2 * end, *table.shape[1:]), table.dtype)
        larger[:start] = table[:start]
        table = larger
    table[start:end] = rows
    return table
