"""Time and memory of every command, through Make, the command line and Python.

Usage: breadth.py [PART...] [COMMAND...]
The parts are `make`, `simulated`, `real` and `cold`, which all run unless some are named, and `sizes`, `crowds` and
`grids`, which run only when named. `real` needs the folder in NUMEROSITY_REAL_DATA; analyse_times.py times `analyse`
on those sets. Naming commands skips the others in the first four parts.
A Python function is timed after a first call, as in a notebook, and writes no files.
"""

import os
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import extremes
import numpy as np
import pandas as pd
from common import NUMEROSITY, conclude, measure
from real_sets import REAL_SETS
from stopwatch import ONLY_IN_PYTHON, Stopwatch, simulated, words_of

from numerosity import data
from numerosity.cli.main import main as command_line

COMMANDS = (*command_line.list_commands(None), *ONLY_IN_PYTHON)
SMALL, LARGER = 10, 10
NEED_A_FIT = ("report", "compare", "place", *ONLY_IN_PYTHON)
# The slow commands run on these sets only, and the first is also fitted at ten times its size.
FITTED_SETS = ("dots_100ms.csv", "wide_estimates.csv", "comparison_exposures.csv")


def through_make(watch):
    out = f"--out {Path('make').resolve()}"
    for experiment in ("exp1", "exp2", "exp3"):
        watch.make("the published size", "fit", f"fit-{experiment}", options=f"{out}-{experiment}")
    watch.make("Jevons", "fit", "fit-jevons", options=f"{out}-jevons")
    watch.make("Jevons", "clm", "enumeration", options=f"{out}-clm")
    watch.make("49 cells", "precompute", "cache")
    watch.make("the paper", "reproduce", "reproduce", options=f"{out}-reproduce")
    watch.make("25 people, one seed", "recover", "recover", options=f"{out}-recover --participants 25 --seeds 1")
    watch.make("Garcia", "analyse", "analyse", options=f"{out}-analyse")


def on_simulated(watch):
    if watch.wants("models"):
        watch.shell("", "--help", limit=0.5)
    watch.both("", "models")
    for cells in (49, 400):
        watch.both(f"{cells} cells", "predict", bits=20, alpha=0.3, cells=cells, numerosities=f"1-{cells // 3}")
    watch.both("49 cells", "precompute")
    study = {"model": "weber", "durations_ms": 100, "workers": 1}
    watch.both("4 fits of 10 people", "design", "estimation", participants=SMALL, fits=4, out="design", **study)
    watch.both("20 fits of 3 people", "calibrate", "estimation", participants=3, fits=20, out="calibrate", **study)
    for people in (SMALL, SMALL * LARGER):
        for experiment in ("exp2", "exp3", "discrimination"):
            case, file = f"{experiment}, {people} people", simulated(experiment, "--participants", people)
            watch.both(case, "simulate", experiment, participants=people, out="again.csv")
            _light_commands(watch, case, file, {}, has_counts=experiment == "exp2")
            if experiment == "exp2":
                _slow_commands(watch, case, file, {}, simulated(experiment, "--participants=1", seed=2))
            elif people == SMALL:
                watch.both(case, "mle", file, out="mle")
    watch.both("10 people, one seed", "recover", participants=SMALL, seeds=1, workers=1, out="recover")
    watch.both("the paper", "reproduce", out="reproduce", limit=60)
    watch.both(f"exp1, {SMALL} people", "analyse", simulated("exp1", "--participants", SMALL), out="analyse")


def on_real(watch):
    if not REAL_DATA:
        print("NUMEROSITY_REAL_DATA is not set, so no real trials are timed.", file=sys.stderr)
        return
    for name, options in REAL_SETS.items():
        path, has_counts = REAL_DATA / name, not name.startswith("comparison")
        tidy = Path(f"{path.stem}_tidy.csv")
        tidy.write_text(measure([*NUMEROSITY, "check", "--tidy", *words_of([path], options)]).output, encoding="utf-8")
        larger, kept = _enlarged(tidy), {key: options[key] for key in options.keys() & {"responses"}}
        _light_commands(watch, name, path, options, has_counts)
        _light_commands(watch, f"{name} x {LARGER}", larger, kept, has_counts)
        if name in FITTED_SETS:
            _slow_commands(watch, name, path, options, _first_participant(tidy))
        if name == FITTED_SETS[0]:
            watch.both(f"{name} x {LARGER}", "fit", larger, model="log-normal", out="larger")


