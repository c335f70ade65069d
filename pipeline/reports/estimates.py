"""The report's group estimates, beside the published ones."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.ticker import NullLocator

from numerosity.data.experiments import Experiment, with_tasks
from numerosity.models.observers.scene_solver import Scene
from numerosity.models.population import label

from ..problem.problem import Problem
from ..results import quantities
from ..results.contrasts import by_condition, contrasts
from ..results.cues import cue_weights
from ..results.fit import Fit
from ..results.measures import People, at_exposure, natural_values, reported_durations
from ..results.psychometric import picks_larger, usual_standard
from ..support.page import COLOURS, Page, number, panels

_MOST_LINES = 200
_MOST_OPEN_ROWS = 12


def estimate_table(fit: Fit, named: quantities.Quantities) -> pd.DataFrame:
    """Those of the quantities that the fit stored, indexed by name."""
    rows = fit.summary.set_index("parameter")
    names = [name for name in named if name in rows.index]
    cells = [estimate_text(rows.loc[name], named[name].measure.is_whole) for name in names]
    return pd.DataFrame({"Parameter": names, "Mean [95% interval]": cells}, index=names)


def estimate_text(row: pd.Series, is_whole: bool) -> str:
    """An estimate with its interval. What the displays cannot give is blank in the summary."""
    mean, lower, upper = row["mean"], row["lower"], row["upper"]
    if np.isnan(mean) and np.isnan(lower) == np.isnan(upper):
        return "not known from these displays"
    if np.isnan(mean):
        return f"{number(upper)} or less" if np.isnan(lower) else f"{number(lower)} or more"
    ends = ["beyond the displays" if np.isnan(end) else number(end) for end in (lower, upper)]
    return f"{number(round(mean) if is_whole else mean)} [{', '.join(ends)}]"


def add_estimates(page: Page, fit: Fit) -> None:
    problem, group = fit.problem, fit.group[:1]
    named = quantities.group_in_natural_units(problem, group) | cue_weights(problem, group)
    table = estimate_table(fit, named)
    table.insert(2, "Meaning", [named[name].measure.description for name in table.index])
    caption = "The typical (median) participant" if problem.population.has_group else "This participant"
    caption += ", averaged over conditions." if problem.effects else "."
    if problem.observer.has_cells:
        caption += f" Bits are on a grid of {problem.options.grid} cells, and compare only with bits on that grid."
    if experiment := _comparable_experiment(fit):
        table["Published"] = table["Parameter"].map(_published(fit, experiment))
        caption += (
            f" Published: {experiment.kind_of_estimate} in {experiment.title} of Cheyette, Wu & Piantadosi (2024), "
            "with 1 to 15 cells of a 7 x 7 grid; their bits are computed from their a and k."
        )
    page.table(table, caption)
    for task in (task for task in problem.tasks if picks_larger(problem, task) and fit.run["format_version"] > 1):
        page.text(_about_comparisons(problem, task))
    if problem.fixed:
        page.text(f"Held fixed: {', '.join(f'{name} = {value:g}' for name, value in problem.options.fix.items())}.")
    if variables := quantities.group_variables(problem, group):
        page.table(
            estimate_table(fit, variables),
            "The group's variables on the model's own scale: means (mu), spreads between participants (sigma), "
            "and any effects (beta) and correlations across tasks (rho)",
            folded=True,
        )


def _about_comparisons(problem: Problem, task: str) -> str:
    form = problem.observer.comparison
    text = f"w is that of {form.definition}. " if form else ""
    text += "pg is the lapse rate: the share of trials answered at random, half of which are right. "
    against = "" if form else f", against a second display of {usual_standard(problem, task)} items"
    return text + f"pse and jnd leave out lapses, and are for displays with equal exposures and cues{against}."


def add_conditions(page: Page, fit: Fit) -> None:
    table = estimate_table(fit, by_condition(fit.problem, fit.group[:1]))
    if len(table):
        page.table(table, "The typical participant in each condition", folded=len(table) > _MOST_OPEN_ROWS)


def add_contrasts(page: Page, fit: Fit) -> None:
    problem = fit.problem
    averaged = problem.population.has_group and fit.run["format_version"] > 1
    named = contrasts(problem, fit.group, averaged=averaged)
    if not named:
        return
    page.heading("Differences")
    table = estimate_table(fit, named)
    table["Probability above 0"] = [_probability(named[name].draws) for name in table.index]
    caption = "In a row for 'A vs B', the value is A minus B, in natural units, for the typical participant."
    caption += " Other predictors are held at their averages."
    if any(quantity.measure.counts_items for quantity in named.values()):
        caption += (
            " Differences in the subitizing limit are averaged over the population."
            if averaged
            else " One person's subitizing limit rises in steps, so rest conclusions on the other rows."
        )
    page.table(table, caption)
    variables, informed = quantities.group_variables(problem, fit.group[:1]), quantities.informed_variables(problem)
    if correlations := {v.name: variables[v.name] for v in informed if v.kind == "correlation"}:
        page.table(
            estimate_table(fit, correlations), "Correlation of each parameter across the two tasks, between people"
        )
    if interactions := {name: variables[name] for name in _interactions(problem)}:
        page.table(
            estimate_table(fit, interactions), "Interactions: differences of differences, on the model's own scale"
        )


def _interactions(problem: Problem) -> Iterator[str]:
    population = problem.population
    for variable in (variable for variable in population.group_variables if variable.kind == "effect"):
        for name, place in variable.labelled_places().items():
            term = population.coefficients[place].label(population.columns)
            if term not in problem.effects[variable.parameter.name].main_terms:
                yield name


def add_capacity(page: Page, fit: Fit) -> None:
    problem = fit.problem
    if not (problem.observer.table and problem.observer.needs_durations):
        return
    figure, axes = panels(len(fit.trials.tasks), sharey=True, height=3.2)
    typical = quantities.typical_person(problem, fit.group.reshape(-1, fit.group.shape[-1]))
    own = np.moveaxis(fit.some_thetas(100)[..., :_MOST_LINES], 1, 0)
    for axis, task in zip(axes, fit.trials.tasks, strict=True):
        marks = list(reported_durations(problem, task).values())
        times = np.geomspace(marks[0] / 1.2, marks[-1] * 1.2, 20)
        times = np.array(marks) if _has_levels_of_exposure(problem) else times
        group = np.array([_capacity(problem, task, typical, time) for time in times])
        people = np.array([_capacity(problem, task, lambda terms: own, time) for time in times])
        did_it = pd.Index(problem.population.participants[:_MOST_LINES]).isin(fit.trials.of_task(task).participants)
        lines = [np.column_stack([1000 * times, bits]) for bits in people[..., did_it].mean(axis=1).T]
        axis.add_collection(LineCollection(lines, colors="0.75", linewidths=0.4))
        axis.fill_between(1000 * times, *np.quantile(group, [0.025, 0.975], axis=1), alpha=0.35, linewidth=0, zorder=3)
        axis.plot(1000 * times, group.mean(axis=1), color=COLOURS[0], zorder=4)
        unit = problem.observer.table.unit + f", {problem.options.grid} cells" * problem.observer.has_cells
        axis.set(xscale="log", xlabel="Exposure (ms)", ylabel=f"Capacity ({unit})", title=task.capitalize())
        axis.set_xticks([1000 * mark for mark in marks], [f"{1000 * mark:.4g}" for mark in marks])
        axis.xaxis.set_minor_locator(NullLocator())
    page.figure(
        "capacity", figure, "Capacity over time: the typical participant with a 95% interval, and participants in grey."
    )


def _capacity(problem: Problem, task: str, people: People, seconds: float) -> np.ndarray:
    terms = at_exposure(problem, {}, seconds)
    return problem.observer.capacity(natural_values(problem, task, people(terms), terms), seconds)


def _has_levels_of_exposure(problem: Problem) -> bool:
    factors = [factor for effect in problem.effects.values() for factor in effect.factors.values()]
    return any(factor.column == "duration_s" and factor.levels for factor in factors)


def _probability(draws: np.ndarray) -> str:
    if np.isnan(draws).any():
        return ""
    share = np.mean(draws > 0)
    return "< 0.001" if share < 0.001 else "> 0.999" if share > 0.999 else f"{share:.3f}"


def _comparable_experiment(fit: Fit) -> Experiment | None:
    if fit.problem.observer.name != "scene" or fit.problem.options.scene != Scene():
        return None
    return with_tasks(fit.trials.tasks)


def _published(fit: Fit, experiment: Experiment) -> dict[str, str]:
    found = {}
    for task, estimates in experiment.estimates.items():
        which = task if len(experiment.estimates) > 1 else ""
        for name, (value, lower, upper) in estimates.items():
            digits = ".1f" if value > 1 else ".2f"
            found[label(name, which)] = (
                f"{value:g}" if lower is None else f"{value:g} [{lower:{digits}}, {upper:{digits}}]"
            )
        durations = reported_durations(fit.problem, task)
        if not fit.problem.observer.needs_durations:
            durations = dict(zip([""], fit.problem.durations(task), strict=False))
        for when, duration in durations.items():
            found[label("bits", which, when)] = number(estimates["a"].value * duration ** estimates["k"].value)
    return found
