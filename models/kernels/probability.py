"""The probability of each trial's answer, for any observer and task. Everything that fits or simulates ends here."""

import math
from typing import Any

import numpy as np
from numba import float64, int64, typeof, types

from .choices import set_choices
from .closed_forms import set_comparisons
from .compiling import addressed, compiled, inlined
from .displays import set_display, set_participant, set_varying
from .guessing import add_guesses
from .one_display import set_from_masses, set_from_table
from .packing import (
    BY_COUNTS,
    CHANGE,
    FIRST_ROW,
    NEW,
    NO_SLOT,
    ONE_DISPLAY,
    PATH,
    PRIOR_SHARE_SLOT,
    ROUNDING_SLOT,
    ROW_WEIGHT,
    RUN_WEIGHT,
    TASK,
    VARYING,
    Packed,
    Workspace,
    workspace,
)

# A product of two numbers above this cannot underflow.
_SAFE_PRODUCT = 1e-150


@inlined
def _set_probabilities(packed: Packed, run: int, path: int, change: int, work: Workspace) -> None:
    """Set the probability of the answer in each row of a run, without guessing."""
    start = packed.runs[run, FIRST_ROW]
    outcomes = packed.outcome[start : packed.runs[run + 1, FIRST_ROW]]
    for display in range(1 if path == ONE_DISPLAY else 2):
        if change == NEW:
            set_display(packed, start, display, work)
        elif change == VARYING:
            set_varying(packed, start, len(outcomes), display, work)
    if path == BY_COUNTS:
        set_choices(packed, run, work)
    elif path != ONE_DISPLAY:
        set_comparisons(packed, run, work)
    else:
        set_from_masses(packed, start, outcomes, change, packed.tasks[packed.runs[run, TASK], ROUNDING_SLOT], work)


@inlined
def _weighted_logarithms(probabilities: np.ndarray, details: np.ndarray) -> float:
    """Adjacent rows of equal weight share a logarithm, for as long as their product cannot underflow."""
    total, product, last = 0.0, 1.0, len(probabilities) - 1
    for row in range(len(probabilities)):
        product *= probabilities[row]
        weight = details[row, ROW_WEIGHT]
        if row == last or weight != details[row + 1, ROW_WEIGHT] or product < _SAFE_PRODUCT:
            total, product = total + weight * math.log(product), 1.0
    return total


@addressed
def evaluate(
    packed: Packed, theta: np.ndarray, wanted: np.ndarray, work: Workspace, totals: np.ndarray, rows: np.ndarray
) -> None:
    """Set `totals` to the log-likelihood of each `wanted` participant, at `theta` (column, participant).

    Unless `rows` is empty, it receives each row's probability, from the first participant's first run on.
    """
    probabilities, first_row = work.rows, packed.runs[packed.first_run[0], FIRST_ROW]
    for person in wanted:
        total, product, task, path, share_slot = 0.0, 1.0, -1, ONE_DISPLAY, NO_SLOT
        for run in range(packed.first_run[person], packed.first_run[person + 1]):
            start, weight = packed.runs[run, FIRST_ROW], packed.runs[run, RUN_WEIGHT]
            length, change = packed.runs[run + 1, FIRST_ROW] - start, packed.runs[run, CHANGE]
            if packed.runs[run, TASK] != task:
                task, change = packed.runs[run, TASK], max(change, NEW)
                path, share_slot = packed.tasks[task, PATH], packed.tasks[task, PRIOR_SHARE_SLOT]
                set_participant(packed, theta, person, task, work)
            if path == ONE_DISPLAY and len(packed.table.values):
                set_from_table(packed, run, change, packed.tasks[task, ROUNDING_SLOT], work)
                varies = packed.habits_vary
            else:
                _set_probabilities(packed, run, path, change, work)
                varies = change == VARYING
            of_run = add_guesses(packed, start, length, varies, share_slot, work)
            if weight == 2:
                # Many experiments show each stimulus twice, and a square costs less than a logarithm.
                of_run, weight = of_run * of_run, 1
            if len(rows):
                for row in range(length):
                    rows[start - first_row + row] = probabilities[row]
            elif weight == 0 or not of_run > _SAFE_PRODUCT:
                total += _weighted_logarithms(probabilities[:length], packed.details[start:])
            elif weight > 1:
                total += weight * math.log(of_run)
            else:
                # One logarithm serves many runs.
                product *= of_run
                if product < _SAFE_PRODUCT:
                    total, product = total + math.log(product), 1.0
        totals[person] = total + math.log(product)


@compiled
def evaluate_many(packed: Packed, thetas: np.ndarray, work: Workspace, totals: np.ndarray, rows: np.ndarray) -> None:
    """As `evaluate` for everyone, along the first axis of `thetas`, `totals` and `rows`."""
    everyone = np.arange(thetas.shape[2])
    for draw in range(len(thetas)):
        evaluate(packed, thetas[draw], everyone, work, totals[draw], rows[draw])


def type_of_evaluate(packed: Packed) -> Any:
    """For compiled code that takes `evaluate` as an argument. All trials pack into the same type."""
    vector, matrix = float64[::1], float64[:, ::1]
    return types.FunctionType(types.void(typeof(packed), matrix, int64[::1], typeof(workspace(packed)), vector, vector))


def compiled_evaluate(packed: Packed) -> Any:
    """`evaluate`, to pass as an argument. Left to itself, numba would compile it again, under another key."""
    if not evaluate.signatures:
        evaluate.compile(type_of_evaluate(packed).signature.args)
    return evaluate


def signature_of_many(packed: Packed) -> tuple[Any, ...]:
    return typeof(packed), float64[:, :, ::1], typeof(workspace(packed)), float64[:, ::1], float64[:, ::1]
