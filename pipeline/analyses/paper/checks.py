"""Published values beside ours, for what can be computed without the authors' trials."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from numerosity.data import experiments, supplement
from numerosity.models.observers.built_in import OBSERVERS

from ..studies.recovery import Recovery
from . import model_values

_ROUNDING = 0.005


class PublishedCheck(NamedTuple):
    """One row of the table."""

    source: str
    quantity: str
    published: float
    ours: float
    tolerance: float
    note: str = ""
    obstacle: str = ""  # why the two cannot be compared, if so
    simulated: bool = False

    @property
    def agrees(self) -> str:
        return self.obstacle or ("yes" if abs(self.published - self.ours) <= self.tolerance else "no")


def checks_without_trials(recovery: Recovery) -> Iterator[PublishedCheck]:
    points = model_values.figure_2_points()
    worst = points.loc[(points["ours"] - points["rate"]).abs().idxmax()]
    note = "Measured from the figure, to 0.002."
    yield PublishedCheck(
        "Figure 2", f"Error rate, worst of {len(points)} points", worst["rate"], worst["ours"], 0.002, note
    )
    yield from _human_means()
    yield from _recovery(recovery)
    yield from _acuity()
    for pair, chosen in model_values.infants().items():
        note, obstacle = "Published only as a figure. We lack the infants' counts.", "no published number"
        yield PublishedCheck("Figure S8", f"Infants choose the larger, {pair}", np.nan, chosen, np.nan, note, obstacle)
    yield from _arithmetic_of_aic()


def _human_means() -> Iterator[PublishedCheck]:
    cells = model_values.human_and_model().set_index(["duration_ms", "numerosity"])
    yield PublishedCheck(
        "Experiment 1",
        "r of human and model accuracy, at the group's parameters",
        supplement.ACCURACY_AGAINST_MODEL,
        cells["localization_accuracy"].corr(cells["model_localization_accuracy"]),
        _ROUNDING,
        "From means measured from Figure 5b. The paper may have averaged its participants' own predictions.",
    )
    yield PublishedCheck(
        "Figure 6",
        "The model's mean estimate of 15 items at 50 ms",
        supplement.FIGURE_6_LINE,
        cells["model_estimate_mean"][50, 15],
        0.2,
        "Measured from the figure; ours is at the published group parameters. The cause of the gap is unknown.",
    )


def _recovery(recovery: Recovery) -> Iterator[PublishedCheck]:
    for row in recovery.summary.query("people == 'all' and method == 'ml'").itertuples():
        note = f"Simulated. Ours is the median of seeds that gave {row.least_r:.2f} to {row.most_r:.2f}."
        quantity = f"Recovery r of {row.parameter}, {row.task}"
        yield PublishedCheck("Figure S2", quantity, row.published_r, row.median_r, 0.05, note, simulated=True)


def _acuity() -> Iterator[PublishedCheck]:
    points = model_values.range_and_acuity()
    for size, published in supplement.ACUITY_AT_RANGE.items():
        acuity = points["acuity"][points["subitizing_range"] == size]
        yield PublishedCheck(
            "Figure S7",
            f"Acuity at a subitizing range of {size}",
            published,
            acuity[(acuity - published).abs().idxmin()],
            _ROUNDING,
            f"A weak check: this range goes with any acuity from {acuity.min():.3f} to {acuity.max():.3f}, "
            "and ours is the nearest.",
        )


def _arithmetic_of_aic() -> Iterator[PublishedCheck]:
    totals = supplement.LOG_LIKELIHOODS
    for rival, published in supplement.AIC_OVER_WEBER.items():
        ours, theirs = len(OBSERVERS["scene"].parameters) + 1, len(OBSERVERS[rival].parameters)
        yield PublishedCheck(
            "Experiment 2",
            f"AIC in favour of the model over {rival}, from the published log-likelihoods",
            published,
            2 * (totals["scene"] - totals[rival]) - 2 * experiments.PARTICIPANTS * (ours - theirs),
            2,
            f"Counting {ours} and {theirs} parameters for each of {experiments.PARTICIPANTS} people.",
        )
