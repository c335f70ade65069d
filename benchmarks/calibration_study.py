"""Simulation-based calibration of each task, which must pass, and of a spoilt likelihood.

Usage: calibration_study.py [STUDY...]
"""

import sys

import pandas as pd
from common import conclude

import numerosity

STUDIES = {
    "estimation": {"experiment": "estimation"},
    "wide_estimates": {
        "experiment": "estimation",
        "model": "two-regime",
        "numerosities": (1, 2, 3, 4, 5, 6, 8, 12, 20, 45, 110),
        "durations_ms": 200,
        "repeats": 6,
    },
    "localization": {"experiment": "localization"},
    "comparison_with_cue": {
        "experiment": "discrimination",
        "model": "weber",
        "effect": "gain ~ log(hull)",
        "truth": {"beta_log_gain": 0.2},
        "standard": 20,
        "numerosities": (10, 14, 16, 18, 22, 25, 29, 40),
    },
    "estimation_counted_twice": {"experiment": "estimation", "count_twice": True},
}


def main(names):
    if unknown := set(names) - set(STUDIES):
        sys.exit(f"There is no study {min(unknown)}. Choose among: {', '.join(STUDIES)}.")
    rows = []
    for name in names:
        result = numerosity.calibrate(out=f"results/calibrate/{name}", fits=200, **STUDIES[name])
        table = result.table
        row = {"study": name, "converged": result.ranks["converged"].sum(), "least_p": f"{table['p_value'].min():.2g}"}
        row |= {"coverage_90": table["coverage_90"].mean(), "failed_quantities": (~table["passed"]).sum()}
        rows.append(row | {"met": result.passed != STUDIES[name].get("count_twice", False)})
    conclude(pd.DataFrame(rows))


if __name__ == "__main__":
    main(sys.argv[1:] or list(STUDIES))
