"""`compare`: which of several fits best predicts trials that it has not seen."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...reading.trials import one_row_a_trial
from ...registry.options import OwnCode
from ...results.fit import Fit, converged_fit
from ...results.leave_one_out import leave_one_out
from ...simulation.replies import draw_answers, observed_answers
from ...support.errors import InputError
from ...support.gallery import Destination
from ...support.messages import progress, say
from ...support.outputs import results_folder_if_named, write_csv
from ...support.signatures import takes_options
from .aligning import aligned, for_each_trial
from .ranking import Comparison, rank

_FILES = ("comparison.csv", "by_participant.csv", "by_numerosity.csv", "report.html")


@takes_options()
def compare(
    fits: Iterable[Fit | str | Path] | Mapping[str, Fit | str | Path],
    out: str | Path | None = None,
    *,
    options: OwnCode,
) -> Comparison:
    """Compare converged fits of the same trials by PSIS-LOO, leaving out one trial at a time.

    `fits` are fits or their folders, which a dict can name. With `out`, the tables and report.html are written there.
    """
    loaded = _named(fits)
    top = _shared_top(loaded)
    trials, orders = aligned({name: fit.trials for name, fit in loaded.items()}, top)
    simulated = any(fit.simulated for fit in loaded.values())
    with results_folder_if_named(out, "compare", _FILES) as folder:
        scores, predictions = {}, {}
        for name in loaded:
            # Each fit's table can take hundreds of megabytes, so only one is held at a time.
            fit = loaded[name].apart()
            with progress(f"Scoring {name}"):
                scores[name] = for_each_trial(leave_one_out(fit, top), fit.trials, orders[name])
                predictions[name] = _replicates(fit, top)[:, orders[name]]
        result = rank(scores, trials, simulated)
        result.with_page(_write_page, result, trials, predictions)
        say(f"Each of {len(trials):,} trials was predicted from all the others. {result.pareto_advice}")
        say(". ".join(result.verdict))
        if folder:
            for file, table in zip(_FILES, (result.table, result.by_participant, result.by_numerosity), strict=False):
                write_csv(table, folder / file, simulated=simulated)
            result.write_page(folder)
    return result


def _write_page(
    result: Comparison, trials: pd.DataFrame, predictions: dict[str, np.ndarray], destination: Destination
) -> None:
    from .page import write_comparison_page  # matplotlib is slow to import.

    write_comparison_page(result, trials.assign(answer=observed_answers(trials)), predictions, destination)


def _named(fits: Any) -> dict[str, Fit]:
    """Fits by their models' names, or by their folders where those repeat."""
    sources = list(fits.values() if isinstance(fits, Mapping) else [fits] if isinstance(fits, str | Path) else fits)
    if len(sources) < 2:
        raise InputError("Name at least two fits to compare.")
    loaded = [converged_fit(source) for source in sources]
    models = [fit.run["model"] for fit in loaded]
    folders = ["" if isinstance(source, Fit) else Path(source).resolve().name for source in sources]
    numbered = [f"{model} ({place})" for place, model in enumerate(models, start=1)]
    choices = [list(fits)] if isinstance(fits, Mapping) else [models, folders, numbered]
    return dict(zip(next(names for names in choices if len(set(names) - {""}) == len(loaded)), loaded, strict=True))


def _shared_top(fits: dict[str, Fit]) -> int:
    """The highest answer that every fit tells apart from those below it."""
    top = min(fit.problem.assumptions.top for fit in fits.values())
    answers = {tuple(np.unique(np.minimum(fit.problem.assumptions.reportable_counts, top))) for fit in fits.values()}
    if len(answers) > 1 and any(fit.trials.table["response"].notna().any() for fit in fits.values()):
        raise InputError("These fits allow different answers (--responses), so their scores do not compare.")
    if any((fit.trials.table["response"] > top).any() for fit in fits.values()):
        say(f"One model's answers end at {top}, so answers from {top} up are scored as one category.")
    return top


def _replicates(fit: Fit, top: int) -> np.ndarray:
    table = one_row_a_trial(fit.trials.table)
    thetas = fit.some_thetas(max(10, min(200, 2_000_000 // len(table))))
    return np.minimum(draw_answers(fit.problem, table, thetas, np.random.default_rng(fit.run["seed"])), top)
