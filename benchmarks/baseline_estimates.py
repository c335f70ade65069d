"""The speed baseline for estimates: two-regime, with rounding and range guesses, in plain PyMC, sampled by nutpie.

Usage: python baseline_estimates.py TIDY.csv
The file has participant, numerosity, duration_s (several) and response. Prints one JSON line.
"""

import time

STARTED = time.perf_counter()

import sys

import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
from nutpie_run import sample_and_print
from scipy import stats

# The mean and sd of each mean's prior, and the scale of each sigma's.
PRIORS = {
    "log_scale": (0, 0.5, 0.3),
    "gamma": (0.85, 0.3, 0.3),
    "log_w": (-1.6, 1, 0.7),
    "log_transition": (1.6, 0.7, 0.7),
    "scale_exposure": (0, 0.3, 0.1),
    "w_exposure": (0, 0.3, 0.1),
    "transition_exposure": (0, 0.3, 0.1),
    "logit_pg": (-2, 2, 1.5),
    "log_rounding": (3.3, 0.7, 0.7),
    "logit_prior_share": (-2.2, 2.5, 1),
}
GRAINS = (1, 5, 10, 50)


def guesses(shown, answers):
    """Each answer's probability about the numerosities shown, and under the prior over counts."""
    counts = np.arange(1, max(49, 3 * shown.max()) + 1)
    edges = np.where(answers == 1, 0, answers - 0.5), answers + 0.5
    lower, upper = (stats.lognorm.cdf(edge[:, None], 0.35, scale=shown).mean(axis=1) for edge in edges)
    return upper - lower, (answers <= counts[-1]) / answers**2 / np.sum(1 / counts**2)


def main(path):
    trials = pd.read_csv(path)
    who, people = pd.factorize(trials.participant)
    answers, log_n = trials.response.to_numpy(), np.log(trials.numerosity.to_numpy())
    longer = np.log(trials.duration_s.to_numpy() / 0.2)
    prior_mean, prior_sd, prior_scale = np.transpose(list(PRIORS.values()))
    with pm.Model() as model:
        mu, sigma = pm.Normal("mu", prior_mean, prior_sd), pm.HalfNormal("sigma", prior_scale)
        theta = pm.Deterministic("theta", mu + sigma * pm.Normal("z", shape=(len(people), len(PRIORS))))
        own = {name: theta[:, place][who] for place, name in enumerate(PRIORS)}
        on = pm.math.sigmoid(3.5 * (log_n - own["log_transition"] - own["transition_exposure"] * longer))
        bias = own["log_scale"] + own["scale_exposure"] * longer + (own["gamma"] - 1) * (log_n - np.log(10))
        mean = log_n + on * bias
        precision = np.pi / np.sqrt(3) / (on * pt.exp(own["log_w"] + own["w_exposure"] * longer) + 0.02)
        x = pt.exp(3 * (own["log_rounding"] - log_n))
        at_least = [pt.ones_like(x), 1 / (1 + x), 1 / (1 + 17 * x), 1 / (1 + 4000 * x), pt.zeros_like(x)]
        seen = pt.zeros_like(x)
        for place, grain in enumerate(GRAINS):
            # Only the answers that are multiples of a grain pay for it.
            some = np.flatnonzero(answers % grain == 0)
            bounds = np.where(answers[some] == grain, 1e-9, answers[some] - grain / 2), answers[some] + grain / 2
            lower, upper = (pm.math.sigmoid((np.log(bound) - mean[some]) * precision[some]) for bound in bounds)
            term = (at_least[place] - at_least[place + 1])[some] * (upper - lower)
            seen = term if grain == 1 else seen[some].inc(term)
        pg, share = (pm.math.sigmoid(theta[:, list(PRIORS).index(name)])[who] for name in ("logit_pg", "logit_prior_share"))
        in_range, from_prior = guesses(trials.numerosity.to_numpy(), answers)
        pm.Potential("trials", pt.log((1 - pg) * seen + pg * (in_range + share * (from_prior - in_range))).sum())
    sample_and_print(model, PRIORS, STARTED)


if __name__ == "__main__":
    main(*sys.argv[1:])
