"""`design`: how precise an experiment of a given size will be, and how often it will find an effect."""

from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...problem.problem import Problem
from ...problem.settings import Settings
from ...results import quantities
from ...results.contrasts import contrasts
from ...results.cues import cue_weights
from ...simulation.designs import assumed_group, planned_problem
from ...simulation.options import DesignOptions
from ...support.errors import InputError
from ...support.messages import say
from ...support.notebook import Brief, ResultTable
from ...support.outputs import results_folder_if_named, write_csv, write_json
from ...support.signatures import takes_options
from ..options import PlanningOptions
from .replicates import averaged, limit_fits, simulate_and_fit, unconverged
from .rivalry import run_rivalry
from .rivalry_jobs import plan_rivalry
from .runner import run_jobs

_KEY = "width is the mean width of the 95% interval, and power is how often the interval of a difference excluded 0."


class _Plan(NamedTuple):
    designs: list[DesignOptions]
    settings: Settings


@takes_options("experiment")
def design(out: str | Path | None = None, *, options: PlanningOptions) -> ResultTable:
    """Simulate and fit each combination of `participants` and `repeats`, `fits` times, writing to any `out`.

    For each quantity, `width` is the mean width of its 95% interval and `coverage` how often that held the truth.
    For a difference, `power` is how often the interval lay wholly on the true side of 0; where the truth is 0, it is
    how often the interval missed 0.

    With `rival`, each of the two models generates `fits` experiments at each size, and both are fitted to them. The
    table then gives the shares in which `compare` is `right`, `tied` or `wrong`, and its attribute `by_stimulus` gives
    the generating model's mean lead on a trial of each stimulus.
    """
    fits, sizes = options.fits, sorted(set(options.participants))
    repeats: list[int | None] = [*sorted(set(options.repeats))] or [None]
    limit_fits(fits * len(sizes) * len(repeats))
    designs = [options.part(DesignOptions, participants=n, repeats=each) for n, each in product(sizes, repeats)]
    plan = _Plan(designs, Settings.among(options))
    if options.rival:
        rivalry = plan_rivalry(designs, plan.settings, options.rival, options.rival_truth)
        return run_rivalry(rivalry, fits, out, options)
    if options.rival_truth:
        raise InputError("--rival-truth gives the values of a rival model. Name that model with --rival.")
    for one in designs:  # Each size is checked before any job starts.
        problem = planned_problem(one, plan.settings.model)
        variables = quantities.group_variables(problem, assumed_group(problem, one))
    with results_folder_if_named(out, "design", ("design.csv", "run.json", "report.html")) as folder:
        count = fits * len(plan.designs)
        found = run_jobs(f"Fitting {count} simulated experiments", _intervals, plan, count, options)
        outcomes = pd.DataFrame([row for rows in found for row in rows]).astype({"power": float})
        table = averaged(outcomes, by="parameter", share="power")
        cautions = unconverged(table)
        for caution in cautions:
            say(caution)
        brief = Brief(f"Design analysis: {designs[0].experiment}", _KEY, simulated=True, cautions=cautions)
        effects = [name for name, variable in variables.items() if variable.is_difference]
        result = ResultTable.of(table, brief).with_page(_write_page, table, designs[0], effects)
        if folder:
            write_csv(table, folder / "design.csv")
            described = [one.model_dump() for one in designs]
            write_json(
                {"simulated": True, "designs": described, "settings": plan.settings.as_dict()}, folder / "run.json"
            )
            result.write_page(folder)
    return result


def _write_page(*arguments: Any) -> None:
    from .design_page import write_design_page  # matplotlib is slow to import.

    write_design_page(*arguments)


def _quantities(problem: Problem, group: np.ndarray) -> quantities.Quantities:
    """What the study follows."""
    named = quantities.group_in_natural_units(problem, group) | contrasts(problem, group)
    named |= cue_weights(problem, group) | quantities.group_variables(problem, group)
    return {name: each for name, each in named.items() if not (each.measure.is_whole or np.isnan(each.draws).any())}


def _intervals(plan: _Plan, index: int) -> list[dict[str, Any]]:
    one = plan.designs[index % len(plan.designs)]
    group = assumed_group(planned_problem(one, plan.settings.model), one)
    fit = simulate_and_fit(one, plan.settings, group, index)[0]
    named = _quantities(fit.problem, np.vstack([group, *fit.group]))
    size = {"participants": one.participants, "trials_each": fit.run["trials"] // one.participants}
    rows = []
    for name, quantity in named.items():
        values = quantity.draws
        truth, (lower, upper) = values[0], np.quantile(values[1:], [0.025, 0.975])
        found = (lower > 0 and truth >= 0) or (upper < 0 and truth <= 0)
        outcome = {
            "truth": truth,
            "estimate": values[1:].mean(),
            "width": upper - lower,
            "coverage": lower <= truth <= upper,
            "power": float(found) if quantity.is_difference else None,
            "converged": fit.converged,
        }
        rows.append(size | {"parameter": name} | outcome)
    return rows
