"""The section of a joint fit's report that repeats the analyses of the paper's Experiment 3."""

from typing import Any

import numpy as np
import pandas as pd

from numerosity.data import experiments, supplement

from ...inference.maximum_likelihood import NOT_PINNED_DOWN, estimate, held_nuisances, without_population
from ...problem.problem import Problem
from ...results.measures import reported_durations
from ...support.page import COLOURS, Page, interval, number, panels
from .task_pair import FEWEST_PAIRS, TASKS, TaskPair, correlation, weighted_means

PUBLISHED_CORRELATIONS = experiments.CORRELATIONS | {
    "capacity": supplement.CAPACITY_ACROSS_TASKS,
    "accuracy": supplement.ACCURACY_ACROSS_TASKS,
}


def add_published_analyses(page: Page, problem: Problem) -> None:
    """Fit the tasks of a joint problem apart, without its effects, and add what the paper made of such fits."""
    if problem.observer.name != "scene" or tuple(problem.tasks) != TASKS:
        return
    problems = {}
    for task in TASKS:
        fixed = {
            each.name: problem.fixed[each.name] for each in problem.parameters_of(task) if each.name in problem.fixed
        }
        options = without_population(problem.options, held_nuisances(problem.parameters_of(task)) | fixed)
        problems[task] = Problem.of(problem.trials.of_task(task), options, problem.observer)
    add_task_pair(page, TaskPair(problems, {task: estimate(each) for task, each in problems.items()}))


def add_task_pair(page: Page, pair: TaskPair) -> None:
    page.heading("The two tasks fitted apart, as in the paper's Experiment 3")
    both, everyone = len(pair.people), len(set().union(*(each.index for each in pair.estimates.values())))
    if both < FEWEST_PAIRS:
        page.text(
            f"These analyses need at least {FEWEST_PAIRS} people who did both tasks, and these trials have {both}. "
            "The mle command gives each person's estimates."
        )
        return
    problem = pair.problems["estimation"]
    page.text(
        f"Each of {both:,} {'simulated ' * problem.trials.simulated}people is fitted alone in each task, by maximum "
        f"likelihood, on a grid of {problem.options.grid} cells and with conditions pooled. "
        + f"Left out, as they did one task only: {everyone - both:,}. "
        * (everyone > both)
        + "The noise in such estimates pulls their correlations towards 0, which the joint model allows for. "
        "Published values are those of the 100 people of Cheyette, Wu & Piantadosi (2024)."
    )
    page.text(
        "Accuracy is the share of exact estimates, or of changes found. "
        + "Capacity is a * t^k averaged over the durations, counting no bits past those that make every display exact. "
        * problem.observer.needs_durations
        + f"The paper's definitions may differ. {NOT_PINNED_DOWN} Such estimates are "
        "included, but a parameter that is not pinned down for most people has blank rows."
    )
    _add_tables(page, pair)
    _add_scatter(page, pair)
    _add_prediction(page, pair)


def _add_tables(page: Page, pair: TaskPair) -> None:
    published = experiments.EXPERIMENTS["exp3"].estimates
    correlations, tests = [], []
    for name, row in pair.statistics.to_dict("index").items():
        loose = pair.is_loose(name).sum() if name in pair.estimates[TASKS[0]] else np.nan
        if loose > len(pair.people) / 2:
            row = dict.fromkeys(row, np.nan)
        correlations.append(
            {
                "Measure": name,
                "Pearson's r [95% interval]": _interval(row["r"], row["r_lower"], row["r_upper"]),
                "p": _p(row["r_p"]),
                "Published r": _published(PUBLISHED_CORRELATIONS.get(name)),
                "Spearman's rho": row["rho"],
                "Not pinned down in a task": loose,
            }
        )
        if name != "accuracy":  # whose chance level differs between the tasks
            means = [_published(published[task][name].value) for task in TASKS if name in published[task]]
            tests.append(
                {
                    "Measure": name,
                    **{task.capitalize(): row[task] for task in TASKS},
                    "Published": " and ".join(means),
                    "Estimation less localization [95% interval]": _interval(
                        row["difference"], row["lower"], row["upper"]
                    ),
                    f"t({len(pair.people) - 1})": row["t"],
                    "p": _p(row["p"]),
                }
            )
    page.table(pd.DataFrame(correlations), "Correlations between the tasks, across people. Blank where nobody differs.")
    page.table(
        pd.DataFrame(tests),
        "Means, and two-sided paired t tests, not corrected for their number. Estimates from few trials are biased, "
        "and differently in each task, so confirm a difference in the joint model before reporting it.",
    )


