"""The layout of trace.nc. What this release writes must open in every later one."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from numerosity.models.population import Draws, Population

from ..inference.convergence import LIMITS, Summary, other_failures
from ..problem.effects import covariates_of
from ..problem.problem import Problem
from ..problem.settings import Settings
from ..simulation.replies import observed_answers
from ..support.errors import InputError
from ..support.version import __version__
from .quantities import task_differences

FORMAT_VERSION = 2
_LIBRARIES = ("pymc", "pytensor", "nutpie", "arviz-stats", "numba", "numpy", "xarray")
_SAMPLE = ("chain", "draw")


def build_trace(
    problem: Problem,
    settings: Settings,
    draws: Draws,
    summary: Summary,
    details: dict[str, Any],
    truth: dict[str, Any] | None,
) -> xr.DataTree:
    trials, sampler = problem.trials, settings.sampler
    diagnosed = summary.diagnosed
    passed = summary.failures(LIMITS[sampler.sampler]).empty
    run = {
        "format_version": FORMAT_VERSION,
        "converged": passed and not other_failures(details),
        "simulated": trials.simulated,
        "model": problem.observer.name,
        "sampler": sampler.sampler,
        "seed": sampler.seed,
        **details,
        "max_r_hat": float(diagnosed["r_hat"].max()),
        "min_ess_bulk": float(diagnosed["ess_bulk"].min()),
        "min_ess_tail": float(diagnosed["ess_tail"].min()),
        "participants": len(problem.population.participants),
        "trials": trials.n_trials,
        "data_hash": trials.digest,
        "notes": trials.notes,
        "preparation": trials.preparation,
        "cells": problem.options.grid,
        "priors": {name: str(prior) for name, prior in problem.priors.items()},
        "settings": settings.as_dict(),
        "versions": {"numerosity": __version__} | {name: version(name) for name in _LIBRARIES},
    }
    posterior = _posterior(problem, draws).assign_attrs(simulated=int(trials.simulated), sample_dims=list(_SAMPLE))
    answers = np.repeat(observed_answers(trials.table), trials.table["count"])
    tables = {
        "trials": trials.table[list(dict.fromkeys([*trials.standard_columns, *covariates_of(problem.options.effect)]))],
        "left_out": trials.left_out,
        "changed": trials.changed,
        "summary": summary.group,
        "participants": summary.participants,
    }
    attributes = {"format_version": FORMAT_VERSION, "simulated": int(trials.simulated), "run": json.dumps(run)}
    groups = {
        "/": xr.Dataset(attrs=attributes | ({"truth": json.dumps(truth)} if truth else {})),
        "posterior": posterior,
        "sample_stats": xr.Dataset(
            {"total_log_likelihood": (_SAMPLE, draws.log_likelihood.sum(axis=-1))},
            {name: posterior[name] for name in _SAMPLE},
        ),
        "observed_data": xr.Dataset({"answer": ("trial", answers)}, {"trial": np.arange(len(answers))}),
    }
    return xr.DataTree.from_dict(groups | {name: _as_dataset(table) for name, table in tables.items()})


def read_trace(path: Path) -> xr.DataTree:
    if not path.is_file():
        raise InputError(f"There is no saved fit at {path}. Name the folder that `fit` wrote.")
    try:
        trace = xr.load_datatree(path, engine="h5netcdf")
        found = int(trace.attrs["format_version"])
    except (OSError, KeyError, ValueError, RuntimeError):
        raise InputError(f"{path} is damaged, or was not written by numerosity.") from None
    if found > FORMAT_VERSION:
        raise InputError(f"{path} has format {found}, from a newer numerosity. Upgrade to open it.")
    return trace


def table_of(group: Any) -> pd.DataFrame:
    return pd.DataFrame({name: values.values for name, values in group.data_vars.items()})


def draws_of(posterior: Any, population: Population) -> tuple[np.ndarray, np.ndarray]:
    """The group and theta along (chain, draw), from their named and labelled parts."""
    shape = [posterior.sizes[name] for name in _SAMPLE]
    theta = np.empty((*shape, len(population.participants), len(population.columns)))
    for variable in population.participant_variables:
        values = posterior[variable.name].values
        theta[..., variable.places] = variable.parameter.to_link(values) if variable.kind == "own" else values
    theta = np.ascontiguousarray(np.swapaxes(theta, -1, -2))
    if not population.has_group:
        return theta[..., 0], theta
    group = np.empty((*shape, population.group_size))
    for variable in population.group_variables:
        group[..., variable.places] = posterior[variable.name].values
    return group, theta


def _posterior(problem: Problem, draws: Draws) -> xr.Dataset:
    population = problem.population
    coords: dict[str, Any] = {name: np.arange(size) for name, size in zip(_SAMPLE, draws.group.shape, strict=False)}
    coords["participant"] = np.array(population.participants, object)
    variables = {}
    for variable in population.group_variables if population.has_group else []:
        variables[variable.name] = ((*_SAMPLE, *variable.coords), draws.group[..., variable.places])
        coords |= variable.coords
    variables |= {name: (_SAMPLE, each.draws) for name, each in task_differences(problem, draws.group).items()}
    for variable in population.participant_variables:
        variables[variable.name] = ((*_SAMPLE, "participant", *variable.coords), variable.from_theta(draws.theta))
        coords |= variable.coords
    return xr.Dataset(variables, coords)


def _as_dataset(table: pd.DataFrame) -> xr.Dataset:
    columns = {
        name: values.to_numpy() if pd.api.types.is_numeric_dtype(values) else values.fillna("").to_numpy(str)
        for name, values in table.items()
    }
    return xr.Dataset({name: ("index", values) for name, values in columns.items()})
