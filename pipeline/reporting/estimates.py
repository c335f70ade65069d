"""The report's group estimates, beside the published ones."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.ticker import NullLocator

from numerosity.data.experiments import EXPERIMENTS, Experiment
from numerosity.fitting import quantities
from numerosity.fitting.result import Fit
from numerosity.measures import capacity, natural_values, reported_durations
from numerosity.models.population import label
from numerosity.models.scene import Scene
from numerosity.reporting.page import COLOURS, Page, interval, number, panels

_DERIVED = {
    "bits": "capacity at this exposure, in bits",
    "subitizing_range": "most items seen without error",
    "subitizing_limit": "items at which exact answers fall to 90%",
    "k_2": "second process's percept of one item",
    "lambda_2": "second process's exponent",
}


def summary_rows(fit: Fit, names: list[str]) -> pd.DataFrame:
    rows = fit.summary.set_index("parameter").loc[names]
    # A range is a whole number of items.
    rows["mean"] = rows["mean"].mask(rows.index.str.startswith("subitizing_range"), rows["mean"].round())
    return pd.DataFrame(
        {
            "Parameter": names,
            "Mean [95% interval]": [interval(r["mean"], r["lower"], r["upper"]) for _, r in rows.iterrows()],
        }
    )


def add_estimates(page: Page, fit: Fit) -> None:
    problem, group = fit.problem, fit.group[:1]
    table = summary_rows(fit, list(quantities.group_in_natural_units(problem, group)))
    meanings = _DERIVED | {parameter.name: parameter.description for parameter in problem.parameters}
    table.insert(1, "Meaning", [meanings.get(name.split("[")[0], "") for name in table["Parameter"]])
    caption = "The typical (median) participant" if problem.population.has_group else "This participant"
    caption += ", averaged over conditions." if problem.effects else "."
    if problem.observer.uses_grid:
        caption += f" Bits are on a grid of {problem.options.grid} cells, and compare only with bits on that grid."
    if experiment := _comparable_experiment(fit):
        table["Published"] = table["Parameter"].map(_published(fit, experiment))
        caption += (
            f" Published: {experiment.kind_of_estimate} in {experiment.title} of Cheyette, Wu & Piantadosi (2024), "
            "with 1 to 15 cells of a 7 x 7 grid; their bits are computed from their a and k."
        )
    page.table(table, caption)
    if problem.fixed.keys() & problem.options.fix.keys():
        page.text(f"Held fixed: {', '.join(f'{name} = {value:g}' for name, value in problem.options.fix.items())}.")
    if variables := list(quantities.group_variables(problem, group)):
        page.table(
            summary_rows(fit, variables),
            "The group's variables on the model's own scale: means (mu), spreads between participants (sigma), "
            "and any effects (beta) and correlations across tasks (rho)",
            folded=True,
        )


def add_contrasts(page: Page, fit: Fit) -> None:
    problem = fit.problem
    draws = quantities.contrasts(problem, fit.group)
    table = summary_rows(fit, list(draws))
    table["Probability above 0"] = [_probability(np.mean(values > 0)) for values in draws.values()]
    page.table(
        table,
        "The first side less the second, for the typical participant, in natural units: bits for capacities and "
        "items for the subitizing limit. Other predictors are held at their averages. "
        "The limit rises in rounded steps, so rest conclusions on the bits.",
    )
    if correlations := [name for name in problem.population.group_labels if name.startswith("rho_")]:
        page.table(
            summary_rows(fit, correlations), "Correlation of each parameter across the two tasks, between people"
        )
    if interactions := [name for name in problem.population.group_labels if name.startswith("beta_") and ":" in name]:
        page.table(
            summary_rows(fit, interactions), "Interactions: differences of differences, on the model's own scale"
        )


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
            np.array([capacity(problem, natural_values(problem, task, theta), time) for time in times])
            for theta in (typical, own)
        )
        lines = [np.column_stack([1000 * times, bits]) for bits in people.mean(axis=1).T]
        axis.add_collection(LineCollection(lines, colors="0.75", linewidths=0.4))
        axis.fill_between(1000 * times, *np.quantile(group, [0.025, 0.975], axis=1), alpha=0.35, linewidth=0, zorder=3)
        axis.plot(1000 * times, group.mean(axis=1), color=COLOURS[0], zorder=4)
        unit = f"bits, {problem.options.grid} cells" if problem.observer.uses_grid else "bits"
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
    return next((one for one in EXPERIMENTS.values() if list(one.estimates) == fit.trials.tasks), None)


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
