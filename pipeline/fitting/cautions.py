"""Where a fit's numbers come from the priors or the group, and not from the trials."""

import numpy as np
import pandas as pd

from numerosity.fitting.quantities import group_variables, sampled_variables
from numerosity.fitting.result import Fit
from numerosity.measures import capacity, largest_subitizing, natural_values
from numerosity.models.grid import ALPHAS

_DRAWS = 400
_NOTABLE_MASS = 0.05
NOTABLE_SHIFT = 0.25


def uninformed(fit: Fit) -> list[str]:
    """Sentences on saturated participants, mass at the grid's edge, and parameters that the trials hardly narrowed."""
    found = [sentence for task in fit.trials.tasks for sentence in _at_the_edge(fit, task)]
    problem, population = fit.problem, fit.problem.population
    for variable in population.group_variables:
        prior = problem.priors[variable.name]
        for name, place in variable.labelled_places().items():
            sd = fit.group[..., place].std()
            if prior.family in ("Normal", "HalfNormal") and sd > 0.4 * prior.arguments["sigma"]:
                found.append(f"{name} owes much to its prior, {prior}: its posterior sd is still {sd:.2g}.")
            elif variable.kind == "correlation" and sd > 0.4:
                found.append(f"The trials say little about {name}: its interval covers most of -1 to 1.")
    for variable in population.participant_variables if population.has_group else []:
        for name, place in variable.labelled_places().items():
            spread = fit.group[..., len(population.coefficients) + place]
            vague = fit.theta[..., place, :].std(axis=(0, 1)) > 0.9 * np.sqrt(np.mean(spread**2))
            if vague.mean() > 0.5:
                found.append(
                    f"For {vague.sum():,} of {len(vague):,} participants, their own trials hardly narrow {name} "
                    "beyond the group's distribution. Differences between them in it mean little."
                )
    return found


def _at_the_edge(fit: Fit, task: str) -> list[str]:
    problem = fit.problem
    if not problem.observer.uses_grid:
        return []
    values = natural_values(problem, task, np.moveaxis(fit.some_thetas(_DRAWS), 1, 0))
    people, scene = pd.Index(problem.population.participants), problem.options.scene
    rows = fit.trials.table.query("task == @task").fillna({"duration_s": 1.0})
    shown = ["numerosity"] if problem.options.known_standard else ["numerosity", "numerosity_2"]
    needs = rows[shown].max(axis=1).astype(int).map({n: scene.saturation_bits(n) for n in range(1, scene.cells + 1)})
    each = rows.assign(needs=needs).groupby("participant")
    needed = each["needs"].max().reindex(people).to_numpy()
    ends = [
        capacity(problem, values, end.reindex(people).to_numpy())
        for end in (each["duration_s"].min(), each["duration_s"].max())
    ]
    least, most = np.minimum(*ends), np.maximum(*ends)
    always, sometimes = least >= needed, (most >= needed) & (least < needed)
    off_grid = (values["alpha"] < ALPHAS[0]) | (values["alpha"] > ALPHAS[-1])
    edges = {
        "Capacity may cover every display (saturation), so it has only a lower bound and alpha is unknown": always,
        "Capacity may cover every display at one of the durations, "
        "where the trials give it only a lower bound": sometimes,
        "Capacity may be 0 bits, the edge of the grid, where answers do not depend on the display": least <= 0,
        "alpha may lie beyond the grid (0.01 to 0.99), where all values predict alike": off_grid,
    }
    found = []
    for text, beyond in edges.items():
        names = people[beyond.mean(axis=0) > _NOTABLE_MASS].tolist()
        if names:
            listed = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
            found.append(f"{text}: {len(names):,} of {len(people):,} participants in {task} ({listed}).")
    limits = fit.participants[fit.participants["parameter"].str.startswith("subitizing")]
    if task == fit.trials.tasks[-1] and (limits["upper"] >= (ceiling := largest_subitizing(problem))).any():
        found.append(f"A subitizing range or limit of {ceiling} means {ceiling} or more.")
    return found


def prior_sensitivity(fit: Fit) -> pd.DataFrame:
    """How far each posterior mean moves, in posterior sd, when all priors are raised to the powers 1/2 and 2.

    The draws are reweighted by Pareto-smoothed importance sampling. A high Pareto k says that the posterior moves
    too far for that to measure.
    """
    from arviz_stats.base import array_stats

    from numerosity.sampling.model import log_prior

    problem, group = fit.problem, fit.group.reshape(-1, fit.group.shape[-1])
    density = log_prior(problem, group)
    named = (group_variables if problem.population.has_group else sampled_variables)(problem, group)
    table = pd.DataFrame({"parameter": list(named)})
    draws = np.array(list(named.values()))
    for name, power in (("wider", 0.5), ("narrower", 2.0)):
        # psislw takes log-likelihoods, whose negatives are the log-ratios.
        log_weights, pareto_k = array_stats.psislw(-(power - 1) * density)
        table[name] = (draws @ np.exp(log_weights) - draws.mean(axis=1)) / draws.std(axis=1)
        table["reliable"] = table.get("reliable", True) & bool(pareto_k < 0.7)
    return table
