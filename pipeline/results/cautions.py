"""Where a fit's numbers come from the priors or the group, and not from the trials."""

import numpy as np
import pandas as pd

from numerosity.models.observers.observer import Seen

from ..problem.problem import Problem
from .fit import Fit
from .measures import natural_values
from .quantities import group_variables, participant_measures, sampled_variables

_DRAWS = 400
_NOTABLE_MASS = 0.05
NOTABLE_SHIFT = 0.25


def uninformed(fit: Fit) -> list[str]:
    """Sentences on saturated participants, mass at the grid's edge, and parameters that the trials hardly narrowed."""
    found = [sentence for task in fit.trials.tasks for sentence in _at_the_edge(fit, task)]
    found += _at_the_ceiling(fit)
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
            spread = fit.group[..., population.sigmas][..., place]
            vague = fit.theta[..., place, :].std(axis=(0, 1)) > 0.9 * np.sqrt(np.mean(spread**2))
            if vague.mean() > 0.5:
                found.append(
                    f"For {vague.sum():,} of {len(vague):,} participants, their own trials hardly narrow {name} "
                    "beyond the group's distribution. Differences between them in it mean little."
                )
    return found


def _at_the_edge(fit: Fit, task: str) -> list[str]:
    problem = fit.problem
    if not problem.observer.cautions:
        return []
    values = natural_values(problem, task, np.moveaxis(fit.some_thetas(_DRAWS), 1, 0))
    people, found = pd.Index(problem.population.participants), []
    for text, applies in problem.observer.cautions(values, _seen(problem, task), problem.options.scene).items():
        names = people[applies.mean(axis=0) > _NOTABLE_MASS].tolist()
        if names:
            listed = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
            found.append(f"{text}: {len(names):,} of {len(people):,} participants in {task} ({listed}).")
    return found


def _seen(problem: Problem, task: str) -> Seen:
    people = problem.population.participants
    rows = problem.trials.of_task(task).table.set_index("participant")
    durations = rows["duration_s"].fillna(1.0).groupby("participant").agg(["min", "max"]).reindex(people)
    displays = rows[["numerosity"] if problem.options.known_standard else ["numerosity", "numerosity_2"]]
    shown = displays.max(axis=1).astype(int).groupby("participant").unique()
    numerosities = [shown.get(person, np.zeros(0, int)) for person in people]
    return Seen(durations["min"].to_numpy(), durations["max"].to_numpy(), numerosities)


def _at_the_ceiling(fit: Fit) -> list[str]:
    reached: dict[int, list[str]] = {}
    for name, quantity in participant_measures(fit.problem, fit.theta[:1, :1]).items():
        ceiling, rows = quantity.measure.ceiling, fit.participants[fit.participants["parameter"] == name]
        if ceiling and (rows["upper"] >= ceiling).any():
            reached.setdefault(ceiling, []).append(quantity.measure.name.replace("_", " "))
    return [f"A {' or '.join(dict.fromkeys(names))} of {top} means {top} or more." for top, names in reached.items()]


def prior_sensitivity(fit: Fit) -> pd.DataFrame:
    """How far each posterior mean moves, in posterior sd, when all priors are raised to the powers 1/2 and 2.

    The draws are reweighted by Pareto-smoothed importance sampling. A high Pareto k says that the posterior moves
    too far for that to measure.
    """
    from arviz_stats.base import array_stats

    from ..inference.hierarchy import log_prior

    problem, group = fit.problem, fit.group.reshape(-1, fit.group.shape[-1])
    density = log_prior(problem, group)
    named = (group_variables if problem.population.has_group else sampled_variables)(problem, group)
    table = pd.DataFrame({"parameter": list(named)})
    draws = np.array([quantity.draws for quantity in named.values()])
    for name, power in (("wider", 0.5), ("narrower", 2.0)):
        # psislw takes log-likelihoods, whose negatives are the log-ratios.
        log_weights, pareto_k = array_stats.psislw(-(power - 1) * density)
        table[name] = (draws @ np.exp(log_weights) - draws.mean(axis=1)) / draws.std(axis=1)
        table["reliable"] = table.get("reliable", True) & bool(pareto_k < 0.7)
    return table
