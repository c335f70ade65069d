"""The default sampler against NUTS on Experiments 1 and 2, under the default priors and changed ones."""

import warnings

import arviz_stats
import numpy as np
import pandas as pd
from common import conclude

import numerosity

PRIORS = {"default": {}, "changed": {"mu_a": "Normal(30, 0.5)", "sigma_logit_alpha": "Gamma(20, 40)"}}
NUTS_STEPS = {"exp1": 1500, "exp2": 1000}
# About 400 means are compared in each row, so the largest of their errors reaches 3 by chance.
MOST_ERRORS = 4.5


def means_and_errors(fit):
    draws = np.concatenate([fit.group, fit.theta.reshape(*fit.group.shape[:2], -1)], axis=2)
    return draws.mean(axis=(0, 1)), arviz_stats.mcse(draws, chain_axis=0, draw_axis=1), draws.std(axis=(0, 1))


def main():
    warnings.simplefilter("ignore", numerosity.ConvergenceWarning)
    rows = []
    for experiment in ("exp1", "exp2"):
        trials = numerosity.simulate(experiment)
        for name, prior in PRIORS.items():
            ours, nuts = (
                numerosity.fit(trials, prior=prior),
                numerosity.fit(trials, prior=prior, sampler="nuts", budget=NUTS_STEPS[experiment]),
            )
            (mean, error, sd), (their_mean, their_error, their_sd) = means_and_errors(ours), means_and_errors(nuts)
            z = np.abs(mean - their_mean) / np.hypot(error, their_error)
            row = {"experiment": experiment, "priors": name, "mu_a": mean[0], "nuts_mu_a": their_mean[0]}
            row |= {"group_max_z": z[:8].max(), "all_max_z": z.max(), "all_rms_z": np.sqrt(np.mean(z**2))}
            row |= {
                "sd_ratio": np.median(sd / their_sd),
                "nuts_r_hat": nuts.run["max_r_hat"],
                "nuts_s": nuts.run["sampling_seconds"],
            }
            rows.append(row | {"met": ours.converged and z.max() < MOST_ERRORS})
            print(rows[-1], flush=True)
    conclude(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
