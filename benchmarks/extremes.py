"""The parts of breadth.py that run only when they are named: the largest inputs, and a large grid from cold."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from stopwatch import simulated


def fit(watch, name, file, *options, **settings):
    """Time a fit, and return its peak memory and its time for each sweep."""
    found = watch.shell(name, "fit", file, "--out", "fit", *options, **settings)
    run = json.loads(Path("fit/run.json").read_text())
    return found.megabytes, run["sampling_seconds"] / (run["warm_up"] + run["draws"] * run["thinning"])


def sizes(watch):
    (memory, sweep), (more_memory, longer_sweep) = (
        fit(watch, f"{people:,} participants", simulated("exp1", "--participants", people), "--no-report")
        for people in (100, 1000)
    )
    watch.shell("1,000 participants", "report", "fit", limit=15)
    for name, ratio, limit in (("time a sweep", longer_sweep / sweep, 12), ("memory", more_memory / memory, 10)):
        watch.record(f"ratio of {name}, 1,000 to 100", command="fit", seconds=ratio, limit=limit, met=ratio <= limit)
    fit(watch, "with report, one participant, 20,025 trials", simulated("exp2", "--participants=1", "--repeats=445"))
    watch.shell("exp1, 100 people", "analyse", simulated("exp1"), "--out", "analyse")
    trials = pd.read_csv(simulated("exp2"))
    trials["duration_s"] += np.random.default_rng(811).normal(0, 0.002, len(trials))
    trials.to_csv("measured.csv", index=False)
    fit(watch, "with report, 9,000 distinct durations", "measured.csv")
    large = simulated("exp2", "--repeats=1", "--durations-ms", ",".join(map(str, range(40, 505, 7))))
    for model in ("scene", "number-line"):
        watch.shell(f"100,500 trials, {model}", "fit", large, "--model", model, "--out", model, "--no-report")
    compared = watch.shell("100,500 trials", "compare", "scene", "number-line", "--out", "large")
    watch.rows[-1]["met"] = compared.megabytes < 2000
    for megabytes in (50, 500):
        cells = pd.DataFrame(
            {
                "pid": 0,
                "trial_id": np.arange(49 * 90) // 49,
                "n_cell": 7,
                "dur": 150,
                "row": np.arange(49 * 90) % 49 // 7,
                "col": np.arange(49 * 90) % 7,
            }
        )
        cells = cells.assign(n_shown=cells["trial_id"] % 15 + 1, in_array=0, nbs=0, RT=1234)
        with open("cells.csv", "w") as file:
            while file.tell() < megabytes * 1e6:
                answers = np.repeat(np.random.default_rng(file.tell()).integers(1, 16, 90), 49)
                cells.assign(pid=f"p{file.tell()}", n_guess=answers).to_csv(file, header=not file.tell(), index=False)
        checked = watch.shell(f"{megabytes} MB of one row a cell", "check", "cells.csv", limit=megabytes / 10)
        watch.rows[-1]["met"] &= checked.megabytes < 500


def crowds(watch):
    """300 comparisons with two cues from each of 100 people, and then of 1,000."""
    model = "--model=log-normal", "--effect=gain ~ log(hull) + log(area)"
    design = [
        "--numerosities=15-24",
        "--standard=20",
        "--durations-ms=500",
        "--repeats=30",
        "--truth=beta_log_gain=0.2",
    ]
    sweeps = []
    for people in (100, 1000):
        file = simulated("discrimination", f"--participants={people}", *design, *model)
        memory, sweep = fit(watch, f"with report, {people:,} people's comparisons", file, *model, limit=300)
        watch.rows[-1]["met"] &= memory < 4000
        sweeps.append(sweep)
    ratio = sweeps[1] / sweeps[0]
    watch.record("ratio of time a sweep of comparisons", command="fit", seconds=ratio, limit=12, met=ratio <= 12)


def grids(watch):
    design = "--participants=30 --cells=225 --numerosities=1-60 --repeats=1 --truth=mu_a=60 --truth=sigma_a=8"
    file = simulated("estimation", *design.split())
    memory, _ = fit(
        watch, "with report, 225 cells, 1 to 60 items, cold", file, "--cells", 225, cache="cold_c", limit=300
    )
    watch.rows[-1]["met"] &= memory < 4000
