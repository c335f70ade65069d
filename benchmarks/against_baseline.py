"""Speed beside plain PyMC with nutpie, on simulated Experiments 1 and 2, and on real comparisons and estimates.

Usage: against_baseline.py [CASE...] [SEED...]
Two sets are not distributed: NUMEROSITY_REAL_DATA names the folder of comparison_cues.csv and wide_estimates.csv.
"""

import json
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd
from common import NUMEROSITY, conclude, measure

from numerosity.data import GARCIA

BASELINE = Path(__file__).with_name("baseline.py")
COMPARISON_BASELINE = Path(__file__).with_name("baseline_comparison.py")
ESTIMATES_BASELINE = Path(__file__).with_name("baseline_estimates.py")
# The least ratios of ESS a second, and of the whole process's time.
TARGETS = {"exp1": (10, 1.5), "exp2": (30, 5), "garcia": (3, 0), "cues": (10, 0), "estimates": (3, 0)}
REAL_DATA = Path(os.environ.get("NUMEROSITY_REAL_DATA", ""))
UNDISTRIBUTED = {"cues": REAL_DATA / "comparison_cues.csv", "estimates": REAL_DATA / "wide_estimates.csv"}
COMPARISONS = {"garcia": (GARCIA, ()), "cues": (UNDISTRIBUTED["cues"], ("hull", "area"))}
MOST_MEGABYTES = 2000


def run_experiment(experiment, seed, folder):
    trials = folder / "trials.csv"
    measure([*NUMEROSITY, "simulate", experiment, "--published", "--seed", seed, "--out", trials])
    return run_ours(trials, ["--published"], folder), json.loads(measure([sys.executable, BASELINE, trials]).output)


def run_comparison(case, seed, folder):
    trials, cues = COMPARISONS[case]
    effect = ["--effect", "gain ~ " + " + ".join(f"log({cue})" for cue in cues)] if cues else []
    options = ["--model", "log-normal", "--keep-everyone", "--seed", seed, *effect]
    return run_ours(trials, options, folder), real_baseline(COMPARISON_BASELINE, trials, *cues)


def run_estimates(case, seed, folder):
    options = ["--model", "two-regime", "--keep-everyone", "--seed", seed]
    return run_ours(UNDISTRIBUTED[case], options, folder), real_baseline(ESTIMATES_BASELINE, UNDISTRIBUTED[case])


@cache
def real_baseline(*arguments):
    """Its seed is fixed, so one run is timed, after one that warms its compile cache."""
    words = [sys.executable, *arguments]
    measure(words)
    return json.loads(measure(words).output)


def run_ours(trials, options, folder):
    out = Path(tempfile.mkdtemp(dir=folder)) / "fit"
    process = measure([*NUMEROSITY, "fit", trials, "--out", out, "--no-report", *options])
    return process, json.loads((out / "run.json").read_text())


def run_both(case, seed, folder):
    runner = run_comparison if case in COMPARISONS else run_estimates if case == "estimates" else run_experiment
    (ours, run), theirs = runner(case, seed, folder)
    row = {
        "ess_per_s": run["min_ess_bulk"] / run["sampling_seconds"],
        "baseline_ess_per_s": theirs["ess_per_second"],
        "process_s": ours.seconds,
        "baseline_process_s": theirs["process_seconds"],
        "r_hat": run["max_r_hat"],
        "baseline_r_hat": theirs["max_r_hat"],
        "megabytes": ours.megabytes,
    }
    print(case, seed, {name: round(value, 3) for name, value in row.items()}, file=sys.stderr)
    ratios = {
        "ess_ratio": row["ess_per_s"] / theirs["ess_per_second"],
        "process_ratio": theirs["process_seconds"] / ours.seconds,
    }
    return {"case": case} | row | ratios


def main(cases, seeds):
    for case, path in UNDISTRIBUTED.items():
        if case in cases and not path.is_file():
            print(f"Skipping the {case}: NUMEROSITY_REAL_DATA names no folder with {path.name}.", file=sys.stderr)
            cases.remove(case)
    with tempfile.TemporaryDirectory() as name:
        print("Warming both sides' compile caches; these runs are not counted.", file=sys.stderr)
        for case in {"exp1" if case == "exp2" else case for case in cases}:
            run_both(case, 0, Path(name))
        rows = [run_both(case, seed, Path(name)) for case in cases for seed in seeds]
    table = pd.DataFrame(rows).groupby("case", as_index=False, sort=False).median()
    table["met"] = [
        row.ess_ratio >= TARGETS[row.case][0]
        and row.process_ratio >= TARGETS[row.case][1]
        and row.megabytes < MOST_MEGABYTES
        for row in table.itertuples()
    ]
    print(f"Medians over seeds {', '.join(map(str, seeds))}, of the simulated data or else of our sampler:")
    conclude(table)


if __name__ == "__main__":
    named, numbers = ([word for word in sys.argv[1:] if (word in TARGETS) == is_case] for is_case in (True, False))
    main(named or list(TARGETS), numbers or [701, 702, 703])
