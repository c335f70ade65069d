"""`place`: where one person, such as a patient, stands in a fitted group."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from numerosity.errors import ConvergenceWarning, InputError
from numerosity.fitting.quantities import participant_measures
from numerosity.fitting.result import Fit, converged_fit
from numerosity.fitting.run import sample_posterior
from numerosity.messages import say
from numerosity.problem import read_for_model
from numerosity.reading.options import ReadOptions
from numerosity.reading.trials import Trials
from numerosity.settings import SamplerOptions, Settings

_DRAWS, _PEERS = 1000, 1000


def place(group: Fit | str | Path, data: Any, *, seed: int | None = None, **reading: Any) -> pd.DataFrame:
    """Each measure of each person in `data`, with the percentile of the group's population that it falls at.

    The person is fitted alone, so the group cannot pull the estimate towards itself. Where the group's fit has
    effects, the peers are people with this person's own covariates.
    """
    fit = converged_fit(group)
    if not fit.problem.population.has_group:
        raise InputError("That fit is of one participant, so it has no group to place anyone in.")
    settings = Settings(ReadOptions.of(**reading), fit.settings.model, SamplerOptions.of(seed=seed))
    if settings.data.by:
        raise InputError("`place` takes each person in turn, so it has no use for --by.")
    trials = read_for_model(data, settings)
    for name in set(trials.participants) & set(fit.problem.population.participants):
        say(f"The group also has a participant named {name}. If that is the same person, fit the group without them.")
    people = trials.table.groupby("participant", sort=False)
    table = pd.concat([_place_one(fit, Trials.of(rows), settings) for _, rows in people], ignore_index=True)
    return table.assign(simulated=True) if fit.simulated or trials.simulated else table


def _place_one(fit: Fit, trials: Trials, settings: Settings) -> pd.DataFrame:
    problem, population = fit.problem.for_newcomer(trials)
    alone = sample_posterior(problem, settings, in_study=True)
    if not alone.converged:
        warnings.warn(f"{trials.participants[0]}: {alone.verdict}", ConvergenceWarning, stacklevel=3)
    own, rng = alone.some_thetas(_DRAWS), np.random.default_rng(settings.sampler.seed)
    groups = rng.choice(fit.group.reshape(-1, population.group_size), len(own))
    peers = population.theta(groups, rng.standard_normal((*own.shape[:2], _PEERS)))
    rows = []
    for name, values in participant_measures(fit.problem, np.concatenate([own, peers], axis=-1)):
        person, others = values[:, :1], values[:, 1:]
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


def _with_interval(draws: np.ndarray) -> tuple[float, ...]:
    return draws.mean(), *np.quantile(draws, [0.025, 0.975])
