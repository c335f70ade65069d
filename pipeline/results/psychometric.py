"""The point of subjective equality and the just-noticeable difference, where the larger of two displays is picked.

Both are for two displays with the same exposure and cues, and leave out guessing.
"""

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.special import ndtri

from numerosity.models.observers.observer import Measure, Values
from numerosity.models.parameters import GAIN, GUESSING
from numerosity.models.tasks.readouts import Choice

from ..problem.likelihood import Likelihood
from ..problem.populating import lay_out
from ..problem.problem import Problem
from ..reading.trials import Trials

PSE = Measure("pse", "point of subjective equality: the first display over the second, at equal choice")
JND = Measure("jnd", "just-noticeable difference: the proportional step from the pse to 75% choices")
_W = Measure("w", "Weber fraction at this exposure")
# A ratio that an observer never reaches stands at this, or its inverse, and is then reported as a bound.
FARTHEST_RATIO = 10.0
_PROBIT_OF_75 = float(ndtri(0.75))
_MOST_DISPLAYS = 24

_curves: WeakKeyDictionary[Problem, dict[tuple[str, float], tuple[np.ndarray, Likelihood]]] = WeakKeyDictionary()


def picks_larger(problem: Problem, task: str) -> bool:
    readout = problem.tasks[task].readout
    return isinstance(readout, Choice) and readout.picks_larger


def usual_standard(problem: Problem, task: str) -> int:
    """Without a closed form, both measures depend on the second display, and are given for its median."""
    shown = problem.trials.of_task(task).table["numerosity_2"]
    return int(shown.quantile(0.5, interpolation="lower"))


def psychometric_measures(problem: Problem, task: str, values: Values, duration: float) -> dict[Measure, np.ndarray]:
    if not picks_larger(problem, task):
        return {}
    observer = problem.observer
    ratio_at = (_by_formula if observer.comparison else _by_interpolation)(problem, task, values, duration)
    equal, noticed = (np.clip(ratio_at(probit), 1 / FARTHEST_RATIO, FARTHEST_RATIO) for probit in (0, _PROBIT_OF_75))
    is_reached = (equal > 1 / FARTHEST_RATIO) & (noticed < FARTHEST_RATIO)
    found = {PSE: equal, JND: np.where(is_reached, noticed / equal - 1, FARTHEST_RATIO)}
    if observer.comparison and observer.needs_durations:
        found[_W] = observer.weber_fraction(values, duration)
    return found


def _by_formula(problem: Problem, task: str, values: Values, duration: float) -> Callable[[float], np.ndarray]:
    form, readout = problem.observer.comparison, problem.tasks[task].readout
    assert form and isinstance(readout, Choice)
    first = problem.observer.weber_fraction(values, duration)
    second = 0 * first if problem.options.known_standard else first
    bias = values[readout.bias.name] if readout.bias else 0.0

    def ratio_at(probit: float) -> np.ndarray:
        z = probit - bias
        if form.scale == "log":
            return np.exp(z * np.hypot(first, second))
        # The root of (r - 1)^2 = z^2 (first^2 r^2 + second^2) on z's side of 1, in forms that do not cancel.
        with np.errstate(all="ignore"):
            root = z * np.sqrt(first**2 + second**2 - (z * first * second) ** 2)
            above = np.where(z * first < 1, (1 + root) / (1 - (z * first) ** 2), np.inf)
            below = np.where(z * second > -1, (1 - (z * second) ** 2) / (1 - root), 0)
        return np.where(z > 0, above, below)

    return ratio_at


def _by_interpolation(problem: Problem, task: str, values: Values, duration: float) -> Callable[[float], np.ndarray]:
    """Follow the probit of the model's choices along the log ratios of the displays that were shown."""
    known = _curves.setdefault(problem, {})
    if (task, duration) not in known:
        known[task, duration] = _curve(problem, task, duration)
    logs, likelihood = known[task, duration]
    free = [parameter for parameter in problem.parameters_of(task) if parameter.name not in problem.fixed]
    shape = values[GUESSING.name].shape
    columns = [p.to_link(np.zeros(shape) if p == GUESSING else values[p.name]) for p in free]
    theta = np.array(columns).reshape(len(free), int(np.prod(shape))).T[..., None]
    probits = ndtri(likelihood.by_trial(theta).clip(1e-9, 1 - 1e-9))

    def ratio_at(probit: float) -> np.ndarray:
        is_past = probits >= probit
        after, each = is_past.argmax(axis=1), np.arange(len(probits))
        low, high = probits[each, after - 1], probits[each, after]
        with np.errstate(all="ignore"):
            between = logs[after - 1] + (probit - low) / (high - low) * (logs[after] - logs[after - 1])
        return np.exp(np.select([~is_past.any(axis=1), after == 0], [np.inf, -np.inf], between)).reshape(shape)

    return ratio_at


def _curve(problem: Problem, task: str, duration: float) -> tuple[np.ndarray, Likelihood]:
    """Log ratios, and the likelihood that one person with no effects picks the first display at each."""
    shown, standard = problem.displays[task], usual_standard(problem, task)
    shown = shown[np.unique(np.linspace(0, len(shown) - 1, _MOST_DISPLAYS).round().astype(int))]
    record = problem.tasks[task]
    stimuli = {"task": task, "numerosity": shown, "numerosity_2": standard, "duration_s": duration}
    table = Trials.of(pd.DataFrame(stimuli | {record.answer.name: 1})).table
    free = {parameter: [task] for parameter, tasks in problem.free.items() if task in tasks and parameter != GAIN}
    fix = {name: 0.0 if name == GUESSING.name else value for name, value in problem.fixed.items()}
    alone = replace(
        problem,
        options=problem.options.model_copy(update={"fix": fix}),
        tasks={task: record},
        free=free,
        effects={},
        population=lay_out(table, free, {}),
    )
    return np.log(shown / standard), alone.likelihood_of(table)
