"""The blocked Metropolis sampler, as a PyMC step method."""

from typing import Any, ClassVar

import numba
import numpy as np
import pymc as pm
from pymc.step_methods.compound import BlockedStep

from numerosity.models.kernels.packing import workspace
from numerosity.models.population import Draws, Population

from ..hierarchy import Hierarchy
from .compiled_prior import PRIOR, compiled_prior
from .state import layout_of, new_chain
from .sweeps import run_sweeps
from .warm_up import first_scales, first_tuning, retune

WARM_UP_WINDOWS = (20, 30, 50, 60, 120)
_ADAPTATION_RATE = 0.15


class BlockedMetropolis(BlockedStep):
    """Updates each participant as a block, and the group both alone and with the participants carried along.

    It takes the prior and the likelihood from the model, so that a changed prior or observer changes nothing here.
    Under `pm.sample`, a step is `sweeps` sweeps, and 100 tuning steps are enough.
    """

    name = "blocked_metropolis"
    default_tune_steps = 100
    stats_dtypes_shapes: ClassVar[dict[str, Any]] = {"log_likelihood": (np.float64, [])}

    def __init__(
        self,
        vars: Any = None,
        *,
        model: Hierarchy | None = None,
        rng: Any = None,
        sweeps: int = 5,
        blocked: bool = True,
    ) -> None:
        self.model: Hierarchy = pm.modelcontext(model)
        self.vars = self.model.value_vars
        self.var_names = tuple(variable.name for variable in self.vars)
        self.population: Population = self.model.population
        self.sweeps, self.layout = sweeps, layout_of(self.population)
        self._prior = None
        self.setup_chain(rng, 1, 0)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_prior": None}

    def setup_chain(self, rng: Any, tune: int, draws: int) -> None:
        """Forget what was learnt, and start from a random point."""
        self.rng, self.tune = np.random.default_rng(rng), bool(tune)
        self.tuning, self.scales = first_tuning(self.population, self.rng), first_scales(self.population)
        self._sweeps_done, self._windows = 0, list(WARM_UP_WINDOWS)
        self._window: list[Draws] = []
        self._place(*_scattered_start(self.population, self.rng))

    def compile(self) -> None:
        self.advance(0)

    def step(self, point: dict[str, np.ndarray]) -> tuple[dict[str, np.ndarray], list[dict[str, Any]]]:
        population, names = self.population, self._value_names()
        transformed = np.empty(population.group_size)
        for variable in population.group_variables:
            transformed[variable.places] = point[names[variable.name]]
        group = untransformed(population, transformed)
        self._place(group, population.theta(group, point.get("z", np.zeros(0))))
        draws = self.advance(self.sweeps)
        if self.tune and self._windows:
            self._window.append(draws)
            if len(self._window) * self.sweeps >= self._windows[0]:
                self._windows.pop(0)
                window = Draws(*(np.concatenate(parts)[None] for parts in zip(*self._window, strict=True)))
                self.tuning = retune(self.tuning, window, is_last=not self._windows)
                self._window = []
        transformed = _transformed(population, draws.group[-1])
        moved = {names[v.name]: np.asarray(transformed[v.places]) for v in population.group_variables}
        if population.has_group:
            moved["z"] = population.standard_scores(draws.group[-1], draws.theta[-1])
        return point | moved, [{"log_likelihood": draws.log_likelihood[-1].sum()}]

    def advance(self, draws: int, thinning: int = 1) -> Draws:
        """Run `draws * thinning` sweeps without the interpreter's lock."""
        population, packed = self.population, self.model.answers.likelihood.packed
        self._prior = self._prior or compiled_prior(self.model)
        size, people = self.chain.theta.shape
        kept = Draws(
            np.empty((draws, population.group_size)), np.empty((draws, size, people)), np.empty((draws, people))
        )
        rate = _ADAPTATION_RATE * self.tune
        before = (self.chain, self.tuning, self.scales, self.layout, packed, workspace(packed))
        after = (self.rng, self._sweeps_done, thinning, rate, *kept)
        _driver(before, after)(*before, self._prior, *after)
        self._sweeps_done += draws * thinning
        return kept._replace(group=untransformed(population, kept.group))

    def _place(self, group: np.ndarray, theta: np.ndarray) -> None:
        self.chain = new_chain(_transformed(self.population, group), np.ascontiguousarray(theta))
        if not self.population.has_group:
            # The priors of the means take the population's place in proposals.
            priors = np.array([column.parameter.prior for column in self.population.columns])
            is_own = [not column.slope for column in self.population.columns]
            self.chain.now.means[:, 0], self.chain.now.inverse[:] = (
                priors[:, 0] * is_own,
                np.diag(priors[:, 1] ** -2.0),
            )

    def _value_names(self) -> dict[str, str]:
        return {rv.name: self.model.rvs_to_values[rv].name for rv in self.model.free_RVs}


_drivers: list[Any] = []


def _driver(before: tuple[Any, ...], after: tuple[Any, ...]) -> Any:
    """`run_sweeps`, compiled to take the prior by its address, so that one compilation serves every model."""
    if not _drivers:
        _drivers.append(run_sweeps.compile((*map(numba.typeof, before), PRIOR, *map(numba.typeof, after))))
    return _drivers[0]


def _scattered_start(population: Population, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Chains start far enough apart for R-hat to notice if they fail to meet."""
    group = population.typical_group()
    for variable in population.group_variables:
        noise = rng.standard_normal(variable.places.shape)
        if variable.kind in ("mean", "effect"):
            group[variable.places] += variable.parameter.typical[1] * noise
        elif variable.kind == "spread":
            group[variable.places] *= 1.5 * np.exp(0.4 * noise)
        else:
            group[variable.places] = np.tanh(0.4 * noise)
    return group, population.draw(group, rng)


def untransformed(population: Population, transformed: np.ndarray) -> np.ndarray:
    beta, log_sigma, log_odds = _parts(population, transformed)
    return np.concatenate([beta, np.exp(log_sigma), np.tanh(log_odds / 2)], axis=-1)


def _transformed(population: Population, group: np.ndarray) -> np.ndarray:
    beta, sigma, rho = _parts(population, group)
    return np.concatenate([beta, np.log(sigma), 2 * np.arctanh(rho)], axis=-1)


def _parts(population: Population, group: np.ndarray) -> list[np.ndarray]:
    return np.split(group, np.cumsum([len(population.coefficients), len(population.columns)]), axis=-1)
