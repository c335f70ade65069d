"""The PyMC model that users get: the same posterior as `Hierarchy`, in the variables that a trace stores."""

from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from numerosity.models.population import Variable

from ..problem.problem import Problem
from .hierarchy import Hierarchy, order_of_places, population_means, prior_of
from .participant_variable import TO_LINK, TO_NATURAL, ParticipantVariable, StandardScores, link_of
from .starts import scattered


class StoredHierarchy(Hierarchy):
    """Free variables are the group's and the participants' own, named and scaled as in trace.nc.

    PyMC reads free variables from a trace, and draws any that are missing from their priors without a word.
    """

    def _add_parameters(self, problem: Problem) -> Any:
        population = self.population
        if population.has_group:
            self._add_participants(self._add_group(problem))
        else:
            self._add_only_participant(problem)
        variables = population.participant_variables
        linked = [TO_LINK[link_of(variable)](self[variable.name]) for variable in variables]
        rows = pt.concatenate([values.reshape((len(population.participants), -1)).T for values in linked])
        return rows[order_of_places(variables)]

    def _add_participants(self, group: Any) -> None:
        population = self.population
        means, sigmas = population_means(population, group).T, group[population.sigmas]
        rhos = {tuple(pair): group[population.rhos][place] for place, pair in enumerate(population.pairs)}
        for variable in population.participant_variables:
            scores = pm.Normal.dist(shape=(len(population.participants), *variable.places.shape))
            parameters = [means[:, variable.places], sigmas[variable.places]]
            if tuple(variable.places.flat) in rhos:
                parameters.append(rhos[tuple(variable.places.flat)])
            self._add_participant_variable(variable, scores, *parameters)

    def _add_only_participant(self, problem: Problem) -> None:
        """With no group, each parameter takes the prior of its mean or its effect."""
        population = self.population
        for own, mean in zip(population.participant_variables, population.group_variables, strict=True):
            prior = prior_of(problem, mean, shape=(1, *own.places.shape))
            self._add_participant_variable(own, prior, pt.constant(0.0), pt.constant(1.0))
            self.group_places[own.name] = own.places[None]

    def _add_participant_variable(self, variable: Variable, *inputs: Any) -> None:
        transform, dims = StandardScores(link_of(variable)), ("participant", *variable.coords)
        rv = ParticipantVariable.of(transform, *inputs)
        self.register_rv(rv, variable.name, dims=dims, default_transform=transform)

    def _make_initial_point(self, *, overrides: Any = None, **options: Any) -> Any:
        """Scatter whatever the user gave no start for. With `initval`, PyMC could not copy the model."""
        return super()._make_initial_point(overrides=self._scattered_starts() | (overrides or {}), **options)

    def _scattered_starts(self) -> dict[str, Any]:
        population, typical = self.population, self.population.typical_group()
        starts = {}
        for variable in population.group_variables:
            noise = pm.Normal.dist(shape=variable.places.shape)
            starts[variable.name] = scattered(variable, typical[variable.places], noise)
        if population.has_group:
            return starts | {variable.name: "prior" for variable in population.participant_variables}
        pairs = zip(population.participant_variables, starts.values(), strict=True)
        return {own.name: TO_NATURAL[link_of(own)](start[None]) for own, start in pairs}

    def values_at(self, point: dict[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The transformed group and the participants' standard scores, from one of PyMC's points."""
        population = self.population
        group = np.empty(population.group_size)
        for name, places in self.group_places.items():
            group[places] = point[self._value_name(name)]
        scores = np.empty((len(population.participants), len(population.columns)))
        for variable in population.participant_variables:
            scores[:, variable.places] = point[self._value_name(variable.name)]
        return group, scores.T

    def point_at(self, group: np.ndarray, scores: np.ndarray) -> dict[str, np.ndarray]:
        """The inverse of `values_at`."""
        values = {variable.name: scores.T[:, variable.places] for variable in self.population.participant_variables}
        values |= {name: group[places] for name, places in self.group_places.items()}
        return {self._value_name(name): np.array(value, order="C") for name, value in values.items()}

    def _value_name(self, name: str) -> str:
        return self.rvs_to_values[self[name]].name
