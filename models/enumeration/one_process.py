"""A score test of whether perceived numerosity lies in the cone of one process, or of one for each domain."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, null_space, solve_triangular

from .curves import ROUNDING_VARIANCE, Curve, CurveDesign, Slopes, fit_curve, usual_information
from .habits import LEAST_GUESS_RATE

LEVEL = 0.05
DRAWS = 19_999
_MOST_FLIPPED = 128
_RIDGE = 0.02
# Flips cannot imagine an answer that no participant happened to give, so the statistic must also exceed this
# share of the model's own noise.
LEAST_NOISE = 0.15
# No percept has exactly the fitted shape, so however many trials there are, each mean is taken to be uncertain by
# this share of the spread of its answers.
MODEL_ERROR = 0.02


class Outcome(NamedTuple):
    curve: Curve
    statistic: float
    p_value: float


class Evidence(NamedTuple):
    """The test under both accounts of the answers, each of which allows for guesses. Both must reject."""

    breaks: tuple[int, ...]
    plain: Outcome
    with_likings: Outcome

    @property
    def p_value(self) -> float:
        return max(self.plain.p_value, self.with_likings.p_value)


class Scores(NamedTuple):
    """The evidence at a fitted curve about its terms, and about the habits that it uses."""

    information: np.ndarray
    steadied: np.ndarray  # The information, made invertible.
    by_participant: np.ndarray


def can_flip(n_participants: int, n_tests: int = 1) -> bool:
    """Whether there are enough participants for sign flips, whose least p-value is 2 / 2**n, to pass the level."""
    return 2.0 ** (1 - n_participants) * n_tests < 2 / 3 * LEVEL


def holm(p_values: np.ndarray) -> np.ndarray:
    """Adjust p-values so that the level holds for all the tests together, however they depend on each other."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(order.size, 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]


def cone_test(design: CurveDesign, breaks: tuple[int, ...] = (), *, flip: bool, seed: int = 0) -> Evidence:
    """Fit the best curve in the cone, and ask whether what it leaves unexplained is more than chance.

    Chance is trial-to-trial noise, or with `flip` the disagreement between participants.
    """
    return Evidence(breaks, *_outcomes(design, breaks, flip, seed))


def is_accepted(design: CurveDesign, breaks: tuple[int, ...], *, flip: bool, seed: int) -> bool:
    """Whether `cone_test` would not reject, sparing the slower fit with likings where it can."""
    return any(outcome.p_value > LEVEL for outcome in _outcomes(design, breaks, flip, seed))


def _outcomes(design: CurveDesign, breaks: tuple[int, ...], flip: bool, seed: int) -> Iterator[Outcome]:
    rays = design.rays(breaks)
    return (_score_test(each, rays, flip, seed) for each in (design.without_likings(), design))


def _score_test(design: CurveDesign, rays: np.ndarray, flip: bool, seed: int) -> Outcome:
    curve = fit_curve(design, rays)
    scores = scores_at(design, curve)
    root = np.linalg.cholesky(scores.steadied)
    # Given the face of the cone that the fit lies on, the score is noise in the directions across that face.
    face = root.T @ block_diag(rays[:, curve.weights > 0], np.eye(len(root) - len(rays)))
    across = null_space((face / np.linalg.norm(face, axis=0)).T, rcond=1e-9)
    standardise = solve_triangular(root.T, across)
    parts = scores.by_participant @ standardise
    statistic = float(np.sum(parts.sum(axis=0) ** 2))
    noise = standardise.T @ scores.information @ standardise
    shifts = _model_errors(design, curve)[:, None] * scores.information[: design.numerosities.size] @ standardise
    error = shifts.T @ shifts
    squares = _squared_normals(design.numerosities.size, seed)[:, : len(noise)]

    def draws(covariance: np.ndarray) -> np.ndarray:
        return squares @ np.linalg.eigvalsh(covariance)[::-1]

    chances = [draws((LEAST_NOISE if flip else 1) * noise + error)]
    if flip:
        chances.append(_flipped(parts, seed) + draws(error))
    p_value = (1 + max(np.sum(chance >= statistic - 1e-6) for chance in chances)) / (1 + DRAWS)
    return Outcome(curve, statistic, float(p_value))


def _model_errors(design: CurveDesign, curve: Curve) -> np.ndarray:
    """How far the curve may be off at each numerosity through the model's own faults."""
    trials = design.trials[:, None] * design.terms[:, : design.numerosities.size]
    return MODEL_ERROR * np.sqrt((curve.sd**2 + ROUNDING_VARIANCE) @ trials / trials.sum(axis=0))


def scores_at(design: CurveDesign, curve: Curve) -> Scores:
    slopes = Slopes.at(design, curve)
    slopes = slopes._replace(shared=slopes.shared[curve.shared > LEAST_GUESS_RATE])
    usual = usual_information(design, curve.sd)
    sd_damping = np.where(curve.sd > design.least_sd, 1e-6 * usual, np.inf)
    information, _ = slopes.normal_equations(design.terms, sd_damping)
    # A perfectly answered numerosity tells next to nothing inside its interval; the ridge keeps it from counting.
    ridge = design.terms.T * (_RIDGE * usual) @ design.terms + 1e-8 * usual.mean() * np.eye(curve.values.size)
    steadied = information + block_diag(ridge, np.eye(len(slopes.shared)))

    columns = np.concatenate([[slopes.mean], slopes.shared])
    columns -= slopes.sd_step(columns, sd_damping)[:, :, None] * slopes.sd
    columns /= np.sqrt(design.trials[:, None] * curve.probabilities)
    seen, place = np.unique(design.place, return_inverse=True)
    cell, answer = np.divmod(seen, design.counts.shape[1])
    of_a_trial = np.hstack([columns[0, cell, answer, None] * design.terms[cell], columns[1:, cell, answer].T])
    return Scores(information, steadied, design.tally.sum_by_participant(place, of_a_trial))


def _flipped(parts: np.ndarray, seed: int) -> np.ndarray:
    """The statistic under random signs of the participants' scores."""
    # Flipping participants in fixed groups is just as valid, and bounds the work.
    groups = np.zeros((min(len(parts), _MOST_FLIPPED), parts.shape[1]))
    np.add.at(groups, np.arange(len(parts)) % _MOST_FLIPPED, parts)
    return np.sum((_signs(len(groups), seed) @ groups) ** 2, axis=1)


@lru_cache(maxsize=2)
def _signs(count: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).choice([-1.0, 1.0], (DRAWS, count))


@lru_cache(maxsize=2)
def _squared_normals(count: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).standard_normal((DRAWS, count)) ** 2
