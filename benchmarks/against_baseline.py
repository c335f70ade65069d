"""The whole wait and the speed of sampling, beside plain PyMC with nutpie and beside version 0.1.0.

Three sets are not distributed: NUMEROSITY_REAL_DATA names their folder. Four parts are slow in version 0.1.0, and run
only if they are named: `bars`, `wide`, `mle` and `apart`.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from contextlib import chdir
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from common import NUMEROSITY, conclude, measure
from earlier import COMMIT, earlier_command
from stopwatch import simulated, with_cache

from numerosity.data import GARCIA

HERE = Path(__file__).resolve().parent
REAL_DATA = Path(os.environ.get("NUMEROSITY_REAL_DATA", "")).resolve()
UNDISTRIBUTED = {
    "cues": REAL_DATA / "comparison_cues.csv",
    "estimates": REAL_DATA / "wide_estimates.csv",
    "bars": REAL_DATA / "bars-150ms-raw" / "processed_exp1.csv",
}
UNDISTRIBUTED |= {"wide": UNDISTRIBUTED["estimates"], "mle": UNDISTRIBUTED["cues"]}
TO_SUMMARY, WITH_REPORT, CPU = "seconds to a summary", "seconds with our report", "CPU-seconds"
ESS = "least ESS a second"
WHEN_NAMED = ("bars", "wide", "mle", "apart")
# For each part, measure and rival: how many times better we must be.
REQUIRED = {
    ("exp1", TO_SUMMARY, "PyMC"): 5,
    ("exp1", WITH_REPORT, "PyMC"): 3,
    ("exp1", ESS, "PyMC"): 10,
    ("exp2", TO_SUMMARY, "PyMC"): 20,
    ("exp2", ESS, "PyMC"): 30,
    ("garcia", TO_SUMMARY, "PyMC"): 2,
    ("garcia", ESS, "PyMC"): 3,
    ("cues", ESS, "PyMC"): 10,
    ("estimates", ESS, "PyMC"): 3,
    ("exp3", WITH_REPORT, COMMIT): 2,
    ("cold", WITH_REPORT, COMMIT): 1.5,
    ("sampling", f"{ESS}, exp1", COMMIT): 1,
    ("sampling", f"{ESS}, exp2", COMMIT): 1,
    **{(name, CPU, COMMIT): 3 for name in WHEN_NAMED},
}
MOST_MEGABYTES = 2000
REPEATS = 3
BARS_EFFECT = "--effect=bits ~ C(correct_space) + C(correct_width)"


def fit(program, *words, **options):
    """A fit's process and its least ESS a second. One that does not converge ends the benchmark."""
    out = Path(tempfile.mkdtemp(dir=".")) / "fit"
    process = measure([*program, "fit", *words, "--out", out], **options)
    run = json.loads((out / "run.json").read_text())
    shutil.rmtree(out.parent)
    return process, run["min_ess_bulk"] / run["sampling_seconds"]


@cache
def warm(program, *words):
    """Fill the caches that a fit with these words needs."""
    fit(program, *words, "--budget=1000", allowed=(0, 3))


@cache
def baseline(script, *words, **variables):
    return json.loads(measure([sys.executable, HERE / script, *words], env=os.environ | variables).output)


