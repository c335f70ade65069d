"""`recover`: the supplement's study of how well parameters are recovered from one task's trials."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import Field

from numerosity.data import supplement
from numerosity.options import Options
from numerosity.outputs import results_folder, write_csv, write_json
from numerosity.reading.limits import MOST_PARTICIPANTS
from numerosity.studies.recovery_jobs import PARAMETERS, TASKS, Plan, recover_one
from numerosity.studies.runner import run_jobs

_FILES = ("participants.csv", "correlations.csv", "summary.csv", "run.json", "report.html")


class RecoveryOptions(Options):
    participants: int = Field(supplement.RECOVERY_PARTICIPANTS, ge=10, le=MOST_PARTICIPANTS)
    seeds: int = Field(5, ge=1, le=1000)
    seed: int = Field(1, ge=0, lt=2**62)
    workers: int | None = None
    scheduler: str | None = None


@dataclass(frozen=True, repr=False)
class Recovery:
    """`participants` holds the true parameters of simulated people, and each method's estimates of them."""

    participants: pd.DataFrame
    methods: tuple[str, ...]

    @cached_property
    def correlations(self) -> pd.DataFrame:
        """For each seed, how the estimates follow the truth, among all people and among the unsaturated."""
        rows = [
            {"task": task, "method": method, "people": people, "parameter": name, "seed": seed, "count": len(some)}
            | {"r": some[name].corr(some[f"{name}_{method}"]), "bias": (some[f"{name}_{method}"] - some[name]).mean()}
            for (task, seed), everyone in self.participants.groupby(["task", "seed"])
            for method in self.methods
            for people, some in (("all", everyone), ("unsaturated", everyone[~everyone["saturated"]]))
            for name in PARAMETERS
        ]
        return pd.DataFrame(rows)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The correlations over seeds, beside the published ones, which are by maximum likelihood for all people."""
        groups = self.correlations.groupby(["task", "method", "people", "parameter"], sort=False)
        table = groups.agg(median_r=("r", "median"), least_r=("r", "min"), most_r=("r", "max"), bias=("bias", "mean"))
        return table.assign(
            published_r=[supplement.RECOVERY[task][name] for task, *_, name in table.index]
        ).reset_index()

    def __repr__(self) -> str:
        return "SIMULATED DATA\n" + self.summary.to_string(index=False, float_format="{:.3f}".format)


def recover(out: str | Path | None = None, **options: Any) -> Recovery:
    """Simulate people with known a, k and alpha on Experiment 3's trials, and estimate them from each task alone.

    Options are `participants` (200), `seeds` (5), the first `seed` (1), `workers` and `scheduler`. With `out`, the
    tables and report.html are written there.
    """
    chosen = RecoveryOptions.of(**options)
    with nullcontext() if out is None else results_folder(out, "recover", _FILES) as folder:
        result = run_recovery(
            Plan(chosen.participants, chosen.seed), chosen.seeds, workers=chosen.workers, scheduler=chosen.scheduler
        )
        if folder:
            _write(result, chosen, folder)
    return result


def run_recovery(plan: Plan, seeds: int, **where: Any) -> Recovery:
    tables = run_jobs(
        "Simulating people and recovering their parameters", recover_one, plan, seeds * len(TASKS), **where
    )
    return Recovery(pd.concat(map(pd.DataFrame, tables), ignore_index=True), plan.methods)


def _write(result: Recovery, options: RecoveryOptions, folder: Path) -> None:
    from numerosity import __version__
    from numerosity.studies.recovery_report import write_report  # matplotlib is slow to import.

    for name in ("participants", "correlations", "summary"):
        write_csv(getattr(result, name), folder / f"{name}.csv", simulated=True)
    settings = options.model_dump(exclude={"workers", "scheduler"})
    write_json({"simulated": True, "settings": settings, "version": __version__}, folder / "run.json")
    write_report(result, folder)
