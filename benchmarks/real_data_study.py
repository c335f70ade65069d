"""Which model, and which grid, predicts other researchers' real trials best. They are not distributed with this."""

import os
import sys
from pathlib import Path

import numerosity

OUT = Path("results/real-data")
MODELS = ("scene", "scene-variable", "number-line", "log-normal", "weber", "power")
COLUMNS = ["model", "elpd", "elpd_diff", "dse", "dse_participants", "high_pareto_k"]


def rank(name, fits):
    print(
        f"\n{name}\n{numerosity.compare(fits, OUT / name).table[COLUMNS].round(1).to_string(index=False)}", flush=True
    )


def main(folder):
    for name in ("dots_100ms", "bars_150ms"):
        rank(name, [numerosity.fit(folder / f"{name}.csv", model=model) for model in MODELS])

    reading = {"no_header": True, "column": {"numerosity": 1, "response": 4}, "set": {"duration_ms": 100}}
    grids = {
        f"{cells} cells": numerosity.fit(folder / "dots-100ms-raw", cells=cells, **reading) for cells in (49, 100, 225)
    }
    rank("grids", grids)
    for name, fit in grids.items():
        print(
            name,
            fit.summary.set_index("parameter")["mean"][["bits", "alpha", "pg", "subitizing_limit"]].round(3).to_dict(),
        )

    columns = {"numerosity": "Nvalue", "duration_s": "time", "correct": "Accuracy"}
    fit = numerosity.fit(
        folder / "comparison-raw", OUT / "comparison", keep="TrialTypeN1S2=1", column=columns, set="numerosity_2=13"
    )
    trials = fit.predict()
    trials["predicted"] = trials["probability"].where(trials["correct"] == 1, 1 - trials["probability"])
    print(f"\ncomparison: {fit.verdict}\n{trials.groupby('numerosity')[['correct', 'predicted']].mean().round(3)}")


if __name__ == "__main__":
    main(
        Path(
            os.environ.get("NUMEROSITY_REAL_DATA") or sys.exit("Set NUMEROSITY_REAL_DATA to the folder of real trials.")
        )
    )
