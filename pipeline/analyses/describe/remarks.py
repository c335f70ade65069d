"""What a reader of the measures has to know."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ...reading.trials import Trials
from ...support.wording import counted
from .scores import ACCURACY
from .scoring import MOST_LEVELS, Scored, further_conditions, key_of, score_tasks, varies_within_people

_SLIP, _MOST_SLIPS = 3, 0.01
_FEW_REPEATS = 5


def slips_among(table: pd.DataFrame) -> pd.Series:
    """Which rows hold a rare answer far above every display."""
    is_far = table["response"] > _SLIP * table["numerosity"].max()
    return is_far & (table["count"][is_far].sum() <= _MOST_SLIPS * table["count"].sum())


def remarks_on_measures(trials: Trials, conditions: Sequence[str] = (), responses: Sequence[int] = ()) -> list[str]:
    remarks: list[str] = []
    for scored in score_tasks(trials, conditions, responses):
        if scored.task.answer.holds == "count":
            remarks += _on_estimates(scored, responses)
        if scored.task.has_two_displays:
            remarks += _on_choices(scored)
        remarks += [
            f"{name} has over {MOST_LEVELS} levels, so they get no columns in the table of one row a participant."
            for name in further_conditions(conditions)
            if scored.keys[key_of(name)].nunique() > MOST_LEVELS and varies_within_people(scored.rows, name)
        ]
    return list(dict.fromkeys(remarks))


def _on_estimates(scored: Scored, responses: Sequence[int]) -> Iterator[str]:
    shown, said = scored.rows["numerosity"], scored.rows["response"]
    repeats = np.bincount(scored.cell)
    if once := (repeats == 1).sum():
        yield (
            f"In {once:,} of {counted(len(said), 'trial')}, the person saw that numerosity only once at that exposure "
            "and condition. One answer has no spread, so these add nothing to the coefficient of variation (cv)."
        )
    if repeats.max() > 1 and np.median(repeats[repeats > 1]) < _FEW_REPEATS:
        yield (
            "Most coefficients of variation rest on four trials or fewer. A standard deviation of so few runs low, "
            "by about 20% for two trials and 8% for four, so compare them only between designs of the same size."
        )
    if responses and (at_top := (said == max(responses)).sum()):
        yield (
            f"The highest possible answer, {max(responses)}, was given in {counted(at_top, 'trial')}. It counts as "
            f"{max(responses)} though it may mean more, so errors and spreads near it are understated."
        )
    if responses and (beyond := (shown > max(responses)).sum()):
        yield (
            f"In {counted(beyond, 'trial')}, more than {max(responses)} items were shown. There the highest answer "
            "is correct, and no error or spread is measured."
        )
    if slips := slips_among(scored.rows).sum():
        yield (
            f"In {counted(slips, 'trial')}, the answer is over {_SLIP} times the largest display, and may be a slip of "
            f"the finger (the highest is {said.max():,.0f}). The tables include such answers, which can dominate a "
            f"mean or a spread. To leave them out, name them as in --missing {said.max():.0f}."
        )


def _on_choices(scored: Scored) -> Iterator[str]:
    is_equal = scored.keys["ratio"].to_numpy() == 1
    accuracy = [score.values[is_equal] for score in scored.scores if score.name == ACCURACY]
    if is_equal.any() and accuracy and np.isnan(accuracy).all():
        yield (
            f"In {counted(is_equal.sum(), 'trial')}, the displays were equal (a ratio of 1). No answer is correct "
            "there, so accuracy leaves them out."
        )
