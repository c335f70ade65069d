"""Packing trials for the compiled probability code, and calling it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

import numpy as np
import pandas as pd

from numerosity.models.kernels.compiling import CAPACITY, callback
from numerosity.models.kernels.normal import probit_address
from numerosity.models.kernels.packing import BY_COUNTS, FIRST_ROW, LOWER, NO_OUTCOME, Grains, Packed, Table, workspace
from numerosity.models.kernels.probability import evaluate_many
from numerosity.models.parameters import GUESSING, LINKS

from ..support.parallel import available_cores, on_threads
from .covariates import Covariates
from .outcomes import Outcomes
from .runs import distinct_rows, runs_of
from .slots import Slots

_GRADIENT_STEP = 1e-6
_LEAST_VALUES_A_THREAD = 100_000


class Likelihood:
    """The probability of tidy trials, which also have the column `person`.

    A theta is along (column, participant), and may have leading axes.
    """

    def __init__(
        self, table: pd.DataFrame, slots: Slots, covariates: Covariates, outcomes: Outcomes, lookup: Table, people: int
    ) -> None:
        self.observer, self._slots = slots.observer, slots
        self.shape = (len(slots.columns), people)
        rows, self.row_of_trial = distinct_rows(table, slots, covariates, outcomes)
        self.weights, self.person_of_row = rows["weight"].to_numpy(), rows["person"].to_numpy()
        (runs, examples), example = runs_of(rows, slots.paths), rows["example"].to_numpy()
        starts = runs[:-1, FIRST_ROW]
        stimuli = [covariates.log_ratio[example], 1 - 2 * rows["is_no"], *covariates.cues[:, example]]
        bounds = outcomes.bounds.copy()
        bounds[:, LOWER:] = self.observer.on_own_scale(bounds[:, LOWER:])
        stride = max(len(lookup.values) // len(bounds), 1) if outcomes.lie_apart else 1
        self._without_addresses = Packed(
            function=0,
            family=self.observer.family,
            fraction=0,
            probit=0,
            table=lookup,
            outcomes=bounds,
            cells=outcomes.assumptions.cells,
            known_standard=outcomes.assumptions.known_standard,
            has_pairs=bool(outcomes.pairs),
            links=np.array([LINKS.index(parameter.link) for parameter in slots.parameters]),
            fixed=np.array([slots.fixed.get(parameter.name, np.nan) for parameter in slots.parameters], float),
            guessing_slot=slots.parameters.index(GUESSING),
            columns=slots.packed_columns(),
            varied=slots.packed_varied(),
            habits_vary=any(parameter not in self.observer.parameters for parameter, _ in slots.terms),
            cues=len(slots.cues),
            tasks=np.zeros((0, 0), np.int64),
            first_run=np.searchsorted(self.person_of_row[starts], np.arange(people + 1)),
            runs=_owned(runs, np.int64),
            examples=_owned(examples, np.int64),
            condition=_owned(rows["condition"], np.uint8),
            displays=_owned(np.moveaxis(covariates.displays[example], 0, -1), float),
            outcome=_owned(stride * rows["outcome"], np.int32),
            grains=_grains(outcomes, example, table["numerosity"].to_numpy(), stride),
            guess=_owned(rows["guess"], float),
            towards_prior=_owned(rows["towards_prior"], float),
            details=_owned(rows[["second", "is_no", "weight"]], np.int32),
            stimuli=_owned(stimuli, float),
        )

    @cached_property
    def packed(self) -> Packed:
        observer, paths = self.observer, self._slots.paths
        count = len(observer.parameters)
        addresses: dict[str, Any] = {"probit": probit_address()}
        if paths.min() <= BY_COUNTS:
            addresses["function"] = observer.address()
        if observer.comparison and paths.max() > BY_COUNTS:
            addresses["fraction"] = callback(observer.comparison.fraction, CAPACITY, count).address
        return self._without_addresses._replace(tasks=self._slots.packed_tasks(), **addresses)

    @property
    def bytes(self) -> int:
        packed = self._without_addresses
        parts = (*packed, *packed.table, *packed.grains, self.row_of_trial)
        return sum(part.nbytes for part in parts if isinstance(part, np.ndarray))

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
        return self.by_row(theta).take(self.row_of_trial, axis=-1)

    def by_row_in_parts(self, thetas: np.ndarray, most_values: int = 10_000_000) -> Iterator[tuple[slice, np.ndarray]]:
        """`by_row` for one stretch of rows after another, which bounds the memory that many draws take."""
        packed, thetas = self.packed, np.require(thetas, float, ["C", "W"])
        starts = packed.runs[:, FIRST_ROW]
        cuts = np.searchsorted(starts, np.arange(0, starts[-1], max(most_values // len(thetas), 1)))
        for first, last in pairwise(np.unique([*cuts, len(starts) - 1])):
            part = packed._replace(first_run=np.clip(packed.first_run, first, last))
            yield slice(starts[first], starts[last]), _evaluated(part, thetas, by_row=True)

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
        values = _evaluated(self.packed, thetas, by_row)
        return values.reshape(*theta.shape[:-2], values.shape[-1])


def _evaluated(packed: Packed, thetas: np.ndarray, by_row: bool) -> np.ndarray:
    """For each theta, each row's probability or else each participant's log-likelihood."""
    first, last = packed.runs[packed.first_run[[0, -1]], FIRST_ROW]
    totals, rows = np.empty((len(thetas), thetas.shape[2])), np.empty((len(thetas), last - first if by_row else 0))

    def fill(some: slice) -> None:
        evaluate_many(packed, thetas[some], workspace(packed), totals[some], rows[some])

    shares = min(len(thetas) * (last - first) // _LEAST_VALUES_A_THREAD, len(thetas), available_cores()) or 1
    on_threads(fill, starmap(slice, pairwise(len(thetas) * share // shares for share in range(shares + 1))))
    return rows if by_row else totals


def _grains(outcomes: Outcomes, example: np.ndarray, shown: np.ndarray, stride: int) -> Grains:
    rounded = outcomes.rounded[example]
    coarsest = ((rounded != NO_OUTCOME) * np.arange(1, rounded.shape[1] + 1)).max(axis=1, initial=0)
    rounded = np.where(rounded == NO_OUTCOME, NO_OUTCOME, stride * rounded)
    reluctance = outcomes.rounding.reluctance if outcomes.rounding else ()
    return Grains(
        _owned(reluctance, float), _owned(rounded, np.int32), _owned(coarsest, np.int32), shown[example] ** -3.0
    )


def _owned(values: Any, dtype: type) -> np.ndarray:
    """A writable array in C order: any other kind would be compiled for anew."""
    return np.array(values, dtype, order="C")
