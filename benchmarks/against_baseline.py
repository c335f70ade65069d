"""Speed beside plain PyMC with nutpie, on simulated Experiments 1 and 2. Usage: against_baseline.py [SEED...]"""

import json
import sys
import tempfile
from pathlib import Path

import pandas as pd
from common import NUMEROSITY, conclude, measure

BASELINE = Path(__file__).with_name("baseline.py")
TARGETS = {"exp1": (10, 1.5), "exp2": (30, 5)}
MOST_MEGABYTES = 2000


def run_both(experiment, seed, folder):
    trials, out = folder / "trials.csv", folder / "fit"
    measure([*NUMEROSITY, "simulate", experiment, "--published", "--seed", seed, "--out", trials])
    ours = measure([*NUMEROSITY, "fit", trials, "--out", out, "--no-report", "--published"])
    run = json.loads((out / "run.json").read_text())
    theirs = json.loads(measure([sys.executable, BASELINE, trials]).output)
    row = {
        "ess_per_s": run["min_ess_bulk"] / run["sampling_seconds"],
        "baseline_ess_per_s": theirs["ess_per_second"],
        "process_s": ours.seconds,
        "baseline_process_s": theirs["process_seconds"],
        "r_hat": run["max_r_hat"],
        "baseline_r_hat": theirs["max_r_hat"],
        "megabytes": ours.megabytes,
    }
    print(experiment, seed, {name: round(value, 3) for name, value in row.items()}, file=sys.stderr)
    ratios = {
        "ess_ratio": row["ess_per_s"] / theirs["ess_per_second"],
        "process_ratio": theirs["process_seconds"] / ours.seconds,
    }
    return {"experiment": experiment} | row | ratios


def main(seeds):
    with tempfile.TemporaryDirectory() as name:
        print("Warming both sides' compile caches; this run is not counted.", file=sys.stderr)
        run_both("exp1", 0, Path(name))
        rows = [run_both(experiment, seed, Path(name)) for experiment in TARGETS for seed in seeds]
    table = pd.DataFrame(rows).groupby("experiment", as_index=False).median()
    table["met"] = [
        row.ess_ratio >= TARGETS[row.experiment][0]
        and row.process_ratio >= TARGETS[row.experiment][1]
        and row.megabytes < MOST_MEGABYTES
        for row in table.itertuples()
    ]
    print(f"Medians over data seeds {', '.join(map(str, seeds))}:")
    conclude(table)


if __name__ == "__main__":
    main(sys.argv[1:] or [701, 702, 703])
