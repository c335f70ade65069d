"""Check `mle` of the scene model against a dense grid: python benchmarks/dense_grid.py [REAL_DATA_FOLDER]

In estimation and localization the log-likelihood is a sum over durations, so it is tabulated for each duration at
every 0.1 bit, 0.01 of alpha and 41 rates of guessing, and then summed over 1,500 values of a by 401 of k. Pairs of
alpha and pg that cannot come within 1 nat of the estimate, even with a free capacity at each duration, are skipped.
Discrimination adds the bias, and gets a lattice over the whole range and finer ones around its best points.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numba
import numpy as np
import pandas as pd
from scipy.special import logit

from numerosity.analyses.simulate import simulate
from numerosity.analyses.studies.recovery_jobs import simulated_population
from numerosity.inference.maximum_likelihood import estimate, search_ranges
from numerosity.problem.intake import read_for_model
from numerosity.problem.options import ModelOptions
from numerosity.problem.problem import Problem
from numerosity.problem.settings import Settings
from numerosity.support.messages import silence

PUBLISHED = ModelOptions(published=True)
BITS = np.arange(0, 49.2, 0.1)
ALPHAS = np.arange(1, 100) / 100
GUESSING = np.r_[1e-12, np.linspace(0, 1, 42)[1:-1] ** 2]
A, K = np.arange(0.1, 150.05, 0.1).clip(0.5), np.linspace(-0.5, 1.5, 401)


def problem_of(data, task=None, **options):
    trials = read_for_model(data, Settings.of(published=True, **options))
    return Problem.of(trials.of_task(task) if task else trials, PUBLISHED)


def alone(problem, person):
    table = problem.trials.table
    return replace(problem.trials, table=table[table["participant"] == person])


def table_of_one_duration(trials):
    """The log-likelihood along (pg, alpha, bits)."""
    likelihood = Problem.of(trials, PUBLISHED).likelihood
    alpha, bits = np.meshgrid(logit(ALPHAS), BITS, indexing="ij")
    model = likelihood.by_row(np.stack([bits, alpha, np.full_like(bits, -700)], -1)[..., None])
    guess = likelihood.by_row(np.array([[1.0], [0.0], [700.0]]))
    model, guess, weights = (values.astype(np.float32) for values in (model, guess, likelihood.weights))
    return np.array([np.log((1 - pg) * model + pg * guess) @ weights for pg in GUESSING.astype(np.float32)])


@numba.njit
def best_node(tables, durations, least):
    best, at = -np.inf, np.zeros(4)
    growth = durations ** K.reshape(-1, 1)
    for g in range(len(GUESSING)):
        for i in range(len(ALPHAS)):
            curves = tables[:, g, i]
            if sum([curve.max() for curve in curves]) < max(least, best):
                continue
            for j in range(len(K)):
                for a in A:
                    total = 0.0
                    for d in range(len(durations)):
                        place = min(a * growth[j, d] * 10, len(BITS) - 1.000001)
                        below = int(place)
                        total += curves[d, below] + (place - below) * (curves[d, below + 1] - curves[d, below])
                    if total > best:
                        best, at = total, np.array([a, K[j], ALPHAS[i], GUESSING[g]])
    return at


def tabulated_maximum(trials, least):
    by_duration = trials.table.groupby("duration_s")
    tables = np.array([table_of_one_duration(replace(trials, table=rows)) for _, rows in by_duration])
    if len(tables) == 1:
        return tables.max()
    a, k, alpha, pg = best_node(tables, np.array(list(by_duration.groups)), least)
    theta = np.array([[a], [k], [logit(alpha)], [logit(pg)]])
    return Problem.of(trials, PUBLISHED).likelihood.by_participant(theta).item()


def lattice_maximum(trials, least):
    problem = Problem.of(trials, PUBLISHED)
    lower, upper = np.array(list(search_ranges(problem).values())).T
    lower[0], upper[0] = np.log([lower[0], upper[0]])

    def heights(points):
        log_a, k, alpha, pg, bias = (lower + points * (upper - lower)).T
        theta = np.stack([np.exp(log_a), k, logit(alpha), logit(pg.clip(1e-12, 1 - 1e-12)), bias], 1)
        return problem.likelihood.by_participant(theta[..., None])[:, 0]

    def lattice(*axes):
        return np.stack(np.meshgrid(*axes), -1).reshape(-1, 5)

    points = lattice(*(np.linspace(0, 1, count) for count in (30, 11, 9, 6, 13)))
    for step in 0.06 * 0.6 ** np.arange(14):
        best = points[np.argsort(-heights(points))[:40]]
        points = np.unique((best[:, None] + lattice(*[[-step, 0, step]] * 5)).reshape(-1, 5).clip(0, 1), axis=0)
    return heights(points).max()


def main(real_data, most=20):
    problems = {
        "Experiment 1": problem_of(simulate("exp1", published=True)),
        "Experiment 2": problem_of(simulate("exp2", published=True)),
        **{
            f"Experiment 3, {task}": problem_of(simulate("exp3", published=True), task)
            for task in ("estimation", "localization")
        },
        **{f"recovery, {task}": simulated_population(task, most, 1)[0] for task in ("estimation", "localization")},
    }
    problems = {name: Problem.of(problem.trials, PUBLISHED) for name, problem in problems.items()}
    if real_data:
        problems |= {name: problem_of(real_data / name) for name in ("dots_100ms.csv", "bars_150ms.csv")}
        problems["comparison-raw"] = problem_of(
            real_data / "comparison-raw",
            keep="TrialTypeN1S2=1",
            column=["numerosity=Nvalue", "duration_s=time", "correct=Accuracy"],
            set="numerosity_2=13",
        )
    print("data,participants,most_below_grid,median_above_grid")
    for name, problem in problems.items():
        on_grid = lattice_maximum if problem.trials.tasks == ["discrimination"] else tabulated_maximum
        found = estimate(problem)["log_likelihood"].head(most)
        lead = found - pd.Series({person: on_grid(alone(problem, person), top - 1) for person, top in found.items()})
        print(f'"{name}",{len(lead)},{max(0, -lead.min()):.5f},{lead.median():.5f}', flush=True)


if __name__ == "__main__":
    with silence():
        main(Path(sys.argv[1]) if sys.argv[1:] else None)
