"""The blocked Metropolis sampler, as a PyMC step method."""

from typing import Any, ClassVar, Self

import numba
import numpy as np
import pymc as pm
from pymc.step_methods.compound import BlockedStep

from numerosity.models.kernels.packing import Packed, workspace
from numerosity.models.kernels.probability import compiled_evaluate, type_of_evaluate
from numerosity.models.population import Draws, Population

from ..hierarchy import Hierarchy
from ..starts import scattered_start
from .compiled_prior import PRIOR, compiled_prior
from .state import Schedule, Target, layout_of, new_chain
from .surrogates import lone_prior
from .sweeps import run_sweeps
from .warm_up import first_scales, first_tuning, retune

WARM_UP_WINDOWS = (20, 30, 50, 60, 120)
_ADAPTATION_RATE = 0.15
_drivers: list[Any] = []  # the compiled `run_sweeps`


class BlockedMetropolis(BlockedStep):
    """Updates each participant as a block, and the group both alone and with the participants carried along.

    It takes the prior and the likelihood from the model, so that a changed prior or observer changes nothing here.
    Under `pm.sample`, a step is `sweeps` sweeps, and 100 tuning steps are enough. It moves all of the model's
    variables together, so `vars`, if given, must name them all.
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
        if not isinstance(self.model, Hierarchy):
            raise TypeError("BlockedMetropolis samples only the model that a fit's pymc_model() gives.")
        if vars is not None:
            _require_all_variables(vars, self.model)
        self.vars = self.model.value_vars
        self.var_names = tuple(variable.name for variable in self.vars)
        self.population: Population = self.model.population
        self.sweeps = sweeps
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
        self.place(*scattered_start(self.population, self.population.typical_group(), self.rng))

    def compile(self, like: Self | None = None) -> None:
        """Compile all but the likelihood. `like` is another step of the same model, whose prior will serve."""
        self._prior = self._prior or (like and like._prior) or compiled_prior(self.model)
        if not _drivers:
            signature = signature_of_sweeps(self.population, self.model.answers.likelihood.packed)
            _drivers.append(run_sweeps.compile(signature))

    def step(self, point: dict[str, np.ndarray]) -> tuple[dict[str, np.ndarray], list[dict[str, Any]]]:
        population = self.population
        transformed, scores = self.model.values_at(point)
        group = untransformed(population, transformed)
        self.place(group, population.theta(group, scores))
        draws = self.advance(self.sweeps)
        if self.tune and self._windows:
            self._learn_from(draws)
        group, theta = draws.group[-1], draws.theta[-1]
        if population.has_group:
            scores = population.standard_scores(group, theta)
        moved = self.model.point_at(_transformed(population, group), scores)
        return point | moved, [{"log_likelihood": draws.log_likelihood[-1].sum()}]

    def _learn_from(self, draws: Draws) -> None:
        """Gather tuning steps, and retune whenever they fill a window."""
        self._window.append(draws)
        if len(self._window) * self.sweeps < self._windows[0]:
            return
        self._windows.pop(0)
        window = Draws(*(np.concatenate(parts)[None] for parts in zip(*self._window, strict=True)))
        self.tuning = retune(self.tuning, window, self.population, is_last=not self._windows)
        self._window = []

    def advance(self, draws: int, thinning: int = 1) -> Draws:
        """Run `draws * thinning` sweeps without the interpreter's lock."""
        self.compile()
        packed, kept = self.model.answers.likelihood.packed, _room_for(draws, self.population)
        target = _target(self.population, packed)
        schedule = Schedule(self._sweeps_done, thinning, _ADAPTATION_RATE if self.tune else 0.0)
        functions = self._prior, compiled_evaluate(packed)
        _drivers[0](self.chain, self.tuning, self.scales, target, schedule, self.rng, kept, *functions)
        self._sweeps_done += draws * thinning
        return kept._replace(group=untransformed(self.population, kept.group))

    def place(self, group: np.ndarray, theta: np.ndarray) -> None:
        """Put the chain at a state."""
        self.chain = new_chain(_transformed(self.population, group), np.array(theta, order="C"))
        if not self.population.has_group:
            self.chain.now.means[:, 0], precisions = lone_prior(self.population)
            self.chain.now.inverse[:] = np.diag(precisions)


def signature_of_sweeps(population: Population, packed: Packed) -> tuple[Any, ...]:
    """They take the prior and the likelihood by their addresses, so that one compilation serves every model."""
    rng, kept = np.random.default_rng(0), _room_for(1, population)
    state = new_chain(kept.group[0], kept.theta[0]), first_tuning(population, rng), first_scales(population)
    examples = (*state, _target(population, packed), Schedule(0, 1, 0.0), rng, kept)
    return *map(numba.typeof, examples), PRIOR, type_of_evaluate(packed)


def _target(population: Population, packed: Packed) -> Target:
    return Target(layout_of(population), packed, workspace(packed), np.arange(len(population.participants)))


def _room_for(draws: int, population: Population) -> Draws:
    size, people = len(population.columns), len(population.participants)
    return Draws(np.empty((draws, population.group_size)), np.empty((draws, size, people)), np.empty((draws, people)))


def _require_all_variables(given: Any, model: Hierarchy) -> None:
    listed = given if isinstance(given, list | tuple) else [given]
    if {model.rvs_to_values.get(variable, variable) for variable in listed} != set(model.value_vars):
        raise ValueError(
            "BlockedMetropolis moves all of the model's variables together, and cannot share them with another step "
            "method. Leave out `vars` and `blocked`."
        )


def untransformed(population: Population, transformed: np.ndarray) -> np.ndarray:
    group = transformed.copy()
    group[..., population.sigmas] = np.exp(transformed[..., population.sigmas])
    group[..., population.rhos] = np.tanh(transformed[..., population.rhos] / 2)
    return group


def _transformed(population: Population, group: np.ndarray) -> np.ndarray:
    """With sigmas as logarithms and correlations as log-odds, as both PyMC and the kernels hold them."""
    transformed = group.copy()
    transformed[..., population.sigmas] = np.log(group[..., population.sigmas])
    transformed[..., population.rhos] = 2 * np.arctanh(group[..., population.rhos])
    return transformed
