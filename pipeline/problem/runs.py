"""Merging identical trials into rows, and ordering those into the runs that the compiled code takes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from numerosity.models.kernels.packing import BY_COUNTS, LARGEST_BLOCK, LONGEST_RUN, NEW, ONE_DISPLAY, SAME, VARYING

from .covariates import Covariates
from .outcomes import Outcomes
from .slots import Slots

_SAME_BLOCK = ["person", "task", "block"]
_FEWEST_ROWS_TO_SHARE = 4  # with fewer to a condition on average, it is quicker to let runs vary


def distinct_rows(
    table: pd.DataFrame, slots: Slots, covariates: Covariates, outcomes: Outcomes
) -> tuple[pd.DataFrame, np.ndarray]:
    """The distinct trials in the order of runs, each with its weight and an example, and each trial's place."""
    keys = {
        "person": table["person"].to_numpy(),
        "task": slots.task_numbers(table),
        "condition": _numbered(covariates.displays.reshape(len(table), -1).T),
        **outcomes.of_trial,
        "stimulus": _numbered([covariates.log_ratio, *covariates.cues]),
    }
    group = _numbered(keys.values())
    example = np.unique(group, return_index=True)[1]
    rows = pd.DataFrame({name: values[example] for name, values in keys.items()})
    rows = rows.assign(example=example, weight=np.bincount(group, table["count"]).astype(np.int64))
    # A choice between counts keeps its order, since neighbours share their displays' distributions.
    is_free = slots.paths[rows["task"]] != BY_COUNTS
    is_looked_up = (slots.paths[rows["task"]] == ONE_DISPLAY) & bool(slots.observer.table)
    can_vary = is_free & ~is_looked_up
    shared = rows.loc[can_vary, ["person", "task", "condition"]]
    rows["varies"] = can_vary & (len(shared) < _FEWEST_ROWS_TO_SHARE * len(shared.drop_duplicates()))
    own = rows.groupby(["person", "task"])["condition"].rank("dense").astype(np.int64) - 1
    rows["block"], rows["condition"] = np.divmod(own * ~rows["varies"], np.where(is_looked_up, LARGEST_BLOCK, 1))
    # Rows of equal weight share a logarithm.
    rows = rows.assign(order=rows["weight"] * is_free).sort_values([*_SAME_BLOCK, "order"], kind="stable")
    return rows, np.argsort(rows.index.to_numpy())[group]


def runs_of(rows: pd.DataFrame, paths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The runs, and a row of each condition of their blocks."""
    shared = rows[_SAME_BLOCK].to_numpy()
    weight, task, varies = (rows[name].to_numpy() for name in ("weight", "task", "varies"))
    is_new = np.r_[True, (shared[1:] != shared[:-1]).any(axis=1)]
    is_first = is_new | ((np.diff(weight, prepend=0) != 0) & (paths[task] == ONE_DISPLAY) & ~varies)
    if len(rows) < _FEWEST_ROWS_TO_SHARE * is_first.sum():
        is_first = is_new  # runs of one weight are quicker only if they are long
    place = np.arange(len(rows))
    starts = np.flatnonzero((place - np.maximum.accumulate(place * is_first)) % LONGEST_RUN == 0)
    least, most = np.minimum.reduceat(weight, starts), np.maximum.reduceat(weight, starts)
    change = np.select([varies, is_new], [VARYING, NEW], SAME)
    block = np.cumsum(is_new)
    examples = np.unique(block * LARGEST_BLOCK + rows["condition"].to_numpy(), return_index=True)[1]
    ends = [np.searchsorted(block[examples], block[starts], side) for side in ("left", "right")]
    runs = np.column_stack([starts, task[starts], least * (least == most), change[starts], *ends])
    return np.vstack([runs, [len(rows), 0, 0, 0, 0, 0]]), examples


def _numbered(keys: Iterable[np.ndarray]) -> np.ndarray:
    """The rank of each trial's combination of values."""
    first, *others = keys
    table = pd.DataFrame(dict(enumerate([first, *(values for values in others if np.ptp(values))])))
    return table.groupby(list(table), sort=True).ngroup().to_numpy()
