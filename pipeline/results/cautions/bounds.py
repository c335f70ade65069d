"""Where the trials give only a bound."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from numerosity.models.observers.observer import Seen

from ...problem.problem import Problem
from ...support.caution import Caution
from ...support.wording import counted, some
from ..measures import natural_values
from ..posterior import Posterior
from ..quantities import participant_measures

_DRAWS = 400
_NOTABLE_MASS = 0.05


def saturated(posterior: Posterior) -> Iterator[Caution]:
    """The observer's own cautions, with the participants whom each concerns."""
    problem = posterior.problem
    if not problem.observer.cautions:
        return
    people, theta = pd.Index(problem.population.participants), np.moveaxis(posterior.some_thetas(_DRAWS), 1, 0)
    for task in problem.tasks:
        seen = _seen(problem, task)
        did_it = ~np.isnan(seen.shortest)
        found = problem.observer.cautions(natural_values(problem, task, theta), seen, problem.options.scene)
        for text, applies in found.items():
            if names := people[did_it & (applies.mean(axis=0) > _NOTABLE_MASS)].tolist():
                whom = f"{len(names):,} of {did_it.sum():,} participants in {task} ({some(names, 12)})"
                yield Caution(code="saturated", text=f"{text}: {whom}.")


def beyond_displays(posterior: Posterior) -> Iterator[Caution]:
    problem, summary = posterior.problem, posterior.summary
    quantities = participant_measures(problem, posterior.theta[:1, :1])
    of_group, of_people = (rows[rows["mean"].isna()] for rows in (summary.group, summary.participants))
    for task in problem.tasks:
        names = [name for name, quantity in quantities.items() if quantity.span and quantity.task == task]
        blank = of_group["parameter"][of_group["parameter"].isin(names)].tolist()
        people = of_people["participant"][of_people["parameter"].isin(names)].nunique()
        if blank or people:
            whose = [some(blank, 3)] if blank else []
            if people and problem.population.has_group:
                whose.append(f"some of the measures of {counted(people, 'participant')}")
            shown = problem.displays[task]
            yield Caution(
                code="extrapolated",
                text=f"There is no estimate, and at most a bound, for {' and for '.join(whose)}. They lie beyond what "
                f"the displays of {shown[0]} to {shown[-1]} items in {task} can show.",
            )


def _seen(problem: Problem, task: str) -> Seen:
    people = problem.population.participants
    rows = problem.trials.of_task(task).table.set_index("participant")
    exposures = rows[["duration_s"] if problem.options.known_standard else ["duration_s", "duration_2_s"]]
    shortest = exposures.min(axis=1).fillna(1.0).groupby("participant").min().reindex(people)
    longest = exposures.max(axis=1).fillna(1.0).groupby("participant").max().reindex(people)
    displays = rows[["numerosity"] if problem.options.known_standard else ["numerosity", "numerosity_2"]]
    shown = displays.max(axis=1).astype(int).groupby("participant").unique()
    numerosities = [shown.get(person, np.zeros(0, int)) for person in people]
    return Seen(shortest.to_numpy(), longest.to_numpy(), numerosities)