class Parts:
    """Each part yields, for a seed: a measure, the rival, our figure, theirs, and our process."""

    ours = tuple(NUMEROSITY)

    def __init__(self, earlier_folder):
        self.earlier_folder = earlier_folder

    @cached_property
    def earlier(self):
        return tuple(earlier_command(self.earlier_folder))

    @cached_property
    def both(self):
        """Each version's command, and the words that give it the paper's assumptions."""
        return (self.ours, ["--published"]), (self.earlier, [])

    def exp1(self, seed):
        trials = simulated("exp1", "--published", seed=seed)
        yield from self._experiment(trials)
        process, _ = fit(self.ours, trials, "--published")
        yield WITH_REPORT, "PyMC", process.seconds, baseline("baseline.py", trials)["process_seconds"], process

    def exp2(self, seed):
        yield from self._experiment(simulated("exp2", "--published", seed=seed))

    def garcia(self, seed):
        yield from self._real(GARCIA, ["--model=log-normal"], seed, "baseline_comparison.py", BASELINE_SEED=str(seed))

    def cues(self, seed):
        options = ["--model=log-normal", "--effect=gain ~ log(hull) + log(area)"]
        yield from self._real(UNDISTRIBUTED["cues"], options, seed, "baseline_comparison.py", "hull", "area")

    def estimates(self, seed):
        yield from self._real(UNDISTRIBUTED["estimates"], ["--model=two-regime"], seed, "baseline_estimates.py")

    def exp3(self, seed):
        """The two commands of `make fit-exp3`, with another seed for the trials."""
        found = []
        for program, words in self.both:
            warm(program, _few("exp3"), *words)
            simulating = measure([*program, "simulate", "exp3", *words, "--seed", seed, "--out", "exp3.csv"])
            process, _ = fit(program, "exp3.csv", *words)
            found.append(process._replace(seconds=simulating.seconds + process.seconds))
        yield WITH_REPORT, COMMIT, found[0].seconds, found[1].seconds, found[0]

    def cold(self, seed):
        trials, found = simulated("exp1", "--published", seed=seed), []
        for program, words in self.both:
            with tempfile.TemporaryDirectory(dir=".") as empty:
                found.append(fit(program, trials, *words, env=with_cache(empty))[0])
        yield WITH_REPORT, COMMIT, found[0].seconds, found[1].seconds, found[0]

    def sampling(self, seed):
        """Sampling lasts only a second, and its time varies by a quarter, so the versions take turns several times."""
        for experiment in ("exp1", "exp2"):
            trials, rates = simulated(experiment, "--published", seed=seed), []
            for _ in range(REPEATS):
                found = []
                for program, words in self.both:
                    warm(program, _few("exp1"), *words)
                    found.append(fit(program, trials, *words, "--no-report"))
                rates.append([rate for _, rate in found])
            yield f"{ESS}, {experiment}", COMMIT, *np.median(rates, axis=0), found[0][0]

    def bars(self, seed):
        found = []
        for program, words in self.both:
            warm(program, _ranked_bars(), BARS_EFFECT, *words)
            found.append(fit(program, _ranked_bars(), BARS_EFFECT, *words, "--seed", seed)[0])
        yield CPU, COMMIT, found[0].cpu_seconds, found[1].cpu_seconds, found[0]

    def wide(self, seed):
        """With its report, and with code that is compiled but no table for this grid."""
        found = []
        for program, words in self.both:
            with tempfile.TemporaryDirectory(dir=".") as empty:
                fit(program, _few("exp2"), *words, "--budget=1000", env=with_cache(empty), allowed=(0, 3))
                options = "--cells=225", "--seed", seed, *words
                found.append(fit(program, UNDISTRIBUTED["wide"], *options, env=with_cache(empty))[0])
        yield CPU, COMMIT, found[0].cpu_seconds, found[1].cpu_seconds, found[0]

    def mle(self, seed):
        found = []
        for program, words in self.both:
            command = [*program, "mle", "--model=weber", "--cells=64", *words, "--out=mle"]
            measure([*command, _few("discrimination")])
            found.append(measure([*command, UNDISTRIBUTED["mle"]]))
            shutil.rmtree("mle")
        yield CPU, COMMIT, found[0].cpu_seconds, found[1].cpu_seconds, found[0]

    def apart(self, seed):
        """The section of a two-task report that fits each of 1,000 people alone. It needs no converged fit."""
        trials = simulated("exp3", "--published", "--participants=1000", seed=seed)
        found = []
        for program, words in self.both:
            warm(program, _few("exp3"), *words)
            measure([*program, "fit", trials, *words, "--budget=100", "--no-report", "--out=joint"], allowed=(0, 3))
            found.append(measure([program[0], HERE / "tasks_apart.py", "joint"]))
            shutil.rmtree("joint")
        yield CPU, COMMIT, float(found[0].output), float(found[1].output), found[0]

    def _experiment(self, trials):
        warm(self.ours, _few("exp1"), "--published")
        _warm_baseline()
        yield from self._beside(baseline("baseline.py", trials), trials, "--published")

    def _real(self, trials, options, seed, script, *cues, **variables):
        """A baseline that is given no seed runs once, however many seeds ours has."""
        warm(self.ours, trials, *options, "--keep-everyone", "--no-report")
        baseline(script, trials, *cues, BASELINE_WARMING="1")
        theirs = baseline(script, trials, *cues, **variables)
        yield from self._beside(theirs, trials, *options, "--keep-everyone", "--seed", seed)

    def _beside(self, theirs, *words):
        process, ess_a_second = fit(self.ours, *words, "--no-report")
        print(f"The baseline's worst R-hat is {theirs['max_r_hat']:.3f}.", file=sys.stderr)
        yield TO_SUMMARY, "PyMC", process.seconds, theirs["process_seconds"], process
        yield ESS, "PyMC", ess_a_second, theirs["ess_per_second"], process