def _add_scatter(page: Page, pair: TaskPair) -> None:
    first, second = (pair.measures[task] for task in TASKS)
    figure, axes = panels(first.shape[1], columns=2 if first.shape[1] == 4 else 3)
    for axis, name in zip(axes, first, strict=True):
        _scatter(axis, first[name], second[name], name, pair.is_loose(name).to_numpy())
        axis.set(xlabel="In estimation", ylabel="In localization")
    caption = "Each point is a person, and the line is equality. Crosses are not pinned down in one task or both."
    page.figure("tasks_fitted_apart", figure, caption, simulated=pair.problems[TASKS[0]].trials.simulated)


def _add_prediction(page: Page, pair: TaskPair) -> None:
    trials, problem = pair.predicted_estimation, pair.problems["estimation"]
    durations = reported_durations(problem, "estimation")
    distances = abs(trials[["duration_s"]].to_numpy() - list(durations.values()))
    trials = trials.assign(when=distances.argmin(axis=1))
    names = [prefix + name for name in ("response", "error", "exact") for prefix in ("", "predicted_")]
    cells = weighted_means(trials, ["when", "numerosity"], names).sort_index()
    figure, axes = panels(3, height=3)
    for axis, name, title in zip(
        axes[:2], ("response", "error"), ("Mean estimate", "Mean absolute error"), strict=True
    ):
        for place, rows in cells.reset_index().groupby("when"):
            axis.plot("numerosity", name, "o", data=rows, color=COLOURS[place], markersize=3.5, label="")
            axis.plot("numerosity", f"predicted_{name}", data=rows, color=COLOURS[place], label=[*durations][place])
        axis.set(xlabel="Items shown", ylabel=title)
        axis.locator_params(axis="x", integer=True)
    if len(durations) > 1:
        axes[0].legend()
    people = weighted_means(trials, ["participant"], names)
    _scatter(axes[2], people["predicted_exact"], people["exact"], "Exact estimates", np.zeros(len(people), bool))
    axes[2].set(xlabel="Share predicted from localization", ylabel="Share observed")
    guessing = "the fixed rate of guessing" if "pg" in problem.fixed else "no guessing"
    page.figure(
        "estimation_from_localization",
        figure,
        f"Estimation predicted from each person's localization alone, with {guessing}. Left and middle: lines are "
        "predictions and points are observed, each trial under the nearest duration. Right: each point is a person.",
        simulated=problem.trials.simulated,
    )


def _scatter(axis: Any, x: pd.Series, y: pd.Series, title: str, is_loose: np.ndarray) -> None:
    for shown, marker, colour in ((~is_loose, "o", COLOURS[0]), (is_loose, "x", COLOURS[1])):
        axis.plot(x[shown], y[shown], marker, color=colour, markersize=3.5 if len(x) < 300 else 2, alpha=0.7)
    axis.axline((x.mean(), x.mean()), slope=1, color=COLOURS[-1], linewidth=0.8)
    r = correlation(x, y)["r"]
    axis.set_title(title if np.isnan(r) else f"{title}: r = {r:.2f}")


def _interval(estimate: float, lower: float, upper: float) -> str:
    return number(estimate) if np.isnan(lower) else interval(estimate, lower, upper)


def _published(value: float | None) -> str:
    return "" if value is None else f"{value:g}"


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else number(value)
