"""The layout of trace.nc. What this release writes must open in every later one."""

import io
import json
import re
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from numerosity.models.kernels.sealing import has_broken_seal, seal_of
from numerosity.models.population import Draws, Population

from ..inference.convergence import LIMITS, Summary, other_failures
from ..problem.problem import Problem
from ..problem.settings import Settings
from ..reading.trials import Trials
from ..simulation.replies import observed_answers
from ..support.errors import InputError
from ..support.messages import say
from ..support.netcdf import as_netcdf
from ..support.version import __version__
from .integrity import CHECKSUMS, add_checksums, changed_groups, contradicted_groups
from .quantities import task_differences

FORMAT_VERSION = 2
_LIBRARIES = ("pymc", "pytensor", "nutpie", "arviz-stats", "numba", "numpy", "xarray")
_SAMPLE = ("chain", "draw")
# A column keeps its name in the file unless NetCDF cannot hold it, or it is that of a dimension or of a stand-in.
_STORABLE_NAME = re.compile(r"(?!(index|chain|draw|trial|column_\d+)$)[A-Za-z]\w{0,99}", re.ASCII)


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
        "settings": replace(settings, model=problem.options).as_dict(),
        "versions": {"numerosity": __version__} | {name: version(name) for name in _LIBRARIES},
    }
    posterior = _posterior(problem, draws).assign_attrs(simulated=int(trials.simulated), sample_dims=list(_SAMPLE))
    answers = np.repeat(observed_answers(trials.table), trials.table["count"])
    tables = {
        "trials": trials.table,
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
    trace = xr.DataTree.from_dict(groups | {name: _as_dataset(table) for name, table in tables.items()})
    add_checksums(trace)
    return trace


def write_trace(trace: xr.DataTree, path: Path) -> None:
    add_checksums(trace)
    content = as_netcdf(trace)
    with path.open("wb") as file:
        file.writelines([content, seal_of(content)])


def read_trace(path: Path) -> xr.DataTree:
    if not path.is_file():
        raise InputError(f"There is no saved fit at {path}. Name the folder that `fit` wrote.")
    remedy = "Restore it from a copy, or fit again with the settings.toml beside it."
    content = path.read_bytes()
    # Before HDF5 sees the file, because damage can make it hang.
    if has_broken_seal(content):
        raise InputError(f"{path} is damaged: it does not match its checksum. {remedy}")
    try:
        trace = xr.load_datatree(io.BytesIO(content), engine="h5netcdf")
        found = int(trace.attrs["format_version"])
        damaged = [] if found > FORMAT_VERSION else _damaged_groups(trace, path)
    except Exception:  # HDF5 reports damage through many kinds of error.
        raise InputError(f"{path} is damaged, or was not written by numerosity. {remedy}") from None
    if found > FORMAT_VERSION:
        raise InputError(f"{path} has format {found}, from a newer numerosity. Upgrade to open it.")
    if damaged:
        raise InputError(f"{path} is damaged, or was changed after the fit ({', '.join(damaged)}). {remedy}")
    return trace


def _damaged_groups(trace: xr.DataTree, path: Path) -> list[str]:
    if trace.attrs["format_version"] > 1 or CHECKSUMS in trace.attrs:
        return changed_groups(trace)
    run = json.loads(trace.attrs["run"])
    # Format 1 hashed columns that it did not store, such as that of --by, so a mismatch proves nothing.
    if "by" not in run["settings"]["data"] and Trials(table_of(trace["trials"])).digest != run["data_hash"]:
        say(f"Warning: the trials in {path} do not match their hash, so the file may be damaged.")
    return contradicted_groups(trace)


def table_of(group: Any) -> pd.DataFrame:
    columns = group.data_vars.items()
    return pd.DataFrame({values.attrs.get("column", name): values.values for name, values in columns})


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
    variables = {}
    for place, (name, column) in enumerate(table.items()):
        values = column.to_numpy() if pd.api.types.is_numeric_dtype(column) else column.fillna("").to_numpy(str)
        if _STORABLE_NAME.fullmatch(str(name)):
            variables[str(name)] = xr.Variable("index", values)
        else:
            variables[f"column_{place}"] = xr.Variable("index", values, {"column": name})
    return xr.Dataset(variables)
