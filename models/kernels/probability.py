"""The probability of each trial's answer, for any observer and task. Everything that fits or simulates ends here."""

import math

import numpy as np

from .choices import set_choices
from .closed_forms import set_comparisons
from .compiling import compiled, inlined, kernel
from .displays import gain_of, set_participant, set_varied
from .lookup import interpolate, mass_of, set_corners
from .packing import BY_COUNTS, FIRST_ROW, IS_NEW, ONE_DISPLAY, PATH, ROW_WEIGHT, RUN_WEIGHT, TASK, Packed, Workspace

# Keeps the log-likelihood finite where a model without guessing calls an answer impossible.
SMALLEST_PROBABILITY = 1e-150
# A product of two numbers above this cannot underflow.
_SAFE_PRODUCT = 1e-150


@inlined
def _set_probabilities(packed: Packed, run: int, path: int, is_new: bool, work: Workspace) -> None:
    """Set the probability of the answer in each row of a run, without guessing."""
    start = packed.runs[run, FIRST_ROW]
    length, outcome = packed.runs[run + 1, FIRST_ROW] - start, packed.outcome[start:]
    if is_new:
        set_varied(packed, run, 0, work)
    if path != ONE_DISPLAY:
        if is_new:
            set_varied(packed, run, 1, work)
        if path == BY_COUNTS:
            set_choices(packed, run, work)
        else:
            set_comparisons(packed, run, work)
    elif len(packed.table.values):
        if is_new:
            set_corners(packed, run, 0, work)
        for row in range(length):
            work.rows[row] = interpolate(packed.table, work, outcome[row])
    else:
        for row in range(length):
            work.rows[row] = mass_of(packed, run, 0, gain_of(packed, start + row, 0, work), outcome[row], work)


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


@kernel
def evaluate(
    packed: Packed, theta: np.ndarray, wanted: np.ndarray, work: Workspace, totals: np.ndarray, rows: np.ndarray
) -> None:
    """Set `totals` to the log-likelihood of each `wanted` participant, at `theta` (column, participant).

    Unless `rows` is empty, it receives each row's probability, from the first participant's first run on.
    """
    probabilities, first_row = work.rows, packed.runs[packed.first_run[0], FIRST_ROW]
    for person in wanted:
        total, product, task, path = 0.0, 1.0, -1, ONE_DISPLAY
        for run in range(packed.first_run[person], packed.first_run[person + 1]):
            start, weight = packed.runs[run, FIRST_ROW], packed.runs[run, RUN_WEIGHT]
            length, guess = packed.runs[run + 1, FIRST_ROW] - start, packed.guess[start:]
            is_new = packed.runs[run, IS_NEW] != 0
            if packed.runs[run, TASK] != task:
                task, is_new = packed.runs[run, TASK], True
                path = packed.tasks[task, PATH]
                set_participant(packed, theta, person, task, work)
            _set_probabilities(packed, run, path, is_new, work)
            pg, of_run = work.parameters[0, packed.guessing_slot], 1.0
            for row in range(length):
                probabilities[row] = (1 - pg) * probabilities[row] + pg * guess[row] + SMALLEST_PROBABILITY
                of_run *= probabilities[row]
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
def evaluate_many(packed: Packed, thetas: np.ndarray, work: Workspace, by_row: bool) -> np.ndarray:
    """For each theta, each row's probability or else each participant's log-likelihood."""
    everyone = np.arange(thetas.shape[2])
    totals = np.empty((len(thetas), len(everyone)))
    row_count = packed.runs[packed.first_run[-1], FIRST_ROW] - packed.runs[packed.first_run[0], FIRST_ROW]
    rows = np.empty((len(thetas), row_count if by_row else 0))
    for draw in range(len(thetas)):
        evaluate(packed, thetas[draw], everyone, work, totals[draw], rows[draw])
    return rows if by_row else totals
