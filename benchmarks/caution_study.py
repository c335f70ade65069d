"""False alarms of the cautions on data from the model that is fitted."""

import sys

import numpy as np
import pandas as pd
from common import conclude

import numerosity
from numerosity.analyses.studies.runner import run_jobs

EFFECT = {"within": "load=high,low", "truth": {"beta_a": 4}}
SCENARIOS = {
    "estimation": ("estimation", {"participants": 12}, {}),
    "localization": ("localization", {"participants": 12}, {}),
    "one participant": ("estimation", {"participants": 1, "repeats": 6}, {}),
    "discrimination": ("discrimination", {"participants": 12, "durations_ms": 200}, {"model": "weber"}),
    "an effect on a alone": ("estimation", {"participants": 12, "repeats": 1, **EFFECT}, {"effect": "a ~ load"}),
}
CODES = ["misfit", "omitted_effect"]


def one_fit(names, index):
    name = names[index % len(names)]
    experiment, design, model = SCENARIOS[name]
    fit = numerosity.fit(numerosity.simulate(experiment, seed=1000 + index, **design, **model), **model)
    given = {caution["code"] for caution in fit.cautions}
    return {"scenario": name, "fits": 1, "converged": fit.converged} | {code: code in given for code in CODES}


def main(sets=60):
    names = list(SCENARIOS)
    rows = run_jobs("Fitting data from the model", one_fit, names, int(sets) * len(names))
    table = pd.DataFrame(rows).groupby("scenario", sort=False, as_index=False).sum()
    conclude(table.assign(met=np.max(table[CODES], axis=1) <= 0.05 * table["fits"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
