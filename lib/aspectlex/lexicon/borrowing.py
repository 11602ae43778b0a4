"""What a small domain takes from the larger domains of its language."""

import numpy as np
import pyarrow as pa

from aspectlex.base.arrays import Array
from aspectlex.lexicon.nodes import Nodes

SMALL_DOMAIN = 2000
"""Reviews below which a domain shares its language's classifier and leans on other lexicons."""


class KnownScores:
    """The mean score, weighted by count, of each pair and opinion word in the lexicons solved so far."""

    def __init__(self) -> None:
        self._sums: dict[tuple[str | None, str], tuple[float, int]] = {}

    def add(self, entries: pa.Table) -> None:
        columns = (entries[name].to_pylist() for name in ("feature", "opinion", "score", "count"))
        for feature, opinion, score, count in zip(*columns, strict=True):
            total, weight = self._sums.get((feature, opinion), (0.0, 0))
            self._sums[feature, opinion] = total + score * count, weight + count

    def of(self, nodes: Nodes) -> Array:
        keys = zip(nodes.table["feature"].to_pylist(), nodes.table["opinion"].to_pylist(), strict=True)
        return np.array([total / weight for total, weight in (self._sums.get(key, (0.0, 1)) for key in keys)])
