"""Does `compare` find the model that generated the trials? Ten simulated experiments for each of four models."""

import warnings

import pandas as pd
from common import conclude

import numerosity
from numerosity.analyses.studies.runner import run_jobs

MODELS = ("scene", "scene-variable", "number-line", "log-normal")
SETS, PARTICIPANTS = 10, 12


def compare_one(plan, index):
    models, participants = plan
    truth = models[index % len(models)]
    trials = numerosity.simulate("estimation", model=truth, participants=participants, seed=index)
    with warnings.catch_warnings(action="ignore", category=numerosity.ConvergenceWarning):
        fits = [numerosity.fit(trials, model=model, budget=40_000) for model in models]
    table = numerosity.compare([fit for fit in fits if fit.converged]).table.set_index("model")
    near = (-table["elpd_diff"] <= 2 * table["dse"]).to_dict()
    row = {"truth": truth, "first": table.index[0] == truth, "first_or_near": near.get(truth, False)}
    row |= {f"rejects {model}": not near.get(model, True) for model in models}
    return row | {"unconverged": len(models) - len(table)}


def main():
    rows = run_jobs(
        "Fitting every model to each simulated experiment", compare_one, (MODELS, PARTICIPANTS), SETS * len(MODELS)
    )
    table = pd.DataFrame(rows).groupby("truth", sort=False, as_index=False).sum()
    conclude(table.assign(met=table["first_or_near"] >= 0.9 * SETS))


if __name__ == "__main__":
    main()
