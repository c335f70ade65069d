"""The pages of `calibrate` and `design`."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from numerosity.designs import DesignOptions
from numerosity.reporting.page import Page, number, panels, write_page
from numerosity.studies.calibration import BINS, LEVEL, RANKED_DRAWS, Calibration

_MOST_PANELS = 12


def write_calibration_report(
    result: Calibration, design: DesignOptions, priors: dict[str, str], count_twice: bool, folder: Path
) -> None:
    with write_page(folder, f"Calibration: {design.experiment}", simulated=True) as page:
        page.verdict(
            "The fits are calibrated" if result.passed else "The fits are not calibrated",
            result.verdict,
            "good" if result.passed else "bad",
        )
        if count_twice:
            page.text("Every trial was counted twice on purpose, so this study should fail.")
        page.text(
            f"Each experiment had {design.participants} participants, whose group was drawn from the priors. Its "
            f"trials were simulated, read and fitted, and each true value was ranked among {RANKED_DRAWS} posterior "
            "draws. Flat histograms mean that intervals hold the truth as often as they claim. A U means intervals "
            "that are too narrow, a hump too wide, and a slope bias."
        )
        fits = len(result.ranks)
        figure, axes = panels(len(result.table), columns=4, height=1.7, sharex=True)
        for axis, name in zip(axes, result.table["quantity"], strict=True):
            axis.axhspan(*stats.binom.interval(0.99, fits, 1 / BINS), color="0.5", alpha=0.25, linewidth=0, zorder=2)
            axis.hist(result.ranks[name], np.linspace(0, RANKED_DRAWS + 1, BINS + 1), rwidth=0.85)
            axis.set_title(name, size=8)
        figure.supxlabel("Rank of the true value", size=9)
        page.figure(
            "ranks", figure, f"Ranks over {fits} fits. A calibrated bar stays in the grey band 99% of the time."
        )
        page.table(
            result.table,
            "How often the central 90% interval held the truth, and the p-value of uniformity (histogram and mean "
            f"rank). A quantity fails below {LEVEL} divided by the number of quantities.",
        )
        page.table(pd.DataFrame({"Variable": list(priors), "Prior": list(priors.values())}), "The priors", folded=True)


def write_design_report(table: pd.DataFrame, design: DesignOptions, folder: Path) -> None:
    with write_page(folder, f"Design analysis: {design.experiment}", simulated=True) as page:
        page.text(
            f"Each size was simulated and fitted {table['fits'].max()} times, with exposures of "
            f"{', '.join(map(number, design.durations_ms))} ms. Everything here rests on the assumed true values, "
            "which the tables give and --truth changes."
        )
        differences, others = table[table["power"].notna()], table[table["power"].isna()]
        if len(differences):
            page.heading("Power")
            _add_curves(
                page,
                differences[differences["parameter"].str.startswith(("beta_", "difference_", "rho_"))],
                "power",
                "The share of experiments whose 95% interval excludes 0, on the true side, with its standard error. "
                "Where the truth is 0, that is the false-alarm rate.",
            )
            page.table(differences.drop(columns=["simulated", "fits"]))
        page.heading("Precision")
        _add_curves(page, others, "width", "The mean width of the 95% interval.")
        page.table(
            others.drop(columns=["simulated", "fits", "power", "power_se"]),
            "Widths, and how often intervals held the truth",
            folded=True,
        )


def _add_curves(page: Page, table: pd.DataFrame, measure: str, caption: str) -> None:
    names = table["parameter"].unique()[:_MOST_PANELS]
    figure, axes = panels(len(names), height=2.4)
    for axis, name in zip(axes, names, strict=True):
        mine = table[table["parameter"] == name]
        for trials, rows in mine.groupby("trials_each"):
            errors = rows["power_se"] if measure == "power" else None
            axis.errorbar(
                rows["participants"], rows[measure], errors, marker="o", markersize=4, label=f"{trials} trials each"
            )
        axis.set_title(f"{name}\ntruth {number(mine['truth'].iloc[0])}", size=8)
        axis.set(xlabel="Participants", ylabel=measure.capitalize(), xticks=mine["participants"].unique())
        axis.set_ylim(0, 1.05 if measure == "power" else 1.1 * mine[measure].max() or 1)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    page.figure(measure, figure, caption)
