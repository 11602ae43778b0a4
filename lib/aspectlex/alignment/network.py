"""The default alignment classifier: a maximum-entropy choice among an aspect's object mentions, with one hidden
layer to supply the feature conjunctions that a linear model lacks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspectlex.alignment.document import Document
from aspectlex.alignment.features import PairFeatures, pair_features
from aspectlex.base.arrays import Array, bounds_of, row_of

_HIDDEN, _MEMBERS = 12, 4
_PENALTY = 8.0
_STEP = 1 / 256


def _softmax(scores: Array, bounds: Array) -> Array:
    rows = row_of(bounds)
    powers = np.exp(scores - np.maximum.reduceat(scores, bounds[:-1])[rows])
    return powers / np.add.reduceat(powers, bounds[:-1])[rows]


def _rounded(values: Array) -> Array:
    """Sums of products of such multiples are exact, so a score does not depend on its batch."""
    return np.rint(np.asarray(values, float) / _STEP) * _STEP


@dataclass
class ChoiceNetwork:
    hidden: Array
    """(features + 1) × units; the last row is the bias."""
    output: Array

    def probabilities(self, documents: Sequence[Document]) -> list[list[list[float]]]:
        """For each document, aspect and object: the probability that the aspect is the object's."""
        pairs = pair_features(documents)
        units = np.maximum(_rounded(pairs.features) @ self.hidden[:-1] + self.hidden[-1], 0)
        chances = _softmax(units @ self.output, pairs.bounds)
        widths = np.repeat([len(d.names) for d in documents], [len(d.aspects) for d in documents])
        cells = bounds_of(widths)
        sums = np.bincount(cells[row_of(pairs.bounds)] + pairs.objects, chances, cells[-1]).tolist()
        rows = (sums[start:end] for start, end in zip(cells[:-1].tolist(), cells[1:].tolist(), strict=True))
        return [[next(rows) for _ in document.aspects] for document in documents]

    def to_json(self) -> dict[str, object]:
        return {"hidden": self.hidden.tolist(), "output": self.output.tolist()}

    @classmethod
    def from_json(cls, stored: dict[str, list]) -> ChoiceNetwork:
        return cls(np.array(stored["hidden"]), np.array(stored["output"]))


def _fit_member(pairs: PairFeatures, right: Array, seed: int) -> tuple[Array, Array]:
    from scipy.optimize import minimize

    inputs = np.column_stack([pairs.features, np.ones(len(right), np.float32)])
    rows = row_of(pairs.bounds)
    answerable = (np.add.reduceat(right, pairs.bounds[:-1]) > 0)[rows]

    def loss(parameters: Array) -> tuple[float, Array]:
        layers = parameters.reshape(-1, _HIDDEN).astype(np.float32)
        units = np.maximum(inputs @ layers[:-1], 0)
        chances = _softmax((units @ layers[-1]).astype(float), pairs.bounds)
        mass = np.add.reduceat(chances * right, pairs.bounds[:-1]) + 1e-30
        errors = (answerable * chances * (1 - right / mass[rows])).astype(np.float32)
        gradient = np.vstack([inputs.T @ (errors[:, None] * layers[-1] * (units > 0)), errors @ units])
        value = -np.log(mass[answerable[pairs.bounds[:-1]]]).sum() + _PENALTY / 2 * parameters @ parameters
        return value, gradient.ravel() + _PENALTY * parameters

    start = np.random.default_rng(seed).normal(0, 0.2, (inputs.shape[1] + 1) * _HIDDEN)
    layers = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 120}).x.reshape(-1, _HIDDEN)
    return layers[:-1], layers[-1]


def train_network(documents: Sequence[Document], answers: Sequence[Sequence[frozenset[int]]]) -> ChoiceNetwork:
    """`answers` holds each aspect's right objects. Several small networks are averaged into one."""
    pairs = pair_features(documents)
    flat = [objects for document in answers for objects in document]
    right = np.array(
        [named in flat[row] for row, named in zip(row_of(pairs.bounds), pairs.objects, strict=True)], float
    )
    hidden, output = zip(*(_fit_member(pairs, right, seed) for seed in range(_MEMBERS)), strict=True)
    return ChoiceNetwork(_rounded(np.hstack(hidden)), _rounded(np.concatenate(output) / _MEMBERS))
