"""Where a fit's numbers come from the priors or the group, and not from the trials."""

import numpy as np
import pandas as pd

from numerosity.models.observers.observer import Seen

from ..problem.problem import Problem
from .fit import Fit
from .measures import natural_values

_DRAWS = 400
_NOTABLE_MASS = 0.05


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
