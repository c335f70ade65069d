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
from ..results.fit import Fit
from ..results.measures import natural_values, reported_durations
from ..support.page import COLOURS, Page, interval, number, panels


def summary_rows(fit: Fit, named: quantities.Quantities) -> pd.DataFrame:
    rows = fit.summary.set_index("parameter").loc[list(named)]
    is_whole = np.array([quantity.measure.is_whole for quantity in named.values()], bool)
    rows["mean"] = rows["mean"].mask(is_whole, rows["mean"].round())
    intervals = [interval(row["mean"], row["lower"], row["upper"]) for _, row in rows.iterrows()]
    return pd.DataFrame({"Parameter": list(named), "Mean [95% interval]": intervals})


def add_estimates(page: Page, fit: Fit) -> None:
    problem, group = fit.problem, fit.group[:1]
    named = quantities.group_in_natural_units(problem, group)
    table = summary_rows(fit, named)
    table.insert(1, "Meaning", [quantity.measure.description for quantity in named.values()])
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
    if problem.fixed:
        page.text(f"Held fixed: {', '.join(f'{name} = {value:g}' for name, value in problem.options.fix.items())}.")
    if variables := quantities.group_variables(problem, group):
        page.table(
            summary_rows(fit, variables),
            "The group's variables on the model's own scale: means (mu), spreads between participants (sigma), "
            "and any effects (beta) and correlations across tasks (rho)",
            folded=True,
        )


def add_contrasts(page: Page, fit: Fit) -> None:
    problem = fit.problem
    contrasts = quantities.contrasts(problem, fit.group)
    table = summary_rows(fit, contrasts)
    table["Probability above 0"] = [_probability(np.mean(each.draws > 0)) for each in contrasts.values()]
    page.table(
        table,
        "The first side less the second, for the typical participant, in natural units: bits for capacities and "
        "items for the subitizing limit. Other predictors are held at their averages. "
        "The limit rises in rounded steps, so rest conclusions on the bits.",
    )
    population, variables = problem.population, quantities.group_variables(problem, fit.group[:1])
    if correlations := {v.name: variables[v.name] for v in population.group_variables if v.kind == "correlation"}:
        page.table(
            summary_rows(fit, correlations), "Correlation of each parameter across the two tasks, between people"
        )
    if interactions := {name: variables[name] for name in _interactions(problem)}:
        page.table(
            summary_rows(fit, interactions), "Interactions: differences of differences, on the model's own scale"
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
    typical = quantities.typical_theta(problem, fit.group.reshape(-1, fit.group.shape[-1]))
    own = np.moveaxis(fit.some_thetas(100)[..., :200], 1, 0)
    for axis, task in zip(axes, fit.trials.tasks, strict=True):
        marks = list(reported_durations(problem, task).values())
        times = np.geomspace(marks[0] / 1.2, marks[-1] * 1.2, 20)
        group, people = (
            np.array([problem.observer.capacity(natural_values(problem, task, theta), time) for time in times])
            for theta in (typical, own)
        )
        lines = [np.column_stack([1000 * times, bits]) for bits in people.mean(axis=1).T]
        axis.add_collection(LineCollection(lines, colors="0.75", linewidths=0.4))
        axis.fill_between(1000 * times, *np.quantile(group, [0.025, 0.975], axis=1), alpha=0.35, linewidth=0, zorder=3)
        axis.plot(1000 * times, group.mean(axis=1), color=COLOURS[0], zorder=4)
        unit = f"bits, {problem.options.grid} cells" if problem.observer.has_cells else "bits"
        axis.set(xscale="log", xlabel="Exposure (ms)", ylabel=f"Capacity ({unit})", title=task.capitalize())
        axis.set_xticks([1000 * mark for mark in marks], [f"{1000 * mark:.4g}" for mark in marks])
        axis.xaxis.set_minor_locator(NullLocator())
    page.figure(
        "capacity", figure, "Capacity over time: the typical participant with a 95% interval, and participants in grey."
    )


def _probability(share: float) -> str:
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
