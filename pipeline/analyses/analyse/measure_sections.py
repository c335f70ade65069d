"""The page's sections on the measures, the effects of conditions, and reliability."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ...reports.estimates import add_conditions
from ...results.cautions.reliability import LEAST_RELIABILITY
from ...support.caution import HEADLINES, Code
from ...support.markup import Link, number
from ...support.page import COLOURS, Page, panels
from ...support.wording import in_a_sentence
from .alike import has_several_exposures
from .effect_sentences import sentences_on_effects
from .effects import same_measure
from .result import Analysis
from .wording import (
    MEANINGS,
    estimate_of_row,
    main_measures,
    main_reliabilities,
    mid_sentence,
    on_the_standard,
    shown_reliability,
    title_of,
    title_of_row,
)

_MOST_PANELS = 3


def add_measures(page: Page, result: Analysis) -> None:
    table, has_group = result.estimates, len(result.trials.participants) > 1
    main, others = main_measures(result), table[~table["is_main"]]
    whose = "the typical (median) participant" if has_group else "all the trials, taken as one participant's"
    is_timed = has_several_exposures(result.trials, result.settings.model)
    on_exposure = " A value that names no exposure is for the average one." * is_timed
    page.text(
        f"These are the values of {whose}{', averaged over the conditions' * bool(result.conditions)}. "
        f"If the model is right, each lies within its brackets with a probability of 95%.{on_exposure}"
    )
    meanings = main["measure"].map(MEANINGS).mask(main["measure"].duplicated(), "")
    shown = {"Measure": main.apply(title_of_row, axis=1), "Estimate": main.apply(estimate_of_row, axis=1)}
    page.table(pd.DataFrame(shown | {"Model": main["model"], "Meaning": meanings}))
    page.items(_on_sources(result, main))
    _add_cautions(page, result, ("saturated", "extrapolated", "prior"))
    if len(others):
        shown = {"Parameter": others["parameter"], "Estimate": others.apply(estimate_of_row, axis=1)}
        page.table(
            pd.DataFrame(shown | {"Meaning": others["meaning"]}), f"The other parameters of {result.best}", folded=True
        )


def _on_sources(result: Analysis, main: pd.DataFrame) -> list[str]:
    notes = []
    for model, rows in main.groupby("model", sort=False):
        problem = result.fits[str(model)].problem
        if model != result.best:
            names = in_a_sentence(mid_sentence(title_of(measure)) for measure in rows["measure"].unique())
            loss = -result.ranking.set_index("model").at[model, "elpd_diff"]
            standing = "is tied with it" if model in result.tied else f"predicts worse, by {number(loss)} nats"
            notes.append(
                f"{result.best} does not give the {names}. The highest model that does is {model}, which {standing}."
            )
        notes += on_the_standard(problem, rows)
        forms = (task.closed_form(problem.observer) for task in problem.tasks.values())
        if (form := next(filter(None, forms), None)) and "w" in rows["measure"].tolist():
            notes.append(f"Papers define the Weber fraction in different ways. This is that of {form.definition}.")
        elif rows["meaning"][rows["measure"] == "w"].str.contains("many items").any():
            notes.append(f"Under {model}, the Weber fraction is that for many items. Few are seen more precisely.")
        if problem.observer.has_cells and "bits" in rows["measure"].tolist():
            notes.append(f"Bits depend on the grid, so compare these only with others on {problem.options.grid} cells.")
    return notes


def _add_cautions(page: Page, result: Analysis, codes: Collection[str]) -> None:
    """Those of every model that gives a measure, each once."""
    models_of: dict[tuple[Code, str], list[str]] = {}
    for model in result.estimates["model"].unique():
        for caution in (each for each in result.fits[model].cautions if each["code"] in codes):
            models_of.setdefault((caution["code"], caution["text"]), []).append(model)
    for (code, text), models in models_of.items():
        page.verdict(f"{HEADLINES[code]} ({in_a_sentence(models)})", text, "caution")


def add_effects(page: Page, result: Analysis) -> None:
    assert result.best
    effects = result.effects
    if effects.empty:
        page.text(
            "No condition was named. To compare conditions or groups, name their column, as in --condition load. "
            "Different exposures need no naming: the measures above show them."
        )
        return
    page.text(
        f"An effect is called clear if its 95% interval leaves out 0. It is given under {result.best}"
        + f", and checked under the runners-up, {in_a_sentence(result.runners_up)}" * bool(result.runners_up)
        + ". About one interval in twenty leaves out 0 by chance, so rest conclusions on measures that you chose "
        "beforehand."
    )
    page.items(sentences_on_effects(effects, result.best, result.runners_up))
    _add_cautions(page, result, ("omitted_effect",))
    comparisons = effects["comparison"].where(effects["measure"] != "weight", "")
    for comparison, rows in effects.groupby(comparisons, sort=False):
        caption = f"{comparison}: the difference in each measure" if comparison else "The weights of the cues"
        page.table(_side_by_side(rows, [result.best, *result.runners_up]), f"{caption}. A star marks a clear effect.")
    add_conditions(page, result.fits[result.best])


def _side_by_side(rows: pd.DataFrame, models: list[str]) -> pd.DataFrame:
    rows = rows.assign(at=rows["at"].where(rows["measure"] != "weight", rows["comparison"]))
    rows = rows.assign(key=same_measure(rows), cell=rows.apply(estimate_of_row, axis=1))
    rows["cell"] += np.where(rows["direction"] != 0, " *", "")
    first = rows.drop_duplicates("key").set_index("key")
    titles = [
        title_of(measure, at) + f": {meaning}" * (measure not in MEANINGS)
        for measure, at, meaning in first[["measure", "at", "meaning"]].to_numpy()
    ]
    cells = rows.pivot(index="key", columns="model", values="cell").reindex(index=first.index, columns=models)
    return pd.concat([pd.Series(titles, first.index, name="Measure"), cells], axis="columns")


def add_reliability(page: Page, result: Analysis) -> None:
    people = len(result.trials.participants)
    if people < 2:
        page.text("Reliability concerns differences between people, and these trials are taken as one person's.")
        return
    table = main_reliabilities(result)
    is_enough = table["reliability"] >= LEAST_RELIABILITY
    page.text(
        "Reliability is the share of the differences between people that their estimates capture, from 0 to 1. "
        f"From about {LEAST_RELIABILITY}, a measure is fit to be correlated with test scores. Below that, a real "
        "correlation would come out much too small, though the group's values above still stand."
    )
    if is_enough.any():
        always = is_enough.groupby(table["measure"]).transform("all")
        titles = table["measure"].map(title_of).where(always, table.apply(title_of_row, axis=1))
        names = in_a_sentence(map(mid_sentence, titles[is_enough].unique()))
        if is_enough.all():
            page.verdict("These measures are reliable enough to correlate", f"This holds for the {names}.", "good")
        else:
            page.verdict("Only some measures are reliable enough to correlate", f"This holds only for the {names}.")
    else:
        page.verdict(
            "None of these measures is reliable enough to correlate",
            "More trials for each person would help.",
            "caution",
        )
    shown = {
        "Measure": [title_of_row(row) for _, row in table.iterrows()],
        "Reliability": table["reliability"].map(shown_reliability),
        "Enough": is_enough,
        "Column in measures.csv": table["parameter"],
    }
    if (table["people"] < people).any():
        shown["People for whom the displays give it"] = table["people"]
    page.table(pd.DataFrame(shown))
    _add_people(page, result, table.drop_duplicates("measure", keep="last").head(_MOST_PANELS))
    page.items(
        [Link("measures.csv has one row for each participant, ready to merge with test scores.", "measures.csv")]
    )


def _add_people(page: Page, result: Analysis, chosen: pd.DataFrame) -> None:
    if chosen.empty:
        return
    figure, axes = panels(len(chosen), height=2.6)
    for axis, (_, measure) in zip(axes, chosen.iterrows(), strict=True):
        own = result.own_estimates
        rows = own[own["parameter"] == measure["parameter"]].dropna(subset="mean").sort_values("mean")
        places, is_many = np.arange(len(rows)), len(rows) > 200
        # An interval that runs beyond the displays is drawn as far as the estimate.
        ends = (rows[end].fillna(rows["mean"]) for end in ("lower", "upper"))
        axis.vlines(places, *ends, color="0.75", linewidth=0.8, rasterized=is_many)
        axis.plot(places, rows["mean"], "o", color=COLOURS[0], markersize=2.5, rasterized=is_many)
        axis.set(title=title_of_row(measure), xlabel="Participants, in order", xticks=[])
    page.figure(
        "participants",
        figure,
        "Each participant's estimate, with its 95% interval. A measure is reliable where the intervals are short "
        "beside the differences between people.",
    )
