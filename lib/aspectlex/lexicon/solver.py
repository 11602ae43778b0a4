"""The polarity paper's multiplicative update, for any convex objective of its form.

    minimise   Tr(Xᵀ S X) + Tr(Xᵀ Q X E) − 2 Tr(Xᵀ B)   over n × 2 matrices X ≥ 0

S (`same`) and Q (`swapped`) are symmetric, B (`target`) is non-negative, and E swaps the two columns.
With S = S⁺ − S⁻ and Q = Q⁺ − Q⁻ split by sign, equation 13 becomes

    X ← X · sqrt( (B + S⁻X + Q⁻XE) / (S⁺X + Q⁺XE) )

which minimises an upper bound that touches the objective at X, and so never raises it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from aspectlex.arrays import Array

_FLOOR = 1e-7  # a zero could never grow again
_START_ROUNDS = 8


@dataclass
class Quadratic:
    same: sparse.csr_array
    swapped: sparse.csr_array
    target: Array

    def __add__(self, other: "Quadratic") -> "Quadratic":
        return Quadratic(self.same + other.same, self.swapped + other.swapped, self.target + other.target)

    def __mul__(self, weight: float) -> "Quadratic":
        return Quadratic(self.same * weight, self.swapped * weight, self.target * weight)

    def half_gradient(self, x: Array) -> Array:
        return self.same @ x + self.swapped @ x[:, ::-1] - self.target

    def value(self, x: Array) -> float:
        """The objective, less its constant."""
        return float(np.sum(x * (self.half_gradient(x) - self.target)))


@dataclass
class Solution:
    x: Array
    iterations: int
    residual: float
    """The KKT residual: the furthest that any one entry would move to its own optimum."""
    converged: bool

    @property
    def scores(self) -> Array:
        return self.x[:, 0] - self.x[:, 1]


def _conjugate_gradients(matrix: sparse.csr_array, target: Array, start: Array | None = None) -> Array:
    return cg(matrix, target, start, rtol=1e-9, maxiter=500, M=sparse.diags_array(1 / matrix.diagonal()))[0]


def warm_start(problem: Quadratic) -> Array:
    """A strictly positive point near the optimum, from linear solves.

    Without the bounds, x₁ − x₂ and x₁ + x₂ separate. Entries that fall below zero are then held there
    and the rest solved again, since the update nears a bound only slowly.
    """
    first, second = problem.target.T
    difference = _conjugate_gradients(problem.same - problem.swapped, first - second)
    total = _conjugate_gradients(problem.same + problem.swapped, first + second)
    x = np.concatenate([total + difference, total - difference]) / 2
    held = x < 0
    if held.any():
        matrix = sparse.block_array([[problem.same, problem.swapped], [problem.swapped, problem.same]], format="csr")
        target = np.concatenate([first, second])
        for _ in range(_START_ROUNDS):
            x[held] = 0
            x[~held] = _conjugate_gradients(matrix[~held][:, ~held], target[~held], x[~held])
            before, held = held, np.where(held, matrix @ x - target > 0, x < 0)
            if np.array_equal(before, held):
                break
    return np.maximum(x.reshape(2, -1).T, _FLOOR)


def updates(problem: Quadratic, x: Array) -> Iterator[tuple[Array, float]]:
    """The start and each iterate after it, with its KKT residual."""
    same_up, swapped_up = problem.same.maximum(0), problem.swapped.maximum(0)
    same_down, swapped_down = same_up - problem.same, swapped_up - problem.swapped
    curvature = problem.same.diagonal()[:, None]
    while True:
        pull = problem.target + same_down @ x + swapped_down @ x[:, ::-1]
        push = same_up @ x + swapped_up @ x[:, ::-1]
        yield x, float(np.abs(np.minimum(x, (push - pull) / curvature)).max(initial=0))
        x = np.maximum(x * np.sqrt(pull / push), np.minimum(x, _FLOOR))


def solve(
    problem: Quadratic, tolerance: float = 1e-5, max_iterations: int = 2000, stop_on: Literal["kkt", "change"] = "kkt"
) -> Solution:
    """`same` needs a positive diagonal, which a ridge gives.

    Stopping on "change" is the paper's rule: the squared norm of the last step is below its δ.
    """
    previous = None
    for iteration, (x, residual) in enumerate(updates(problem, warm_start(problem))):
        change = np.inf if previous is None else np.sum((x - previous) ** 2)
        converged = previous is not None and (residual if stop_on == "kkt" else change) < tolerance
        if converged or iteration == max_iterations:
            break
        previous = x
    return Solution(x, iteration, residual, bool(converged))
