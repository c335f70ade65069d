"""The probability of each trial's answer, for any observer and task. Everything that fits or simulates ends here."""

import math

import numpy as np

from ..parameters import LINKS
from .choices import set_choices
from .compiling import compiled, inlined, kernel
from .lookup import interpolate, mass_of, set_corners
from .packing import CHANCES_ADDRESS, CONDITION, FIRST_ROW, ROW_WEIGHT, RUN_WEIGHT, Packed, Workspace

# Keeps the log-likelihood finite where a model without guessing calls an answer impossible.
SMALLEST_PROBABILITY = 1e-150
# A product of two numbers above this cannot underflow.
_SAFE_PRODUCT = 1e-150
_LOG, _LOGIT = LINKS.index("log"), LINKS.index("logit")


@inlined
def _set_parameters(packed: Packed, theta: np.ndarray, person: int, condition: int, parameters: np.ndarray) -> None:
    for slot in range(len(parameters)):
        parameters[slot] = 0.0
    for column in range(theta.shape[0]):
        parameters[packed.slot_of_column[column]] += packed.loadings[condition, column] * theta[column, person]
    for slot in range(len(parameters)):
        if not math.isnan(packed.fixed[slot]):
            parameters[slot] = packed.fixed[slot]
        elif packed.links[slot] == _LOG:
            parameters[slot] = math.exp(parameters[slot])
        elif packed.links[slot] == _LOGIT:
            parameters[slot] = 1 / (1 + math.exp(-parameters[slot]))


@kernel
def evaluate(
    packed: Packed, theta: np.ndarray, wanted: np.ndarray, work: Workspace, totals: np.ndarray, rows: np.ndarray
) -> None:
    """Set `totals` to the log-likelihood of each `wanted` participant, at `theta` (column, participant).

    Unless `rows` is empty, it receives each row's probability.
    """
    probabilities = work.rows
    for person in wanted:
        total, product, condition = 0.0, 1.0, -1
        for run in range(packed.first_run[person], packed.first_run[person + 1]):
            start, weight = packed.runs[run, FIRST_ROW], packed.runs[run, RUN_WEIGHT]
            duration = packed.durations[run, 0]
            length = packed.runs[run + 1, FIRST_ROW] - start
            outcome, guess = packed.outcome[start:], packed.guess[start:]
            is_new = packed.runs[run, CONDITION] != condition
            if is_new:
                condition = packed.runs[run, CONDITION]
                _set_parameters(packed, theta, person, condition, work.parameters)
            is_choice = packed.choices[condition, CHANCES_ADDRESS] != 0
            if is_choice:
                set_choices(packed, run, work)
            elif len(packed.table.values):
                if is_new or duration != packed.durations[run - 1, 0]:
                    set_corners(packed, duration, work)
                for row in range(length):
                    probabilities[row] = interpolate(packed.table, work, outcome[row])
            else:
                for row in range(length):
                    probabilities[row] = mass_of(packed, work, duration, outcome[row])
            pg, of_run = work.parameters[packed.guessing_slot], 1.0
            for row in range(length):
                probabilities[row] = (1 - pg) * probabilities[row] + pg * guess[row] + SMALLEST_PROBABILITY
                of_run *= probabilities[row]
            if len(rows):
                for row in range(length):
                    rows[start + row] = probabilities[row]
            # One logarithm serves many rows, for as long as their product cannot underflow.
            elif is_choice or not of_run > _SAFE_PRODUCT:
                for row in range(length):
                    total += packed.details[start + row, ROW_WEIGHT] * math.log(probabilities[row])
            elif weight > 1:
                total += weight * math.log(of_run)
            else:
                product *= of_run
                if product < _SAFE_PRODUCT:
                    total, product = total + math.log(product), 1.0
        totals[person] = total + math.log(product)


@compiled
def evaluate_many(packed: Packed, thetas: np.ndarray, work: Workspace, by_row: bool) -> np.ndarray:
    """For each theta, each row's probability or else each participant's log-likelihood."""
    everyone = np.arange(thetas.shape[2])
    totals = np.empty((len(thetas), len(everyone)))
    rows = np.empty((len(thetas), len(packed.outcome) if by_row else 0))
    for draw in range(len(thetas)):
        evaluate(packed, thetas[draw], everyone, work, totals[draw], rows[draw])
    return rows if by_row else totals
