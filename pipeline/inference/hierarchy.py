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

    Free variables are the group's and `z`, the participants' standard scores. With `nearest`, the table is read at
    the nearest grid point, as in the paper, and not interpolated.
    """

    def __init__(self, problem: Problem, nearest: bool = False) -> None:
        super().__init__(model=None)
        self.population = population = problem.population
        self.answers = Answers(problem, nearest)
        self.add_coord("participant", population.participants)
        self.add_coord("column", range(len(population.columns)))
        self.add_coord("trial", length=problem.trials.n_trials)
        for variable in (*population.group_variables, *population.participant_variables):
            self.add_coords(variable.coords)
        with self:
            variables = population.group_variables
            parts = [_group_variable(variable, problem.priors[variable.name]) for variable in variables]
            theta = _theta(population, _flat_group(variables, parts))
            for variable in population.participant_variables:
                value = pt.moveaxis(theta[variable.places], -1, 0)
                inverse = {"identity": pt.identity, "log": pt.exp, "logit": pt.sigmoid}[variable.parameter.link]
                natural = inverse(value) if variable.kind == "own" else value
                pm.Deterministic(variable.name, natural, dims=("participant", *variable.coords))
            answer = AnswerVariable(self.answers)(theta, rng=pt.random.shared_rng(seed=None), return_next_rng=True)[1]
            self.register_rv(answer, "answer", observed=self.answers.observed, dims=("trial",))


def _flat_group(variables: list[Variable], parts: list[Any]) -> Any:
    """The group's vector from its named parts."""
    order = np.argsort(np.concatenate([variable.places.ravel() for variable in variables]))
    return pt.concatenate([part.ravel() for part in parts])[order]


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


def _distribution(problem: Problem, variable: Variable) -> Any:
    prior = problem.priors[variable.name]
    return getattr(pm, prior.family).dist(**_arguments(variable, prior), shape=variable.places.size)


def log_prior(problem: Problem, group: np.ndarray) -> np.ndarray:
    """The prior's log-density at each draw of the group."""
    terms = [
        pm.logp(_distribution(problem, variable), group[..., variable.places.ravel()]).sum(axis=-1)
        for variable in problem.population.group_variables
    ]
    return pt.add(*terms).eval(mode=_UNCOMPILED)


def draw_from_prior(problem: Problem, count: int, rng: np.random.Generator) -> np.ndarray:
    variables = problem.population.group_variables
    group = _flat_group(variables, [_distribution(problem, variable) for variable in variables])
    return pm.draw(group, count, random_seed=rng, mode=_UNCOMPILED)


def _theta(population: Population, group: Any) -> Any:
    betas, size = len(population.coefficients), len(population.columns)
    belongs = population.column_of_coefficient == np.arange(size)[:, None]
    means = (belongs * group[:betas]) @ population.design
    if not population.has_group:
        return means
    z = pm.Normal("z", dims=("column", "participant"), shape=(size, len(population.participants)))
    if len(population.pairs):
        first, second = population.pairs.T
        rho = group[betas + size :, None]
        z = z[second].set(rho * z[first] + pt.sqrt(1 - rho**2) * z[second])
    return means + group[betas : betas + size, None] * z
