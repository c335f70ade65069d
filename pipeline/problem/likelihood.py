"""Packing trials for the compiled probability code, and calling it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from numerosity.models.kernels.compiling import CAPACITY, CHANCES, MASS, callback
from numerosity.models.kernels.packing import (
    BIAS_SLOT,
    CHANCES_ADDRESS,
    FIRST_OWN_SLOT,
    FIRST_ROW,
    LONGEST_RUN,
    NO_SLOT,
    Packed,
    Table,
    workspace,
)
from numerosity.models.kernels.probability import evaluate_many
from numerosity.models.observers.observer import Observer
from numerosity.models.parameters import GUESSING, LINKS, Parameter
from numerosity.models.population import ThetaColumn
from numerosity.models.tasks.readouts import Choice
from numerosity.models.tasks.task import Task

from .outcomes import Outcomes

_GRADIENT_STEP = 1e-6
_RUN = ["person", "condition", "duration_s", "duration_2_s", "run_weight"]


class Slots(NamedTuple):
    """How theta becomes the parameters of each condition."""

    parameters: tuple[Parameter, ...]
    fixed: dict[str, float]
    columns: tuple[ThetaColumn, ...]
    loadings: np.ndarray  # (condition, column)
    tasks: list[Task]  # of each condition


class Likelihood:
    """The probability of tidy trials, which also have the columns `person` and `condition`.

    A theta is along (column, participant), and may have leading axes.
    """

    def __init__(
        self, observer: Observer, table: pd.DataFrame, outcomes: Outcomes, lookup: Table, slots: Slots, people: int
    ) -> None:
        self.observer, self._slots = observer, slots
        self.shape = (len(slots.columns), people)
        timed = table[["duration_s", "duration_2_s"]].fillna(1.0) * observer.needs_durations
        keys = {"person": table["person"], "condition": table["condition"], **dict(timed.items()), **outcomes.of_trial}
        rows, self.row_of_trial = _merge_identical(pd.DataFrame(keys), table["count"].to_numpy())
        self.weights, self.person_of_row = rows["weight"].to_numpy(), rows["person"].to_numpy()
        starts = _run_starts(rows)
        runs = np.column_stack([starts, rows[["condition", "run_weight"]].to_numpy()[starts]])
        self._without_addresses = Packed(
            function=0,
            table=lookup,
            outcomes=outcomes.bounds,
            cells=outcomes.assumptions.cells,
            known_standard=outcomes.assumptions.known_standard,
            has_pairs=bool(outcomes.pairs),
            links=np.array([LINKS.index(parameter.link) for parameter in slots.parameters]),
            fixed=np.array([slots.fixed.get(parameter.name, np.nan) for parameter in slots.parameters]),
            guessing_slot=slots.parameters.index(GUESSING),
            slot_of_column=np.array([slots.parameters.index(column.parameter) for column in slots.columns]),
            loadings=_owned(slots.loadings, float),
            choices=np.zeros((0, 0), np.int64),
            first_run=np.searchsorted(self.person_of_row[starts], np.arange(people + 1)),
            runs=_owned(np.vstack([runs, [len(rows), 0, 0]]), np.int64),
            durations=_owned(rows[["duration_s", "duration_2_s"]].to_numpy()[starts], float),
            outcome=_owned(rows["outcome"], np.int32),
            guess=_owned(rows["guess"], float),
            details=_owned(rows[["second", "is_no", "weight"]], np.int32),
        )

    @cached_property
    def packed(self) -> Packed:
        observer = self.observer
        function, signature = (observer.table.capacity, CAPACITY) if observer.table else (observer.mass, MASS)
        address = callback(function, signature, len(observer.parameters)).address
        return self._without_addresses._replace(function=address, choices=_choices(self._slots))

    def __getstate__(self) -> dict[str, Any]:
        # A compiled function's address means nothing in another process.
        return {name: value for name, value in vars(self).items() if name != "packed"}

    def by_participant(self, theta: np.ndarray) -> np.ndarray:
        """Each participant's log-likelihood."""
        return self._evaluate(theta, by_row=False)

    def by_row(self, theta: np.ndarray) -> np.ndarray:
        """The probability of each distinct trial; `weights` counts them, and `row_of_trial` finds a trial's."""
        return self._evaluate(theta, by_row=True)

    def by_trial(self, theta: np.ndarray) -> np.ndarray:
        """The probability of one trial of each row of the table."""
        return self.by_row(theta)[..., self.row_of_trial]

    def by_row_in_parts(self, thetas: np.ndarray, most_values: int = 10_000_000) -> Iterator[tuple[slice, np.ndarray]]:
        """`by_row` for one stretch of rows after another, which bounds the memory that many draws take."""
        packed, thetas = self.packed, np.require(thetas, float, ["C", "W"])
        starts = packed.runs[:, FIRST_ROW]
        cuts = np.searchsorted(starts, np.arange(0, starts[-1], max(most_values // len(thetas), 1)))
        for first, last in pairwise(np.unique([*cuts, len(starts) - 1])):
            rows = slice(starts[first], starts[last])
            part = packed._replace(
                first_run=np.clip(packed.first_run, first, last) - first,
                runs=packed.runs[first : last + 1] - [rows.start, 0, 0],
                durations=packed.durations[first:last],
                outcome=packed.outcome[rows],
                guess=packed.guess[rows],
                details=packed.details[rows],
            )
            yield rows, evaluate_many(part, thetas, workspace(part), True)

    def gradient(self, theta: np.ndarray, row_weights: np.ndarray | None = None) -> np.ndarray:
        """The gradient of the log-likelihood, or of another weighted sum of rows' log-probabilities.

        Central differences serve every observer, and participants are independent, so each column costs two passes.
        """
        columns, people = self.shape
        shifts = _GRADIENT_STEP * np.eye(columns)[:, :, None]
        shifted = np.stack([theta + shifts, theta - shifts])
        if row_weights is None:
            return np.subtract(*self.by_participant(shifted)) / (2 * _GRADIENT_STEP)
        above, below = self.by_row(shifted)
        slopes = row_weights * (above - below) / ((above + below) * _GRADIENT_STEP)
        return np.array([np.bincount(self.person_of_row, slope, people) for slope in slopes])

    def _evaluate(self, theta: np.ndarray, by_row: bool) -> np.ndarray:
        if theta.shape[-2:] != self.shape:
            raise ValueError(f"theta must end in the shape {self.shape}, not {theta.shape[-2:]}")
        thetas = np.require(theta, float, ["C", "W"]).reshape(-1, *self.shape)
        values = evaluate_many(self.packed, thetas, workspace(self.packed), by_row)
        return values.reshape(*theta.shape[:-2], values.shape[-1])


def _choices(slots: Slots) -> np.ndarray:
    """For each condition, the address of its task's function and the slots of that task's parameters."""
    tasks = {task.name: task for task in slots.tasks}
    width = FIRST_OWN_SLOT + max(len(task.parameters) for task in tasks.values())
    rows = {name: np.zeros(width, np.int64) for name in tasks}
    for name, task in tasks.items():
        if isinstance(task.readout, Choice):
            row, bias = rows[name], task.readout.bias
            row[CHANCES_ADDRESS] = callback(task.readout.chances, CHANCES, len(task.parameters)).address
            row[BIAS_SLOT] = slots.parameters.index(bias) if bias else NO_SLOT
            for place, parameter in enumerate(task.parameters, start=FIRST_OWN_SLOT):
                row[place] = slots.parameters.index(parameter)
    return np.array([rows[task.name] for task in slots.tasks])


def _owned(values: Any, dtype: type) -> np.ndarray:
    """A writable array in C order: any other kind would be compiled for anew."""
    return np.array(values, dtype, order="C")


def _merge_identical(keys: pd.DataFrame, counts: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """The distinct trials with their weights, in the order of runs, and each trial's place among them."""
    group = keys.groupby(list(keys), sort=True).ngroup().to_numpy()
    rows = keys.iloc[np.unique(group, return_index=True)[1]].reset_index(drop=True)
    rows["weight"] = np.bincount(group, counts).astype(np.int64)
    rows["run_weight"] = rows["weight"] * ~rows["is_choice"]
    rows = rows.sort_values(_RUN, kind="stable")
    return rows, np.argsort(rows.index.to_numpy())[group]


def _run_starts(rows: pd.DataFrame) -> np.ndarray:
    shared = rows[_RUN].to_numpy()
    place = np.arange(len(rows))
    is_first = np.r_[True, (shared[1:] != shared[:-1]).any(axis=1)]
    return np.flatnonzero((place - np.maximum.accumulate(place * is_first)) % LONGEST_RUN == 0)
