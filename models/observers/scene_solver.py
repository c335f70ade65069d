"""The information-bounded scene model of Cheyette, Wu & Piantadosi (2024), solved exactly.

Representations with the same numbers of misses and false alarms share a prior and a loss, so each sum over
2^cells scenes is a sum over those classes.
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..count_prior import count_prior
from ..kernels.compiling import compiled, kernel

type Loss = Literal["proportion", "absolute"]
_TOLERANCE_NATS = 1e-12


class Percepts(NamedTuple):
    """What an observer represents of one numerosity, along (alpha, bits)."""

    estimates: np.ndarray  # with a last axis of counts 1..cells
    miss_rate: np.ndarray
    false_alarm_rate: np.ndarray
    p_appear: np.ndarray
    p_disappear: np.ndarray


@dataclass(frozen=True)
class Scene:
    cells: int = 49
    loss: Loss = "proportion"
    prior_exponent: float = 2.0

    def scene_prior(self) -> np.ndarray:
        """The prior probability of any one scene with 0..cells items."""
        ways = [float(math.comb(self.cells, count)) for count in range(self.cells + 1)]
        return np.r_[0.0, count_prior(self.cells, self.prior_exponent)] / ways

    def saturation_bits(self, numerosity: int) -> float:
        """The bound from which a scene is represented without error."""
        return -math.log2(self.scene_prior()[numerosity])

    def solve(self, numerosity: int, alphas: ArrayLike, bits: ArrayLike, dtype: type = np.float64) -> Percepts:
        """Solve every pair of an alpha and a bound. Rising bounds are quickest, as each starts from the last."""
        _, estimates, miss, false = self._solve(numerosity, alphas, bits, dtype)
        empty = self.cells - numerosity
        appear = (1 - false) / (1 - false + numerosity * miss) if empty else np.full_like(miss, np.nan)
        return Percepts(estimates, miss, false, appear, (1 - miss) / (1 - miss + empty * false))

    def sharpness(self, numerosity: int, alpha: float, bits: float) -> float:
        """The sharpness for which Q, proportional to prior * exp(-sharpness * loss), meets the bound."""
        return float(self._solve(numerosity, alpha, bits, np.float64)[0].item())

    def _solve(self, numerosity: int, alphas: ArrayLike, bits: ArrayLike, dtype: type) -> tuple[np.ndarray, ...]:
        alphas, nats = np.array(alphas, float, ndmin=1), np.array(bits, float, ndmin=1) * math.log(2)
        if not 1 <= numerosity <= self.cells or not np.all((alphas > 0) & (alphas < 1)) or np.isnan(nats).any():
            raise ValueError("The numerosity must be from 1 to the number of cells, and alpha between 0 and 1.")
        miss_costs, false_costs = alphas, 1 - alphas
        if self.loss == "proportion":
            miss_costs, false_costs = alphas / numerosity, false_costs / max(self.cells - numerosity, 1)
        estimates: np.ndarray = np.zeros((len(alphas), len(nats), self.cells), dtype)
        sharpness, miss, false = np.zeros((3, len(alphas), len(nats)))
        prior = self.scene_prior()
        for row, costs in enumerate(zip(miss_costs, false_costs, strict=True)):
            sharpness[row], estimates[row], miss[row], false[row] = _solve_bounds(numerosity, *costs, prior, nats)
        return sharpness, estimates, miss, false


@kernel
def _fill_terms(terms: np.ndarray, factor: float, negligible: float) -> int:
    """Set terms[i] to C(len - 1, i) * factor^i, and return how many of them matter."""
    terms[0] = 1.0
    for i in range(1, len(terms)):
        terms[i] = terms[i - 1] * (factor * (len(terms) - i) / i)
        if terms[i] < negligible:
            return i
    return len(terms)


@kernel
def _divergence(
    sharpness: float, miss_cost: float, false_cost: float, prior: np.ndarray, misses: np.ndarray, falses: np.ndarray
) -> tuple[float, float, int, int]:
    """KL(Q || prior) in nats, its slope in log sharpness, and how many terms of `misses` and `falses` were set."""
    n = len(misses) - 1
    # A term below this cannot matter even when multiplied by the largest number of ways.
    negligible = max(1e-30 * prior[n] * 0.5**n, 1e-290)
    most_misses = _fill_terms(misses, math.exp(-sharpness * miss_cost), negligible)
    most_falses = _fill_terms(falses, math.exp(-sharpness * false_cost), negligible)
    total = first = second = 0.0
    for m in range(most_misses):
        shifted = prior[n - m :]
        mass = by_f = by_f2 = 0.0
        for f in range(most_falses):
            weight = falses[f] * shifted[f]
            mass += weight
            by_f += weight * f
            by_f2 += weight * f * f
        missed = miss_cost * m
        total += misses[m] * mass
        first += misses[m] * (missed * mass + false_cost * by_f)
        second += misses[m] * (missed * missed * mass + 2 * missed * false_cost * by_f + false_cost**2 * by_f2)
    mean = first / total
    return (
        -sharpness * mean - math.log(total),
        sharpness * sharpness * (second / total - mean * mean),
        most_misses,
        most_falses,
    )


@compiled
def _solve_bounds(
    n: int, miss_cost: float, false_cost: float, prior: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    cells = len(prior) - 1
    sharpnesses, miss_rate, false_rate = np.zeros(len(bounds)), np.zeros(len(bounds)), np.zeros(len(bounds))
    counts = np.zeros((len(bounds), cells + 1))
    misses, falses = np.empty(n + 1), np.empty(cells - n + 1)
    log_sharpness, most_misses, most_falses = 0.0, 0, 0
    for i, bound in enumerate(bounds):
        if bound >= -math.log(prior[n]):
            sharpnesses[i], counts[i, n] = np.inf, 1.0
            continue
        low, high = -40.0, 40.0
        for _ in range(200):
            sharpnesses[i] = math.exp(log_sharpness) if bound > 0 else 0.0
            nats, slope, most_misses, most_falses = _divergence(
                sharpnesses[i], miss_cost, false_cost, prior, misses, falses
            )
            if bound <= 0 or abs(nats - bound) < _TOLERANCE_NATS or high - low < 1e-15:
                break
            low, high = (low, log_sharpness) if nats > bound else (log_sharpness, high)
            log_sharpness -= min(max((nats - bound) / max(slope, 1e-300), -2.0), 2.0)
            if not low < log_sharpness < high:
                log_sharpness = (low + high) / 2
        total = missed = false_alarms = 0.0
        for m in range(most_misses):
            shifted, target = prior[n - m :], counts[i, n - m :]
            for f in range(most_falses):
                weight = misses[m] * falses[f] * shifted[f]
                target[f] += weight
                total += weight
                missed += weight * m
                false_alarms += weight * f
        for count in range(cells + 1):
            counts[i, count] /= total
        miss_rate[i], false_rate[i] = missed / total / n, false_alarms / total / max(cells - n, 1)
    return sharpnesses, counts[:, 1:], miss_rate, false_rate
