"""`simulate`: trials from a model, with the true parameters beside them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..problem.settings import Settings
from ..simulation.designs import assumed_group, planned_problem
from ..simulation.options import DesignOptions
from ..simulation.replies import as_file, simulate_trials
from ..simulation.truth import record_truth, truth_path
from ..support.errors import InputError
from ..support.messages import say
from ..support.outputs import atomic_file, write_csv, write_json
from ..support.signatures import takes_options
from .options import SimulateOptions


@takes_options("experiment")
def simulate(out: str | Path | None = None, *, options: SimulateOptions) -> pd.DataFrame:
    """Simulate a published experiment or a task.

    Returns tidy trials, with the true parameters as JSON in `attrs["truth"]`. With `out`, the trials are written
    there as CSV and the true parameters beside them, as NAME.truth.json.
    """
    design, settings = options.part(DesignOptions), Settings.among(options)
    problem, rng = planned_problem(design, settings.model), np.random.default_rng(settings.sampler.seed)
    group = assumed_group(problem, design)
    theta = problem.population.draw(group, rng)
    table = simulate_trials(problem, theta, rng)
    order = np.lexsort((rng.random(len(table)), table["task"].factorize()[0], table["participant"].factorize()[0]))
    table = table.iloc[order].reset_index(drop=True)
    truth = record_truth(problem, table, group, theta) | {
        "experiment": design.experiment,
        "seed": settings.sampler.seed,
    }
    tidy = as_file(table)
    if out is not None:
        _write(tidy, truth, Path(out))
        say(f"Wrote {len(tidy):,} simulated trials to {out}, and the true parameters to {truth_path(out)}.")
    tidy.attrs["truth"] = json.dumps(truth)
    return tidy


def _write(tidy: pd.DataFrame, truth: dict[str, Any], out: Path) -> None:
    if out.suffix.lower() != ".csv":
        raise InputError(f"Simulated trials are written as CSV, so {out} should end in .csv.")
    if out.exists() and out.stat().st_size:
        with out.open("rb") as file:
            if not file.readline(10_000).strip().endswith(b",simulated"):
                raise InputError(f"{out} exists and does not hold simulated trials. Choose another --out.")
    with atomic_file(out) as trials_file, atomic_file(truth_path(out)) as truth_file:
        write_csv(tidy, trials_file)
        write_json(truth, truth_file)
