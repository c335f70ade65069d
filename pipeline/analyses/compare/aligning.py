"""Matching the trials of several fits, one by one."""

import numpy as np
import pandas as pd

from ...reading.trials import Trials, one_row_a_trial
from ...support.errors import InputError


def aligned(fitted: dict[str, Trials], top: int) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """The trials that all fits share, and the order that puts each fit's own like them."""
    orders: dict[str, np.ndarray] = {}
    shared = pd.DataFrame()
    for name, trials in fitted.items():
        columns = [column for column in trials.standard_columns if column != "count"]
        table = one_row_a_trial(trials.table)[columns]
        table = table.assign(response=table["response"].clip(upper=top)).sort_values(columns, kind="stable")
        orders[name], table = table.index.to_numpy(), table.reset_index(drop=True)
        if len(shared) and not table.equals(shared):
            raise InputError(
                f"{next(iter(fitted))} and {name} are fits of different trials ({len(shared):,} and {len(table):,}), "
                "so their scores do not compare. Fit both to the same files with the same reading options."
            )
        shared = table
    return shared, orders


def for_each_trial(scores: pd.DataFrame, trials: Trials, order: np.ndarray) -> pd.DataFrame:
    """The scores of a table's rows, repeated for each trial that a row counts, in the shared order."""
    rows = np.repeat(np.arange(len(trials.table)), trials.table["count"])
    return scores.iloc[rows[order]].reset_index(drop=True)
