"""`design --rival`: how often an experiment tells two models apart, and which of its stimuli do so."""

from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ...support.messages import say
from ...support.notebook import Brief, ResultTable
from ...support.outputs import results_folder_if_named, write_csv, write_json
from ..options import ClusterOptions
from .replicates import averaged, limit_fits, unconverged
from .rivalry_jobs import RivalryPlan, contest
from .runner import run_jobs

_FILES = ("design.csv", "by_stimulus.csv", "run.json", "report.html")
_KEY = (
    "right, tied and wrong are the shares of experiments in which `compare` would choose the generating model, neither "
    "model, or the other one. lead is the generating model's mean lead in elpd. Each stimulus's is in .by_stimulus."
)


class Rivalry(ResultTable):
    """A row for each size and generating model. `by_stimulus` has that model's mean lead on one trial, in nats."""

    _metadata: ClassVar[list[str]] = [*ResultTable._metadata, "by_stimulus"]
    by_stimulus: pd.DataFrame


def run_rivalry(plan: RivalryPlan, fits: int, out: str | Path | None, where: ClusterOptions) -> Rivalry:
    count = 2 * fits * len(plan.designs)
    limit_fits(2 * count)
    assumed = {side.name: side.assumed_values(design) for design in plan.designs for side in plan.sides}
    with results_folder_if_named(out, "design", _FILES) as folder:
        found = run_jobs(f"Fitting both models to {count} simulated experiments", contest, plan, count, where)
        table = averaged(pd.DataFrame([each["verdict"] for each in found]), by="generating", share="right")
        stimuli = _by_stimulus(pd.concat(pd.DataFrame(each["stimuli"]) for each in found))
        brief = Brief(" against ".join(assumed), _KEY, simulated=True, cautions=unconverged(table))
        for caution in brief.cautions:
            say(caution)
        result = Rivalry.of(table, brief).with_page(_write_page, table, stimuli, plan.designs[0].experiment, assumed)
        result.by_stimulus = stimuli
        if folder:
            write_csv(table, folder / "design.csv")
            write_csv(stimuli, folder / "by_stimulus.csv")
            designs = [design.model_dump(exclude={"truth"}) for design in plan.designs]
            models = {
                side.name: {"assumed": assumed[side.name], "settings": side.settings.as_dict()} for side in plan.sides
            }
            write_json({"simulated": True, "designs": designs, "models": models}, folder / "run.json")
            result.write_page(folder)
    return result


def _write_page(*arguments: Any) -> None:
    from .rivalry_page import write_rivalry_page  # matplotlib is slow to import.

    write_rivalry_page(*arguments)


def _by_stimulus(rows: pd.DataFrame) -> pd.DataFrame:
    """Over the experiments of every size."""
    keys = list(rows.columns.drop(["trials", "lead", "squares"]))
    sums = rows.groupby(keys, sort=False).sum().reset_index()
    mean = sums["lead"] / sums["trials"]
    variance = (sums["squares"] - mean * sums["lead"]).clip(lower=0) / (sums["trials"] - 1)
    error = np.sqrt(variance / sums["trials"])
    return sums[keys].assign(lead_a_trial=mean, se=error, trials=sums["trials"], simulated=True)
