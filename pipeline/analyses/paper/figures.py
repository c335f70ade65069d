"""The paper's figures, drawn from the model."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.figure import Figure

from numerosity.data import experiments, supplement
from numerosity.models.observers.scene_solver import Loss, Scene

from ...support.page import COLOURS, Page, panels
from ..studies.recovery import Recovery
from ..studies.recovery_page import SATURATED, recovery_figure
from . import model_values

_MAIN_ALPHAS, _MAIN_BITS = (0.15, 0.3, 0.45), (16, 24, 32)
_ALPHAS, _BITS, _UP_TO_20 = (0.3, 0.5, 0.7), (10, 15, 20, 25, 30, 35), range(1, 21)
_SHOWN = "Items shown"


def add_main_figures(page: Page) -> None:
    model = model_values.solved(experiments.NUMEROSITIES, _MAIN_BITS, _MAIN_ALPHAS)
    page.figure(
        "figure_2",
        _error_rates(model),
        "Figure 2. False alarms and misses. Lines are ours, and points were measured from the published figure.",
    )
    figure, axes = panels(9, height=2.1, sharex=True, sharey=True)
    for axis, (bits, alpha) in zip(axes, product(_MAIN_BITS, _MAIN_ALPHAS), strict=True):
        _distributions(axis, model.sel(bits=bits, alpha=alpha), f"{bits} bits, alpha = {alpha}", 22)
    page.figure("figure_3", figure, "Figure 3. The distribution of estimates of 1 (dark) to 15 (light) items.")
    page.figure(
        "human_means",
        _human_means(),
        "Points are human means, measured from Figures 5b and 6. Lines are the model at each experiment's published "
        "group parameters, with guessing, and are not fitted to these points. The paper winsorized its "
        "estimates, while the model's SD includes stray guesses.",
    )


def add_supplementary_figures(page: Page, recovery: Recovery) -> None:
    page.figure(
        "figure_s1",
        _losses(),
        "Figure S1. Estimates of 1 (dark) to 20 (light) items at 25 bits, when the loss counts the proportion of "
        "errors (top) or their number (bottom).",
    )
    people = recovery.participants
    page.figure(
        "figure_s2",
        recovery_figure(people[people["seed"] == people["seed"].min()], "ml"),
        f"Figure S2. Recovery by maximum likelihood, for the first seed. {SATURATED}",
        simulated=True,
    )
    _add_priors(page)
    page.figure(
        "figure_s6",
        _ratios(),
        "Figure S6. Discrimination at alpha = 1/3 by the supplement's equation 18, which counts a tie between the "
        "two estimates as wrong. The bounds are our choice.",
    )
    page.figure(
        "figure_s7",
        _acuity(),
        "Figure S7. Subitizing range and acuity for 1 to 8 items, at alpha = 1/3 (our choice). Dashed lines mark the "
        "two values that the supplement quotes.",
    )
    fitted = supplement.INFANTS
    page.figure(
        "figure_s8",
        _infants(),
        f"Figure S8. Predictions for the infants of Feigenson, Carey & Hauser (2002) at the published {fitted['bits']} "
        f"bits, alpha = {fitted['alpha']} and pg = {fitted['pg']}. We lack the infants' counts, so they are not shown.",
    )


def _shades(count: int) -> np.ndarray:
    return colormaps["viridis"](np.linspace(0, 0.9, count))


def _lines_by_bits(axis: Any, x: Sequence[Any], rows: Any, bounds: Sequence[float], **style: Any) -> None:
    for row, bits, shade in zip(np.asarray(rows), bounds, _shades(len(bounds)), strict=True):
        axis.plot(x, row, color=shade, label=f"{bits} bits", **style)


def _distributions(axis: Any, model: xr.Dataset, title: str, largest: int) -> None:
    estimates = model["p_response"].sel(response=slice(largest))
    axis.set_prop_cycle(color=_shades(len(estimates)))
    axis.plot(estimates["response"], estimates.T, linewidth=1)
    axis.set(title=title, xlabel="Estimate", ylabel="Probability")
    axis.label_outer()


def _error_rates(model: xr.Dataset) -> Figure:
    points, names = model_values.figure_2_points(), {"false_alarm_rate": "False-alarm rate", "miss_rate": "Miss rate"}
    figure, axes = panels(6, height=2.5, sharex=True, sharey="row")
    for axis, (name, alpha) in zip(axes, product(names, _MAIN_ALPHAS), strict=True):
        _lines_by_bits(axis, experiments.NUMEROSITIES, model[name].sel(alpha=alpha), _MAIN_BITS)
        measured = points[(points["measure"] == name) & (points["alpha"] == alpha)]
        axis.plot(measured["numerosity"], measured["rate"], "o", color="black", markersize=3, fillstyle="none")
        axis.set(title=f"alpha = {alpha}", xlabel=_SHOWN, ylabel=names[name], xticks=[1, 5, 10, 15])
        axis.label_outer()
    axes[0].legend()
    return figure


def _human_means() -> Figure:
    measures = {
        "localization_accuracy": ("Experiment 1", "Share of changes found"),
        "estimate_mean": ("Experiment 2", "Mean estimate"),
        "estimate_sd": ("Experiment 2", "SD of estimates"),
    }
    cells = model_values.human_and_model()
    figure, axes = panels(3, height=3)
    for axis, (name, (title, label)) in zip(axes, measures.items(), strict=True):
        for colour, (duration, rows) in zip(COLOURS, cells.groupby("duration_ms"), strict=False):
            axis.plot(rows["numerosity"], rows[f"model_{name}"], color=colour, label=f"{duration} ms")
            axis.plot(rows["numerosity"], rows[name], "o", color=colour, markersize=3.5)
        axis.set(title=title, xlabel=_SHOWN, ylabel=label, xticks=[1, 5, 10, 15], ylim=(0, None))
    axes[0].legend()
    return figure


def _losses() -> Figure:
    losses: tuple[Loss, ...] = ("proportion", "absolute")
    figure, axes = panels(6, height=2.4, sharex=True, sharey=True)
    for axis, (loss, alpha) in zip(axes, product(losses, _ALPHAS), strict=True):
        model = model_values.solved(_UP_TO_20, 25, alpha, Scene(loss=loss)).squeeze()
        _distributions(axis, model, f"{loss.capitalize()}, alpha = {alpha}", 40)
    return figure


def _add_priors(page: Page) -> None:
    models = {beta: model_values.solved(_UP_TO_20, _BITS, _ALPHAS, Scene(prior_exponent=beta)) for beta in (0, 2)}
    for number, name, label in ((3, "mean_estimate", "Mean estimate"), (4, "cv", "CV"), (5, "cv", "Change in CV")):
        figure, axes = panels(6, height=2.4, sharex=True, sharey=True)
        for axis, (beta, alpha) in zip(axes, product(models, _ALPHAS), strict=True):
            curves = models[beta][name].sel(alpha=alpha)
            curves = curves.diff("numerosity") if number == 5 else curves
            _lines_by_bits(axis, curves["numerosity"].values.tolist(), curves, _BITS)
            if number == 3:
                axis.plot(_UP_TO_20, _UP_TO_20, ":", color=COLOURS[-1])
            axis.set(title=f"beta = {beta}, alpha = {alpha}", xlabel=_SHOWN, ylabel=label, xticks=[1, 5, 10, 15, 20])
            axis.label_outer()
        figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center")
        page.figure(
            f"figure_s{number}",
            figure,
            f"Figure S{number}. {label}{' (SD over mean)' * (number == 4)}, under an even prior over counts (top) and "
            "the paper's (bottom). The bounds and alphas are our choice, as the supplement's text does not list them.",
        )


def _ratios() -> Figure:
    figure, axes = panels(2, height=3, sharey=True)
    for axis, (smaller, larger, multiples) in zip(axes, ((1, 2, 10), (2, 3, 7)), strict=True):
        pairs = [(smaller * times, larger * times) for times in range(1, multiples + 1)]
        labels = [f"{first}:{second}" for first, second in pairs]
        _lines_by_bits(axis, labels, model_values.larger_wins(pairs, _BITS, 1 / 3), _BITS, marker=".")
        axis.set(title=f"Ratio {smaller}:{larger}", xlabel="Items compared", ylabel="Share correct")
        axis.tick_params(axis="x", labelrotation=45)
        axis.label_outer()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center")
    return figure


def _acuity() -> Figure:
    points = model_values.range_and_acuity().iloc[::4]
    figure, (axis,) = panels(1, height=3.4)
    dots = axis.scatter(points["subitizing_range"], points["acuity"], c=points["bits"], s=12)
    for size, acuity in supplement.ACUITY_AT_RANGE.items():
        axis.plot([0.5, size, size], [acuity, acuity, 0], "--", color=COLOURS[-1], linewidth=0.8)
    axis.set(xlabel="Subitizing range", ylabel="Mean CV above the range", xlim=(0.5, None), ylim=(0, None))
    figure.colorbar(dots, label="Bits")
    return figure


def _infants() -> Figure:
    figure, (axis,) = panels(1, height=3.2)
    axis.axhline(0.5, linestyle=":", color=COLOURS[-1])
    axis.plot(model_values.infants(), "o", color=COLOURS[1], label="A tie is wrong (equation 18, as published)")
    axis.plot(
        model_values.infants(0.5),
        "s",
        color=COLOURS[0],
        fillstyle="none",
        label="A tie is a coin toss (as in our fits)",
    )
    axis.set(xlabel="Crackers in the two boxes", ylabel="Share who choose the larger", ylim=(0, 1))
    axis.legend(loc="lower left")
    return figure
