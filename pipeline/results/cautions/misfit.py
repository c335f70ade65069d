"""Whether the data differ from the model's repeats of the experiment by more than those differ from each other."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from numerosity.models.tasks.task import Plot

from ...support.caution import Caution
from ..posterior import Posterior
from ..predictive import Chart, Line

# Of each of two tests: for many small misses in one condition or chart, and for one large miss anywhere.
_LEVEL = 0.025


class _Part(NamedTuple):
    chart: Chart
    plot: Plot
    line: Line

    @property
    def condition(self) -> str:
        return self.chart.conditions[self.line.condition]


def misfit(posterior: Posterior) -> Iterator[Caution]:
    """The real experiment is scored exactly as each repeat is, so that its rank among them is a p-value."""
    parts = [_Part(chart, plot, line) for chart in posterior.charts for plot, lines in chart.panels for line in lines]
    distances = [np.abs(_distances(part.line)) for part in parts]
    largest = np.concatenate(distances).max(axis=0)
    families = _families(parts)
    surprise = {family: _surprise(members) for family, members in families.items()}
    widespread = np.max(list(surprise.values()), axis=0)
    if min(np.mean(scores >= scores[0]) for scores in (largest, widespread)) > _LEVEL:
        return
    text = f"{_count_misses(parts)} lie outside the model's 95% range, which is more, or further, than chance explains."
    if len({part.condition for part in parts}) > 1:
        conditions = [(chart, condition) for chart, condition in families if condition]
        worst = families[max(conditions, key=lambda family: surprise[family][0])]
        text += f" The fit is worst in {worst[0].chart.task.name}, {worst[0].condition} ({_count_misses(worst)})."
    yield Caution(
        code="misfit",
        text=f"{text} {_largest_miss(parts, distances)} Read the parameters with care, and compare other models.",
    )


def _families(parts: list[_Part]) -> dict[tuple[str, str], list[_Part]]:
    """Each chart, and each of its conditions."""
    families: dict[tuple[str, str], list[_Part]] = {}
    for part in parts:
        for condition in ("", part.condition):
            families.setdefault((part.chart.name, condition), []).append(part)
    return families


def _distances(line: Line) -> np.ndarray:
    """In standard deviations, which count as at least one trial's worth: a rare slip is no large miss."""
    centred = line.statistics - line.statistics.mean(axis=1, keepdims=True)
    return centred / np.hypot(centred.std(axis=1), 1 / line.trials)[:, None]


def _surprise(parts: list[_Part]) -> np.ndarray:
    """Each experiment's summed squared normal scores, standardised so that families of any size compare."""
    ranks = pd.DataFrame(np.concatenate([part.line.statistics for part in parts])).rank(axis=1).to_numpy()
    totals = (ndtri((ranks - 0.5) / ranks.shape[1]) ** 2).sum(axis=0)
    # The cube root makes a chi-squared sum nearly Normal.
    roots = np.cbrt(totals)
    return (roots - roots.mean()) / (roots.std() or 1)


def _count_misses(parts: list[_Part]) -> str:
    outside = np.concatenate([part.line.outside for part in parts])
    return f"{outside.sum():,} of {len(outside):,} points"


def _largest_miss(parts: list[_Part], distances: list[np.ndarray]) -> str:
    part, distance = max(zip(parts, distances, strict=True), key=lambda pair: pair[1][:, 0].max())
    line, at = part.line, distance[:, 0].argmax()
    where = [part.chart.task.name, part.plot.title.lower(), part.condition if len(part.chart.conditions) > 1 else ""]
    low, high = line.band[:, at]
    return (
        f"The clearest miss is at {part.chart.across.describe(line.places[at])} ({', '.join(filter(None, where))}). "
        f"{part.plot.label} is {line.observed[at]:.3g} there, where the model gives {line.expected[at]:.3g} "
        f"[{low:.3g}, {high:.3g}]."
    )
