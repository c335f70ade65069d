"""Each participant's surrogate: a concave quadratic in theta, regressed on their log-likelihood."""

import numpy as np

from numerosity.models.population import Population

from ...support.parallel import on_threads

_SHRINKAGE = 0.05
_LEAST_VARIANCE = 1e-9  # as a share of the prior's
_VALUES_AT_ONCE = 1_000_000


def products_of(population: Population) -> np.ndarray:
    """The two columns of each product in the quadratic. Tasks add up, so no product spans two."""
    tasks = np.array([column.task for column in population.columns])
    return np.array(np.nonzero(np.tril(tasks[:, None] == tasks)))


def count_of_terms(population: Population) -> int:
    return len(population.columns) + products_of(population).shape[1]


def fit_surrogates(population: Population, theta: np.ndarray, log_likelihood: np.ndarray) -> list[np.ndarray]:
    """The precisions and the shifts, from draws along (draw, column, participant) and (draw, participant)."""
    products, at_once = products_of(population), 1 + _VALUES_AT_ONCE // (len(theta) * count_of_terms(population))
    shares = [slice(start, start + at_once) for start in range(0, theta.shape[2], at_once)]
    found = on_threads(lambda some: _fit(theta[..., some], log_likelihood[:, some], *products), shares)
    return [np.ascontiguousarray(np.moveaxis(np.concatenate(parts), 0, -1)) for parts in zip(*found, strict=True)]


def lone_prior(population: Population) -> tuple[np.ndarray, np.ndarray]:
    """The means and precisions that take the population's place in the proposals for a single participant."""
    priors = np.array([column.parameter.prior for column in population.columns])
    is_own = [not column.slope for column in population.columns]
    return np.where(is_own, priors[:, 0], 0), priors[:, 1] ** -2.0


def match_moments(population: Population, theta: np.ndarray) -> list[np.ndarray]:
    """A single participant's surrogate, such that proposals have the mean and covariance of draws along (draw, column).

    A regression is more exact as a rule, but goes astray where the posterior is a thin and slightly curved ridge.
    """
    means, precisions = lone_prior(population)
    precision = np.linalg.inv(np.cov(theta.T) + np.diag(_LEAST_VARIANCE / precisions))
    shift = precision @ theta.mean(axis=0)
    return [(precision - np.diag(precisions))[..., None].copy(), (shift - precisions * means)[:, None].copy()]


def _fit(
    theta: np.ndarray, log_likelihood: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    theta = np.ascontiguousarray(theta.T)
    people, size, _ = theta.shape
    mean, sd = theta.mean(axis=2, keepdims=True), theta.std(axis=2, keepdims=True) + 1e-6
    scores = (theta - mean) / sd
    terms = np.concatenate([scores, scores[:, rows] * scores[:, columns]], axis=1)
    terms -= terms.mean(axis=2, keepdims=True)
    gram = terms @ terms.mT + _SHRINKAGE * np.eye(terms.shape[1])
    fitted = np.linalg.solve(gram, terms @ (log_likelihood - log_likelihood.mean(axis=0)).T[..., None])
    curvature = np.zeros((people, size, size))
    curvature[:, rows, columns] = -fitted[:, size:, 0]
    values, vectors = np.linalg.eigh(curvature + curvature.mT)
    precision = (vectors * np.maximum(values, 0)[:, None]) @ vectors.mT / (sd * sd.mT)
    return precision, (fitted[:, :size] / sd + precision @ mean)[..., 0]
