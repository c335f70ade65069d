"""`place`: where one person, such as a patient, stands in a fitted group."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from numerosity.models.population import Coefficient, Population

from ..problem.intake import read_for_model
from ..problem.populating import lay_out
from ..problem.problem import Problem
from ..problem.settings import Settings
from ..problem.suitability import check_trials, exposures
from ..reading.reader import Data
from ..reading.trials import Trials
from ..results.fit import Fit, converged_fit
from ..results.fitting import sample_posterior
from ..results.quantities import participant_measures
from ..support.errors import InputError, warn_unconverged
from ..support.messages import say
from ..support.signatures import takes_options
from .options import PlaceOptions

_DRAWS, _PEERS = 1000, 1000


@takes_options()
def place(group: Fit | str | Path, data: Data, *, options: PlaceOptions) -> pd.DataFrame:
    """Each measure of each person in `data`, with the percentile of the group's population that it falls at.

    `group` is a fit or its folder. The person is fitted alone, so the group cannot pull them towards itself.
    Where the group's fit has effects, the peers are people with this person's own covariates.
    """
    fit = converged_fit(group)
    if not fit.problem.population.has_group:
        raise InputError("That fit is of one participant, so it has no group to place anyone in.")
    settings = replace(Settings.among(options), model=fit.settings.model)
    if settings.data.by:
        raise InputError("`place` takes each person in turn, so it has no use for --by.")
    trials = read_for_model(data, settings)
    for name in set(trials.participants) & set(fit.problem.population.participants):
        say(f"The group also has a participant named {name}. If that is the same person, fit the group without them.")
    people = trials.table.groupby("participant", sort=False)
    table = pd.concat([_place_one(fit, Trials.of(rows), settings) for _, rows in people], ignore_index=True)
    return table.assign(simulated=True) if fit.simulated or trials.simulated else table


def _place_one(fit: Fit, trials: Trials, settings: Settings) -> pd.DataFrame:
    problem = _problem_alone(fit.problem, trials)
    like_this_person = lay_out(trials.table, problem.free, problem.effects).design
    population = replace(fit.problem.population, design=like_this_person)
    alone = sample_posterior(problem, settings, in_study=True)
    if not alone.converged:
        warn_unconverged(f"{trials.participants[0]}: {alone.verdict}")
    own, rng = alone.some_thetas(_DRAWS), np.random.default_rng(settings.sampler.seed)
    groups = rng.choice(fit.group.reshape(-1, population.group_size), len(own))
    peers = population.theta(groups, rng.standard_normal((*own.shape[:2], _PEERS)))
    rows = []
    for name, quantity in participant_measures(fit.problem, np.concatenate([own, peers], axis=-1)).items():
        person, others = quantity.draws[:, :1], quantity.draws[:, 1:]
        percentile = 50 * ((others < person).mean(axis=1) + (others <= person).mean(axis=1))
        rows.append((name, *_with_interval(person), np.median(others), *_with_interval(percentile)))
    names = [
        "parameter",
        "mean",
        "lower",
        "upper",
        "group_median",
        "percentile",
        "percentile_lower",
        "percentile_upper",
    ]
    table = pd.DataFrame(rows, columns=names).assign(converged=alone.converged)
    table.insert(0, "participant", trials.participants[0])
    return table


def _problem_alone(group: Problem, trials: Trials) -> Problem:
    """One more person's own problem: the group's model, with no group level."""
    name, columns = trials.participants[0], group.population.columns
    if trials.tasks != group.trials.tasks:
        raise InputError(f"{name} must do the group's tasks: {' and '.join(group.tasks)}.")
    for task in trials.tasks:
        own, theirs = exposures(trials, task, group.options), group.durations(task)
        if len(theirs) == 1 and list(own) != list(theirs):
            raise InputError(f"To be compared with the group, {name} needs the group's duration, {theirs[0]:g} s.")
        if len(own) < min(len(theirs), 2):
            raise InputError(f"To be compared with the group, {name} needs several durations, as the group had.")
    check_trials(group.observer, trials, group.options)
    means = tuple(map(Coefficient, range(len(columns))))
    population = Population([name], columns, means, np.ones((len(columns), 1)))
    priors = {variable.name: group.priors[variable.name] for variable in population.group_variables}
    return replace(group, trials=trials, population=population, priors=priors)


def _with_interval(draws: np.ndarray) -> tuple[float, ...]:
    return draws.mean(), *np.quantile(draws, [0.025, 0.975])
