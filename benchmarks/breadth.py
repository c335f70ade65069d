"""Time and memory of every command, cold and warm, small and large. Usage: breadth.py [PART...]

The parts are commands, sizes and grids. "Cold" is with no compiled code and no table in any cache.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import NUMEROSITY, conclude, measure

from numerosity import data

rows = []


def timed(name, *words, limit=np.inf, cache=None, program=NUMEROSITY):
    cold = (
        {"NUMEROSITY_CACHE": f"{Path(cache).resolve()}", "PYTENSOR_FLAGS": f"base_compiledir={Path(cache).resolve()}"}
        if cache
        else {}
    )
    found = measure([*program, *words], env=os.environ | cold)
    rows.append(
        {
            "case": name,
            "seconds": found.seconds,
            "limit": limit,
            "megabytes": found.megabytes,
            "met": found.seconds <= limit,
        }
    )
    print(rows[-1], file=sys.stderr)
    return found


def in_python(name, call):
    """A function's second call in one process, as in a notebook."""
    script = (
        f"import time, numerosity as n\n{call}\nstart = time.perf_counter()\n{call}\nprint(time.perf_counter() - start)"
    )
    found = timed(f"Python: {name}", "-c", script, program=[sys.executable])
    rows[-1]["seconds"] = float(found.output)


def fit(name, file, *options, **settings):
    """Time a fit, and return its peak memory and its time for each sweep."""
    found = timed(name, "fit", file, "--out", "fit", *options, **settings)
    run = json.loads(Path("fit/run.json").read_text())
    return found.megabytes, run["sampling_seconds"] / (run["warm_up"] + run["draws"] * run["thinning"])


def simulated(experiment, *options, seed=811):
    """In a process of its own, because a child's peak memory starts from its parent's."""
    file = f"{experiment}_{len(rows)}_{seed}.csv"
    measure([*NUMEROSITY, "simulate", experiment, "--out", file, "--seed", seed, *options])
    return file


def commands():
    exp1, exp2, exp3 = (simulated(name) for name in ("exp1", "exp2", "exp3"))
    timed("--help", "--help", limit=0.5)
    timed("check, 9,000 trials", "check", exp1, limit=2)
    timed("predict, cold", "predict", "--bits", 20, "--alpha", 0.3, cache="cold_a")
    timed("predict", "predict", "--bits", 20, "--alpha", 0.3, cache="cold_a", limit=2)
    timed("precompute, once compiled", "precompute", cache="cold_a", limit=5)
    fit("fit with report, Experiment 1, cold", exp1, cache="cold_b")
    compiled = set(Path("cold_b").rglob("*.nbc"))
    fit("fit with report, other data, compiling nothing", simulated("exp2", "--participants=37"), cache="cold_b")
    rows[-1]["met"] = set(Path("cold_b").rglob("*.nbc")) == compiled
    for name, file in (("Experiment 1", exp1), ("Experiment 3", exp3), ("Experiment 2", exp2)):
        fit(f"fit, {name}", file, "--no-report", cache="cold_b")
        timed(f"report, {name}", "report", "fit", limit=15)
    timed("fit, Experiment 2, weber", "fit", exp2, "--model", "weber", "--out", "weber", "--no-report")
    timed("compare, two fits of 9,000 trials", "compare", "fit", "weber", "--out", "compare")
    timed("place", "place", "fit", simulated("exp2", "--participants=1", seed=2))
    timed("simulate, Experiment 3", "simulate", "exp3", "--out", "again.csv")
    timed("mle, 100 participants", "mle", exp2, "--out", "mle", limit=10)
    timed("mle, 100 participants, discrimination", "mle", simulated("discrimination"), "--out", "mle", limit=10)
    timed("clm, Jevons", "clm", data.JEVONS, "--out", "clm", limit=5)
    timed("reproduce", "reproduce", "--out", "reproduce", limit=60)
    timed("recover", "recover", "--out", "recover", limit=300)
    for name in ("check", "fit", "mle", "clm"):
        in_python(f"{name}, Experiment 2", f"n.{name}({exp2!r})")
    in_python("predict", "n.predict(20, 0.3)")


def sizes():
    (memory, sweep), (more_memory, longer_sweep) = (
        fit(f"fit, {people:,} participants", simulated("exp1", "--participants", people), "--no-report")
        for people in (100, 1000)
    )
    timed("report, 1,000 participants", "report", "fit", limit=15)
    for name, ratio, limit in (("time a sweep", longer_sweep / sweep, 12), ("memory", more_memory / memory, 10)):
        rows.append({"case": f"ratio of {name}, 1,000 to 100", "seconds": ratio, "limit": limit, "met": ratio <= limit})
    fit("fit with report, one participant, 20,025 trials", simulated("exp2", "--participants=1", "--repeats=445"))
    trials = pd.read_csv(simulated("exp2"))
    trials["duration_s"] += np.random.default_rng(811).normal(0, 0.002, len(trials))
    trials.to_csv("measured.csv", index=False)
    fit("fit with report, 9,000 distinct durations", "measured.csv")
    large = simulated("exp2", "--repeats=1", "--durations-ms", ",".join(map(str, range(40, 505, 7))))
    for model in ("scene", "number-line"):
        timed(f"fit, 100,500 trials, {model}", "fit", large, "--model", model, "--out", model, "--no-report")
    compared = timed("compare, 100,500 trials", "compare", "scene", "number-line", "--out", "large")
    rows[-1]["met"] = compared.megabytes < 2000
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
        timed(f"check, {megabytes} MB of one row a cell", "check", "cells.csv", limit=megabytes / 10)


def grids():
    design = "--participants=30 --cells=225 --numerosities=1-60 --repeats=1 --truth=mu_a=60 --truth=sigma_a=8"
    file = simulated("estimation", *design.split())
    memory, _ = fit("fit with report, 225 cells, 1 to 60 items, cold", file, "--cells", 225, cache="cold_c", limit=300)
    rows[-1]["met"] &= memory < 4000


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in sys.argv[1:] or ("commands", "sizes", "grids"):
            {"commands": commands, "sizes": sizes, "grids": grids}[part]()
    conclude(pd.DataFrame(rows))
