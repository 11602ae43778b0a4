"""The polarity paper's multiplicative update, for any convex objective of its form.

    minimise   Tr(Xᵀ S X) + Tr(Xᵀ Q X E) − 2 Tr(Xᵀ B)   over n × 2 matrices X ≥ 0

S (`same`) and Q (`swapped`) are symmetric, B (`target`) is non-negative, and E swaps the two columns.
With S = S⁺ − S⁻ and Q = Q⁺ − Q⁻ split by sign, equation 13 becomes

    X ← X · sqrt( (B + S⁻X + Q⁻XE) / (S⁺X + Q⁺XE) )

which minimises an upper bound that touches the objective at X, and so never raises it.

From a plain start the update does all the work, in hundreds or thousands of steps. By default conjugate gradients find
the optimum instead, and the update only confirms it, or finishes what they left.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from aspectlex.base.arrays import Array

_FLOOR = 1e-7  # a zero could never grow again
_START_ROUNDS = 8


@dataclass
class Quadratic:
    same: sparse.csr_array
    swapped: sparse.csr_array
    target: Array

    def __add__(self, other: Quadratic) -> Quadratic:
        return Quadratic(self.same + other.same, self.swapped + other.swapped, self.target + other.target)

    def __mul__(self, weight: float) -> Quadratic:
        return Quadratic(self.same * weight, self.swapped * weight, self.target * weight)

    def times(self, x: Array) -> Array:
        return self.same @ x + self.swapped @ x[:, ::-1]

    def half_gradient(self, x: Array) -> Array:
        return self.times(x) - self.target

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


def _conjugate_gradients(matrix: Any, diagonal: Array, target: Array, start: Array | None = None) -> Array:
    return cg(matrix, target, start, rtol=1e-9, maxiter=500, M=sparse.diags_array(1 / diagonal))[0]


def _unbounded_optimum(problem: Quadratic) -> Array:
    """Without the bounds, x₁ − x₂ and x₁ + x₂ separate."""

    def solved(matrix: sparse.csr_array, target: Array) -> Array:
        return _conjugate_gradients(matrix, matrix.diagonal(), target)

    first, second = problem.target.T
    difference = solved(problem.same - problem.swapped, first - second)
    total = solved(problem.same + problem.swapped, first + second)
    return np.column_stack([total + difference, total - difference]) / 2


def _optimum_of(free: Array, problem: Quadratic, start: Array) -> Array:
    """With the other entries held at zero. They are masked, since cutting them out would copy the matrices."""
    operator = LinearOperator(
        (free.size,) * 2, lambda flat: (free * problem.times(flat.reshape(-1, 2))).ravel(), dtype=float
    )
    diagonal = problem.same.diagonal().repeat(2)
    found = _conjugate_gradients(operator, diagonal, (free * problem.target).ravel(), (free * start).ravel())
    return found.reshape(-1, 2)


def solved_start(problem: Quadratic) -> Array:
    """A strictly positive point near the optimum, from linear solves.

    Entries that fall below zero are held there and the rest solved again, since the update nears a bound only slowly.
    """
    x = _unbounded_optimum(problem)
    held = x < 0
    for _ in range(_START_ROUNDS if held.any() else 0):
        x = _optimum_of(~held, problem, x)
        before, held = held, np.where(held, problem.half_gradient(x) > 0, x < 0)
        if np.array_equal(before, held):
            break
    return np.maximum(x, _FLOOR)


def plain_start(problem: Quadratic) -> Array:
    """Every pair undecided. The paper starts at X₀, whose zeros could never move."""
    return np.full(problem.target.shape, 0.5)


_STARTS = {"solved": solved_start, "plain": plain_start}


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
    problem: Quadratic,
    start: Literal["solved", "plain"] = "solved",
    tolerance: float = 1e-5,
    max_iterations: int = 2000,
    stop_on: Literal["kkt", "change"] = "kkt",
) -> Solution:
    """`same` needs a positive diagonal, which a ridge gives.

    Stopping on "change" is the paper's rule: the squared norm of the last step is below its δ.
    """
    previous = None
    for iteration, (x, residual) in enumerate(updates(problem, _STARTS[start](problem))):
        change = np.inf if previous is None else np.sum((x - previous) ** 2)
        converged = previous is not None and (residual if stop_on == "kkt" else change) < tolerance
        if converged or iteration == max_iterations:
            break
        previous = x
    return Solution(x, iteration, residual, bool(converged))
