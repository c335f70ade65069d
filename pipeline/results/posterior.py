"""The draws of a fit, as the checks of it need them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..inference.convergence import Summary
from ..problem.problem import Problem
from .predictive import Chart, Repeats, charts_of, repeat_experiment


@dataclass(frozen=True, eq=False, repr=False)
class Posterior:
    problem: Problem
    group: np.ndarray  # (chain, draw, place in the population's vector)
    theta: np.ndarray  # (chain, draw, column, participant), on the link scale
    summary: Summary
    seed: int

    def some_thetas(self, count: int) -> np.ndarray:
        """Evenly spaced draws of theta."""
        thetas = self.theta.reshape(-1, *self.theta.shape[2:])
        return thetas[np.linspace(0, len(thetas) - 1, min(count, len(thetas))).astype(int)]

    @cached_property
    def repeats(self) -> Repeats:
        return repeat_experiment(self.problem, self.some_thetas, self.seed)

    @cached_property
    def charts(self) -> list[Chart]:
        return charts_of(self.problem, self.repeats)
