"""The report's convergence diagnostics, with ArviZ's trace and rank plots."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ..results.fit import Fit
from ..results.quantities import participant_parameters, sampled_variables
from ..support.page import Page, panels

_MOST_PANELS = 20
_TRACED_DRAWS = 250
_HEADINGS = {
    "parameter": "Parameter",
    "participant": "Participant",
    "ess_bulk": "Bulk ESS",
    "ess_tail": "Tail ESS",
    "r_hat": "R-hat",
}


def add_diagnostics(page: Page, fit: Fit) -> None:
    import arviz_plots

    page.text(
        "R-hat compares the chains: 1 means that they agree. The effective sample size (ESS) is the number of "
        "independent draws that they are worth, for the posterior's middle (bulk) and the ends of intervals (tail)."
    )
    if len(fit.failures):
        page.table(_readable(fit.failures), "What did not converge, worst first", most_rows=40)
    rows, population = fit.diagnostics, fit.problem.population
    own = rows.dropna(subset="participant").groupby("parameter", sort=False)
    worst = own.agg({"ess_bulk": "min", "ess_tail": "min", "r_hat": "max"}).reset_index()
    worst = worst[worst["parameter"].isin(list(participant_parameters(fit.problem, fit.theta[:1, :1])))]
    worst["parameter"] += ", worst participant" * population.has_group
    group = rows[rows["parameter"].isin(list(population.group_labels))].drop(columns="participant")
    page.table(_readable(pd.concat([group, worst])), "Diagnostics; summary.csv and participants.csv have them all")
    shown = dict(list(sampled_variables(fit.problem, fit.group).items())[:_MOST_PANELS])
    coords = {"chain": np.arange(fit.group.shape[0]), "draw": np.arange(fit.group.shape[1])}
    # Labels hold users' text, which xarray does not take as names.
    variables = {f"v{place}": (("chain", "draw"), each.draws) for place, each in enumerate(shown.values())}
    posterior, titles = xr.Dataset(variables, coords), list(shown)
    stride = max(1, len(coords["draw"]) // _TRACED_DRAWS)
    thinned = posterior.isel(draw=slice(None, None, stride))
    traces = _draw(
        arviz_plots.plot_trace,
        thinned,
        titles,
        visuals={"trace": {"linewidth": 0.4, "alpha": 0.8}, "divergence": False},
    )
    page.figure(
        "trace", traces, f"Each chain's draws (1 in {stride}), one colour a chain. They should overlap, with no drift."
    )
    ranks = _draw(arviz_plots.plot_rank, thinned, titles, method="envelope", thin=False)
    page.figure(
        "rank",
        ranks,
        "Each chain's ranks among all draws, as a departure from uniform. Lines should keep within the band.",
    )


def _draw(plot: Any, posterior: xr.Dataset, titles: list[str], **options: Any) -> Any:
    """Have ArviZ draw on this report's own panels, which belong to no window."""
    from arviz_plots import PlotCollection

    figure, axes = panels(len(posterior), columns=4, height=1.7)
    targets = xr.Dataset({name: ((), np.array(axis, object)) for name, axis in zip(posterior, axes, strict=True)})
    layout = xr.DataTree.from_dict({"/": xr.Dataset({"figure": ((), np.array(figure, object))}), "plot": targets})
    collection = PlotCollection(posterior, layout, aes={"color": ["chain"]}, backend="matplotlib")
    plot(xr.DataTree.from_dict({"posterior": posterior}), plot_collection=collection, backend="matplotlib", **options)
    for axis, title in zip(axes, titles, strict=True):
        axis.set_title(title, size=8)
        axis.set(xlabel="", ylabel="")
        axis.tick_params(labelsize=7)
        axis.locator_params(nbins=3)
    return figure


def _readable(rows: pd.DataFrame) -> pd.DataFrame:
    return (
        rows.round({"ess_bulk": 0, "ess_tail": 0})
        .assign(r_hat=rows["r_hat"].map("{:.3f}".format))
        .rename(columns=_HEADINGS)
    )