def from_cold(watch):
    """With no compiled code and no table in any cache."""
    if watch.wants("predict", "precompute"):
        watch.shell("cold", "predict", "--bits", 20, "--alpha", 0.3, cache="cold_a")
        watch.shell("cold, once compiled", "precompute", cache="cold_a", limit=5)
    if watch.wants("fit"):
        watch.shell("exp1, cold", "fit", simulated("exp1"), "--published", "--out", "fit", cache="cold_b")
        compiled, other = set(Path("cold_b").rglob("*.nbc")), simulated("exp2", "--participants=37")
        words = "fit", other, "--out", "fit", "--no-report"
        watch.shell("other data, compiling nothing", *words, "--published", cache="cold_b")
        watch.rows[-1]["met"] = set(Path("cold_b").rglob("*.nbc")) == compiled
        watch.shell("other parameters, compiling their priors", *words, cache="cold_b")
    if watch.wants("clm"):
        watch.shell("Jevons, cold", "clm", data.JEVONS, "--out", "clm", cache="cold_a", limit=5)


def _light_commands(watch, case, path, options, has_counts):
    watch.both(case, "check", path, **options)
    watch.both(case, "describe", path, **options)
    if has_counts:
        watch.both(case, "clm", path, out="clm", **options)


def _slow_commands(watch, case, path, options, person):
    """A fit of each of two models, and all that builds on them."""
    folders = [f"{Path(path).stem}_{model}" for model in ("log-normal", "weber")]
    watch.both(case, "fit", path, model="log-normal", out=folders[0], **options)
    watch.both(case, "mle", path, model="log-normal", out="mle", **options)
    if not watch.wants(*NEED_A_FIT):
        return
    for folder in (folder for folder in folders[: 1 + watch.wants("compare")] if not Path(folder).exists()):
        chosen = {"model": folder.rpartition("_")[2], "out": folder, "report": False}
        measure([*NUMEROSITY, "fit", *words_of([path], options | chosen)])
    watch.both(case, "report", folders[0])
    watch.both(case, "compare", folders, out="compare")
    watch.both(case, "place", folders[0], person)
    watch.both(case, "discrimination_curves" if "comparison" in case else "psychophysics", folders[0])


def _enlarged(tidy):
    """Ten times the people, each with trials drawn from a real person's."""
    trials, rng = pd.read_csv(tidy, dtype={"participant": str}), np.random.default_rng(811)
    copies = [trials.groupby("participant").sample(frac=1, replace=True, random_state=rng) for _ in range(LARGER)]
    if "count" in trials:
        copies = [trials.assign(count=rng.poisson(trials["count"]).clip(1)) for _ in range(LARGER)]
    named = [copy.assign(participant=copy["participant"] + f"_{place}") for place, copy in enumerate(copies)]
    file = tidy.with_stem(f"{tidy.stem}_larger")
    pd.concat(named).to_csv(file, index=False)
    return file


def _first_participant(tidy):
    trials, file = pd.read_csv(tidy), tidy.with_stem(f"{tidy.stem}_person")
    trials[trials["participant"] == trials["participant"][0]].assign(participant="new").to_csv(file, index=False)
    return file


REAL_DATA = Path(folder).resolve() if (folder := os.environ.get("NUMEROSITY_REAL_DATA")) else None
USUAL_PARTS = {"make": through_make, "simulated": on_simulated, "real": on_real, "cold": from_cold}
PARTS = USUAL_PARTS | {"sizes": extremes.sizes, "crowds": extremes.crowds, "grids": extremes.grids}


def main(*names):
    if unknown := set(names) - {*PARTS, *COMMANDS}:
        sys.exit(f"There is no part or command {', '.join(unknown)}. The parts are: {', '.join(PARTS)}.")
    watch = Stopwatch([name for name in names if name in COMMANDS])
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for part in [name for name in names if name in PARTS] or USUAL_PARTS:
            PARTS[part](watch)
        watch.in_python()
    if not watch.rows:
        sys.exit("Those parts have none of those commands.")
    conclude(watch.table())


if __name__ == "__main__":
    main(*sys.argv[1:])
