"""One simulated experiment, read and fitted as a real one would be."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...problem.intake import read_for_model
from ...problem.problem import Problem
from ...problem.settings import Settings
from ...results.fit import Fit
from ...results.fitting import sample_posterior
from ...simulation.designs import planned_problem
from ...simulation.options import DesignOptions
from ...simulation.replies import as_file, simulate_trials
from ...support.errors import InputError

_MOST_FITS = 100_000


def limit_fits(count: int) -> None:
    if not 1 <= count <= _MOST_FITS:
        raise InputError(f"A study can have from 1 to {_MOST_FITS:,} fits, not {count:,}.")


def simulate_and_fit(
    design: DesignOptions, settings: Settings, group: np.ndarray, index: int, *, copies: int = 1
) -> tuple[Fit, np.ndarray, np.random.Generator]:
    """The fit, the true theta, and the replicate's random stream. Each trial is entered `copies` times."""
    table, theta, rng = simulate_replicate(design, settings, group, index)
    return fit_replicate(table.assign(count=copies), settings, rng), theta, rng


def simulate_replicate(
    design: DesignOptions, settings: Settings, group: np.ndarray, index: int
) -> tuple[pd.DataFrame, np.ndarray, np.random.Generator]:
    rng = np.random.default_rng([settings.sampler.seed, index])
    planned = planned_problem(design, settings.model)
    theta = planned.population.draw(group, rng)
    return as_file(simulate_trials(planned, theta, rng)), theta, rng


def fit_replicate(table: pd.DataFrame, settings: Settings, rng: np.random.Generator) -> Fit:
    settings = replace(settings, sampler=settings.sampler.model_copy(update={"seed": int(rng.integers(2**62))}))
    problem = Problem.of(read_for_model(table, settings, screen=False), settings.model)
    return sample_posterior(problem, settings, in_study=True)


def averaged(rows: pd.DataFrame, by: str, share: str) -> pd.DataFrame:
    """The means over the fits of each size and each value of `by`, with a standard error for the column `share`."""
    groups = rows.groupby(["participants", "trials_each", by], sort=False)
    table = groups.mean().assign(fits=groups.size()).reset_index()
    table.insert(list(table).index(share) + 1, f"{share}_se", _share_error(table[share], table["fits"]))
    return table.assign(simulated=True)


def _share_error(share: pd.Series, count: pd.Series) -> pd.Series:
    """Agresti and Coull's standard error, which is not 0 when every fit agrees."""
    adjusted = (share * count + 2) / (count + 4)
    return (adjusted * (1 - adjusted) / (count + 4)) ** 0.5


def unconverged(table: pd.DataFrame) -> list[str]:
    """The caution, if any, for a table with the column `converged`."""
    caution = "Some fits did not converge. They are counted, and the column `converged` gives the share that did."
    return [caution] if (table["converged"] < 1).any() else []
