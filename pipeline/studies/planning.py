"""`design`: how precise an experiment of a given size will be, and how often it will find an effect."""

from contextlib import nullcontext
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from numerosity.designs import DesignOptions, assumed_group, planned_problem, split_options
from numerosity.fitting import quantities
from numerosity.messages import say
from numerosity.options import Options, WholeNumbers
from numerosity.outputs import results_folder, write_csv, write_json
from numerosity.problem import Problem
from numerosity.settings import Settings
from numerosity.studies.replicates import DEFAULT_PARTICIPANTS, limit_fits, simulate_and_fit
from numerosity.studies.runner import run_jobs


class _Sizes(Options):
    participants: WholeNumbers = (DEFAULT_PARTICIPANTS,)
    repeats: WholeNumbers = ()


class _Plan(NamedTuple):
    designs: list[DesignOptions]
    settings: Settings


def design(
    experiment: str,
    out: str | Path | None = None,
    *,
    participants: Any = None,
    repeats: Any = None,
    fits: int = 50,
    workers: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Simulate and fit each combination of `participants` and `repeats`, `fits` times.

    For each quantity, `width` is the mean width of its 95% interval and `coverage` how often that held the truth.
    For a difference, `power` is how often the interval lay wholly on the true side of 0; where the truth is 0, it is
    how often the interval missed 0.
    """
    sizes = _Sizes.of(participants=participants, repeats=repeats)
    limit_fits(fits * len(sizes.participants) * max(len(sizes.repeats), 1))
    combinations = product(sorted(set(sizes.participants)), sorted(set(sizes.repeats)) or [None])  # type: ignore[list-item]
    split = [split_options(experiment, options | {"participants": n, "repeats": each}) for n, each in combinations]
    plan = _Plan([one for one, _ in split], split[0][1])
    for one in plan.designs:
        assumed_group(planned_problem(one, plan.settings.model), one)
    with results_folder(out, "design", ("design.csv", "run.json", "report.html")) if out else nullcontext() as folder:
        count = fits * len(plan.designs)
        found = run_jobs(
            f"Fitting {count} simulated experiments", _intervals, plan, count, workers=workers, scheduler=scheduler
        )
        table = _tabulate(pd.DataFrame([row for rows in found for row in rows]))
        if (table["converged"] < 1).any():
            say("Some fits did not converge. They are counted, and the column `converged` gives the share that did.")
        if folder:
            from numerosity.reporting.study_reports import write_design_report

            write_csv(table, folder / "design.csv")
            designs = [one.model_dump() for one in plan.designs]
            write_json(
                {"simulated": True, "designs": designs, "settings": plan.settings.as_dict()}, folder / "run.json"
            )
            write_design_report(table, plan.designs[0], folder)
    return table


def _quantities(problem: Problem, group: np.ndarray) -> tuple[quantities.Named, set[str]]:
    """What the study follows, and which of those are differences."""
    contrasts, variables = quantities.contrasts(problem, group), quantities.group_variables(problem, group)
    named = quantities.group_in_natural_units(problem, group) | contrasts | variables
    differences = {*contrasts, *(name for name in variables if name.startswith(("beta_", "rho_", "difference_")))}
    return {name: values for name, values in named.items() if not name.startswith("subitizing_range")}, differences


def _intervals(plan: _Plan, index: int) -> list[dict[str, Any]]:
    one = plan.designs[index % len(plan.designs)]
    group = assumed_group(planned_problem(one, plan.settings.model), one)
    fit = simulate_and_fit(one, plan.settings, group, index)[0]
    named, differences = _quantities(fit.problem, np.vstack([group, *fit.group]))
    size = {"participants": one.participants, "trials_each": fit.run["trials"] // one.participants}
    rows = []
    for name, values in named.items():
        truth, (lower, upper) = values[0], np.quantile(values[1:], [0.025, 0.975])
        found = (lower > 0 and truth >= 0) or (upper < 0 and truth <= 0)
        outcome = {
            "truth": truth,
            "estimate": values[1:].mean(),
            "width": upper - lower,
            "coverage": lower <= truth <= upper,
        }
        rows.append(
            size
            | {"parameter": name}
            | outcome
            | {"power": float(found) if name in differences else None, "converged": fit.converged}
        )
    return rows


def _tabulate(rows: pd.DataFrame) -> pd.DataFrame:
    groups = rows.astype({"power": float}).groupby(["participants", "trials_each", "parameter"], sort=False)
    table = groups.mean().assign(fits=groups.size()).reset_index()
    # Agresti and Coull's error, which is not 0 when every fit agrees.
    adjusted = (table["power"] * table["fits"] + 2) / (table["fits"] + 4)
    table.insert(list(table).index("power") + 1, "power_se", np.sqrt(adjusted * (1 - adjusted) / (table["fits"] + 4)))
    return table.assign(simulated=True)
