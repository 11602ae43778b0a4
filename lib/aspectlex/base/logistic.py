"""Logistic regression on a sparse matrix."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from aspectlex.base.arrays import Array


def fit_logistic(
    features: sparse.csr_array, labels: Array, weights: Array, penalty: float, iterations: int
) -> tuple[Array, float]:
    """Coefficients and bias that minimise the weighted log loss plus `penalty` / 2 times the squared norm."""

    def loss(parameters: Array) -> tuple[float, Array]:
        coefficients = parameters[:-1]
        margins = features @ coefficients.astype(features.dtype) + parameters[-1]
        errors = weights * (expit(margins) - labels)
        value = weights @ (np.logaddexp(0, margins) - labels * margins) + penalty / 2 * coefficients @ coefficients
        return value, np.append(features.T @ errors.astype(features.dtype) + penalty * coefficients, errors.sum())

    start = np.zeros(features.shape[1] + 1)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": iterations, "maxcor": 5}).x
    return found[:-1], float(found[-1])
