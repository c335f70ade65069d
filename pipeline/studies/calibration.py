"""`calibrate`: simulation-based calibration of simulating, reading and fitting together.

If all is right, a true value drawn from the prior ranks uniformly among the posterior draws that its data give.
"""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from numerosity.designs import DesignOptions, assumed_group, planned_problem, split_options
from numerosity.errors import InputError
from numerosity.messages import say
from numerosity.models.parameters import Prior
from numerosity.outputs import results_folder, write_csv, write_json
from numerosity.problem import Problem
from numerosity.sampling.model import draw_from_prior
from numerosity.settings import Settings
from numerosity.studies.replicates import DEFAULT_PARTICIPANTS, limit_fits, simulate_and_fit
from numerosity.studies.runner import run_jobs

RANKED_DRAWS, BINS, LEVEL = 99, 10, 0.01
_FEWEST_FITS = 20


class _Plan(NamedTuple):
    design: DesignOptions
    settings: Settings
    groups: list[list[float]]
    count_twice: bool


@dataclass(frozen=True, eq=False)
class Calibration:
    """`ranks` has a row for each fit, and `table` a test of uniformity for each quantity. All of it is simulated."""

    table: pd.DataFrame
    ranks: pd.DataFrame
    passed: bool
    verdict: str


def calibrate(
    experiment: str,
    out: str | Path | None = None,
    *,
    fits: int = 200,
    count_twice: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Calibration:
    """Check that posteriors are as wide as they should be. `count_twice` spoils the likelihood, to show a failure."""
    limit_fits(fits)
    if fits < _FEWEST_FITS:
        raise InputError(f"Ranks need at least {_FEWEST_FITS} fits, and 200 for a useful test.")
    design, settings = split_options(
        experiment, options | {"participants": options.get("participants") or DEFAULT_PARTICIPANTS}
    )
    priors = _realistic_priors(planned_problem(design, settings.model), design) | settings.model.prior
    settings = replace(settings, model=settings.model.model_copy(update={"prior": priors}))
    names = ("ranks.csv", "calibration.csv", "run.json", "report.html")
    with results_folder(out, "calibrate", names) if out else nullcontext() as folder:
        groups = draw_from_prior(
            planned_problem(design, settings.model), fits, np.random.default_rng(settings.sampler.seed)
        )
        plan = _Plan(design, settings, groups.tolist(), count_twice)
        ranks = pd.DataFrame(
            run_jobs(f"Fitting {fits} simulated experiments", _rank, plan, fits, workers=workers, scheduler=scheduler)
        )
        result = _judge(ranks)
        say(result.verdict)
        if folder:
            from numerosity.reporting.study_reports import write_calibration_report

            write_csv(ranks, folder / "ranks.csv", simulated=True)
            write_csv(result.table, folder / "calibration.csv", simulated=True)
            record = {"simulated": True, "passed": result.passed, "fits": fits, "count_twice": count_twice}
            write_json(record | {"design": design.model_dump(), "settings": settings.as_dict()}, folder / "run.json")
            write_calibration_report(result, design, priors, count_twice, folder)
    return result


def _realistic_priors(problem: Problem, design: DesignOptions) -> dict[str, str]:
    """Priors around the assumed group. The defaults are so wide that they would mostly simulate nonsense."""
    group, priors = assumed_group(problem, design), {}
    for variable in problem.population.group_variables:
        centre, spread = round(float(group[variable.places].mean()), 3), variable.parameter.typical[1]
        if variable.kind == "mean":
            priors[variable.name] = str(Prior("Normal", (centre, spread / 2)))
        elif variable.kind == "spread":
            priors[variable.name] = str(Prior("HalfNormal", (centre or spread,)))
    return priors


def _rank(plan: _Plan, index: int) -> dict[str, Any]:
    group = np.array(plan.groups[index])
    fit, theta, rng = simulate_and_fit(plan.design, plan.settings, group, index, copies=1 + plan.count_twice)
    population = fit.problem.population
    some = np.linspace(0, fit.group[..., 0].size - 1, RANKED_DRAWS).astype(int)
    groups = np.vstack([group, fit.group.reshape(-1, len(group))[some]])
    thetas = np.concatenate([theta[None], fit.some_thetas(RANKED_DRAWS)])
    named = {name: groups[:, place] for name, place in population.group_labels.items() if population.has_group}
    named |= {f"{name} of one participant": values[:, 0] for name, values in population.labelled_theta(thetas).items()}
    # The likelihood joins parameters to the data, and so catches faults that leave each margin uniform.
    named["log-likelihood"] = fit.problem.likelihood.by_participant(thetas).sum(axis=1)
    ranks = {name: (x[1:] < x[0]).sum() + rng.integers((x[1:] == x[0]).sum() + 1) for name, x in named.items()}
    return ranks | {"converged": fit.converged}


def _judge(ranks: pd.DataFrame) -> Calibration:
    values = ranks.drop(columns="converged")
    rows = []
    for name, column in values.items():
        counts = np.bincount(column * BINS // (RANKED_DRAWS + 1), minlength=BINS)
        # The histogram finds intervals that are too narrow or wide; the mean rank is keener for a shift.
        shift = (column.mean() - RANKED_DRAWS / 2) / np.sqrt(((RANKED_DRAWS + 1) ** 2 - 1) / 12 / len(column))
        p_value = min(1, 2 * min(stats.chisquare(counts).pvalue, 2 * stats.norm.sf(abs(shift))))
        rows.append((name, column.between(5, 94).mean(), p_value, p_value > LEVEL / values.shape[1]))
    table = pd.DataFrame(rows, columns=["quantity", "coverage_90", "p_value", "passed"])
    failed = table.loc[~table["passed"], "quantity"]
    verdict = (
        f"Failed: the ranks of {', '.join(failed)} are not uniform."
        if len(failed)
        else f"Passed: the ranks of all {len(table)} quantities are consistent with uniform."
    )
    verdict += f" {ranks['converged'].sum()} of {len(ranks)} fits of simulated data converged, and all are counted."
    return Calibration(table, ranks, failed.empty, verdict)
