"""Simulation-based calibration of estimation and localization, which must pass, and of a spoilt likelihood."""

import pandas as pd
from common import conclude

import numerosity


def main():
    rows = []
    for task, count_twice in (("estimation", False), ("localization", False), ("estimation", True)):
        name = f"{task}_counted_twice" if count_twice else task
        result = numerosity.calibrate(task, f"results/calibrate/{name}", fits=200, count_twice=count_twice)
        table = result.table
        row = {"study": name, "converged": result.ranks["converged"].sum(), "least_p": f"{table['p_value'].min():.2g}"}
        row |= {"coverage_90": table["coverage_90"].mean(), "failed_quantities": (~table["passed"]).sum()}
        rows.append(row | {"met": result.passed != count_twice})
    conclude(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