@cache
def _warm_baseline():
    """On other trials than those that are timed, as ours is."""
    baseline("baseline.py", simulated("exp1", "--published", seed=0), BASELINE_WARMING="1")


@cache
def _few(experiment):
    return simulated(experiment, "--published", "--participants=12")


@cache
def _ranked_bars():
    """The spacings are too many for a factor, so they are ranked within each number and width of bars."""
    rows = pd.read_csv(UNDISTRIBUTED["bars"]).round({"correct_space": 3})
    rows["correct_space"] = rows.groupby(["correct_num", "correct_width"])["correct_space"].rank("dense").astype(int)
    names = {"subID": "participant", "correct_num": "numerosity", "response_num": "response"}
    rows = rows[[*names, "correct_width", "correct_space"]].rename(columns=names)
    rows.assign(duration_s=0.15).to_csv("bars.csv", index=False)
    return "bars.csv"


def rows_of(parts, name, seeds):
    if name in UNDISTRIBUTED and not UNDISTRIBUTED[name].is_file():
        print(f"Skipping {name}: NUMEROSITY_REAL_DATA has no {UNDISTRIBUTED[name].name}.", file=sys.stderr)
        return
    for seed in seeds:
        for what, rival, ours, theirs, process in getattr(parts, name)(seed):
            ratio = ours / theirs if what.startswith(ESS) else theirs / ours
            print(f"{name}, seed {seed}, {what}: {ours:,.2f}, and {rival} {theirs:,.2f}", file=sys.stderr)
            figures = {"ours": ours, "theirs": theirs, "ratio": ratio, "megabytes": process.megabytes}
            yield {"part": name, "measure": what, "rival": rival} | figures


def main():
    names = list(dict.fromkeys(name for name, _, _ in REQUIRED))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(names)}")
    parser.add_argument("--seeds", nargs="+", type=int, default=[701, 702, 703])
    parser.add_argument("--earlier", type=Path, help=f"a checkout of commit {COMMIT}; otherwise one is made")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(names):
        parser.error(f"there is no part {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        parts = Parts((given.earlier or Path(folder) / "earlier").resolve())
        with chdir(folder):
            wanted = given.parts or [name for name in names if name not in WHEN_NAMED]
            rows = [row for name in wanted for row in rows_of(parts, name, given.seeds)]
    if not rows:
        sys.exit("Nothing was measured.")
    table = pd.DataFrame(rows).groupby(["part", "measure", "rival"], sort=False).median()
    table["required"] = [REQUIRED.get(key, np.nan) for key in table.index]
    table["met"] = ~(table["ratio"] < table["required"]) & (table["megabytes"] < MOST_MEGABYTES)
    print(f"Medians over seeds {', '.join(map(str, given.seeds))}, of the simulated trials or else of the samplers:")
    conclude(table.reset_index())


if __name__ == "__main__":
    main()
