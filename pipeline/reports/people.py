"""The report's view of participants: their estimates, and for simulated data the truth."""

from typing import Any

import numpy as np
import pandas as pd

from ..results.cautions.reliability import LEAST_RELIABILITY
from ..results.fit import Fit
from ..results.quantities import participant_parameters
from ..results.summary import reliabilities
from ..support.page import COLOURS, Page, interval, panels

_MOST_NAMED = 30
_MOST_DRAWN = 400


def _estimates(fit: Fit) -> dict[str, pd.DataFrame]:
    names = participant_parameters(fit.problem, fit.theta[:1, :1])
    return {name: fit.participants[fit.participants["parameter"] == name] for name in names}


def _intervals(axis: Any, x: Any, rows: pd.DataFrame) -> None:
    crowded = len(rows) > _MOST_DRAWN
    # One line with gaps is far quicker to save than a line for each person.
    ends = rows[["lower", "upper"]].assign(gap=np.nan).to_numpy().ravel()
    axis.plot(np.repeat(np.asarray(x), 3), ends, color=COLOURS[5], linewidth=0.6, rasterized=crowded)
    axis.plot(x, rows["mean"], "o", markersize=2.5, rasterized=crowded)


def _as_text(rows: pd.DataFrame) -> list[str]:
    return [interval(*row) for row in rows[["mean", "lower", "upper"]].itertuples(index=False)]


def short_name(name: str) -> str:
    """A participant's name, cut to fit in a figure."""
    return name if len(name) <= 14 else f"{name[:13]}…"


def add_participants(page: Page, fit: Fit) -> None:
    estimates, names = _estimates(fit), fit.problem.population.participants
    figure, axes = panels(len(estimates), columns=2, height=2.2)
    for axis, (parameter, rows) in zip(axes, estimates.items(), strict=True):
        rows = rows.sort_values("mean")
        _intervals(axis, np.arange(len(rows)), rows)
        axis.set(title=parameter, xticks=[])
        if len(rows) <= _MOST_NAMED:
            short = [short_name(name) for name in rows["participant"]]
            axis.set_xticks(np.arange(len(rows)), short, rotation=90, size=7)
    page.figure("participants", figure, "Each participant's posterior mean and 95% interval, from lowest to highest.")
    texts = {parameter: pd.Series(_as_text(rows), rows["participant"]) for parameter, rows in estimates.items()}
    cells = {parameter: column.reindex(names).tolist() for parameter, column in texts.items()}
    reliability = reliabilities(fit.problem, fit.participants).rename_axis("Parameter").reset_index(name="Reliability")
    page.table(
        reliability,
        "Reliability is the variance of people's estimates, over that plus their mean posterior variance. It foretells "
        f"how well a retest would agree. Correlating estimates with other measures needs about {LEAST_RELIABILITY}.",
    )
    caption = "Each participant's mean [95% interval]; participants.csv has more"
    page.table(pd.DataFrame({"Participant": names} | cells), caption, folded=True)


def add_truth(page: Page, fit: Fit, truth: dict[str, Any]) -> None:
    rows = fit.summary[fit.summary["parameter"].isin(list(truth["group"]))]
    if len(rows):
        true = rows["parameter"].map(truth["group"])
        table = {
            "Parameter": rows["parameter"],
            "True": true,
            "Mean [95% interval]": _as_text(rows),
            "Error, in posterior sd": ((rows["mean"] - true) / rows["sd"]).map("{:+.1f}".format),
        }
        caption = "The values behind the simulated trials. Spreads and correlations are assumed, not published."
        page.table(pd.DataFrame(table), caption)
    people = pd.DataFrame(truth["participants"]).set_index("participant")
    estimates = {name: rows for name, rows in _estimates(fit).items() if name in people}
    figure, axes = panels(len(estimates), columns=4, height=2.4)
    for axis, (parameter, rows) in zip(axes, estimates.items(), strict=True):
        true = people.loc[rows["participant"], parameter].to_numpy()
        _intervals(axis, true, rows)
        axis.axline((true[0], true[0]), slope=1, color="0.3", linewidth=0.7)
        covered = ((rows["lower"] <= true) & (true <= rows["upper"])).mean()
        axis.set(title=f"{parameter}\n{covered:.0%} covered", xlabel="True")
    axes[0].set_ylabel("Estimate")
    page.figure(
        "truth",
        figure,
        "Participants' true parameters against their estimates. About 95% of intervals should cover the truth.",
    )
