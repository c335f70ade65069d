"""Whether reported reliabilities foretell how well the same simulated people's estimates agree on a retest."""

import sys

import numpy as np
import pandas as pd
from common import conclude

import numerosity
from numerosity.analyses.studies.runner import run_jobs

MODEL = {"model": "log-normal", "effect": "gain ~ log(hull)"}
REPEATS = (4, 20)
TOLERANCE = 0.1


def test_and_retest(repeats, index):
    each = repeats[index % len(repeats)]
    trials = numerosity.simulate(
        "discrimination", participants=100, durations_ms=200, repeats=2 * each, seed=2000 + index, **MODEL
    )
    half = trials.groupby(["participant", "numerosity"]).cumcount() % 2
    test, retest = (numerosity.fit(trials[half == session], **MODEL) for session in (0, 1))
    first, second = (
        fit.participants.pivot(index="participant", columns="parameter", values="mean") for fit in (test, retest)
    )
    reported = test.summary.set_index("parameter")["mean"]
    return [
        {
            "trials_each": len(test.trials.table) // 100,
            "parameter": name,
            "reported": reported[f"reliability[{name}]"],
            "retest_r": first[name].corr(second[name]),
        }
        for name in first
        if f"reliability[{name}]" in reported
    ]


def main(sets=10):
    found = run_jobs("Fitting tests and retests", test_and_retest, REPEATS, int(sets) * len(REPEATS))
    table = (
        pd.DataFrame([row for rows in found for row in rows])
        .groupby(["trials_each", "parameter"], as_index=False)
        .mean()
    )
    conclude(table.assign(met=np.abs(table["reported"] - table["retest_r"]) < TOLERANCE))


if __name__ == "__main__":
    main(*sys.argv[1:])
