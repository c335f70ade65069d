"""The PyMC model: the definition of the posterior that every sampler draws from."""

from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pymc.distributions.transforms import Interval, log
from pytensor.compile.mode import Mode

from numerosity.models.population import Population, Variable
from numerosity.models.priors import Prior

from ..problem.problem import Problem
from .answer_variable import Answers, AnswerVariable

_UNCOMPILED = Mode(linker="py", optimizer=None)


class Hierarchy(pm.Model):
    """Participants' parameters drawn from a population, and each trial's `answer` observed.

    `fit` samples this form, whose free variables are the group's and `z`, the participants' standard scores. With
    `nearest`, the table is read at the nearest grid point, as in the paper, and not interpolated.
    """

    def __init__(self, problem: Problem, nearest: bool = False) -> None:
        super().__init__(model=None)
        self.population = population = problem.population
        self.answers = Answers(problem, nearest)
        self.add_coord("participant", population.participants)
        self.add_coord("trial", length=problem.trials.n_trials)
        for variable in (*population.group_variables, *population.participant_variables):
            self.add_coords(variable.coords)
        self.group_places: dict[str, np.ndarray] = {}  # the free variables that make up the group's vector
        with self:
            theta = self._add_parameters(problem)
            _, answer = AnswerVariable(self.answers)(theta, rng=pt.random.shared_rng(seed=None), return_next_rng=True)
            self.register_rv(answer, "answer", observed=self.answers.observed, dims=("trial",))
        self.names_as_built = {rv.name for rv in self.basic_RVs}

    def _add_parameters(self, problem: Problem) -> Any:
        """Add the free variables, and return theta."""
        population, group = self.population, self._add_group(problem)
        means = population_means(population, group)
        if not population.has_group:
            return means
        self.add_coord("column", range(len(population.columns)))
        z = pm.Normal(
            "z", dims=("column", "participant"), shape=(len(population.columns), len(population.participants))
        )
        if len(population.pairs):
            first, second = population.pairs.T
            rho = group[population.rhos, None]
            z = z[second].set(rho * z[first] + pt.sqrt(1 - rho**2) * z[second])
        return means + group[population.sigmas, None] * z

    def _add_group(self, problem: Problem) -> Any:
        """Add the group's variables, and return its vector."""
        variables = self.population.group_variables
        self.group_places = {variable.name: variable.places for variable in variables}
        parts = [_group_variable(variable, problem.priors[variable.name]) for variable in variables]
        return _flat_group(variables, parts)


def population_means(population: Population, group: Any) -> Any:
    """X @ beta, along (column, participant)."""
    belongs = population.column_of_coefficient == np.arange(len(population.columns))[:, None]
    return (belongs * group[population.betas]) @ population.design


def order_of_places(variables: list[Variable]) -> np.ndarray:
    """What sorts these variables' elements, laid end to end, into their vector."""
    return np.argsort(np.concatenate([variable.places.ravel() for variable in variables]))


def _flat_group(variables: list[Variable], parts: list[Any]) -> Any:
    """The group's vector from its named parts."""
    return pt.concatenate([part.ravel() for part in parts])[order_of_places(variables)]


def _group_variable(variable: Variable, prior: Prior) -> Any:
    # The blocked step counts on these transforms, whatever the prior.
    transform = {"mean": None, "effect": None, "spread": log, "correlation": Interval(-1, 1)}[variable.kind]
    return getattr(pm, prior.family)(
        variable.name,
        **_arguments(variable, prior),
        shape=variable.places.shape,
        dims=tuple(variable.coords) or None,
        default_transform=transform,
    )


def _arguments(variable: Variable, prior: Prior) -> dict[str, np.float64]:
    limits = {"lower": -1, "upper": 1} if variable.kind == "correlation" else {}
    return {name: np.float64(value) for name, value in (prior.arguments | limits).items()}


def prior_of(problem: Problem, variable: Variable, shape: int | tuple[int, ...]) -> Any:
    prior = problem.priors[variable.name]
    return getattr(pm, prior.family).dist(**_arguments(variable, prior), shape=shape)


def log_prior(problem: Problem, group: np.ndarray) -> np.ndarray:
    """The prior's log-density at each draw of the group."""
    terms = []
    for variable in problem.population.group_variables:
        prior = prior_of(problem, variable, variable.places.size)
        terms.append(pm.logp(prior, group[..., variable.places.ravel()]).sum(axis=-1))
    return pt.add(*terms).eval(mode=_UNCOMPILED)


def draw_from_prior(problem: Problem, count: int, rng: np.random.Generator) -> np.ndarray:
    variables = problem.population.group_variables
    group = _flat_group(variables, [prior_of(problem, variable, variable.places.size) for variable in variables])
    return pm.draw(group, count, random_seed=rng, mode=_UNCOMPILED)
