"""The probability of each trial's outcome, for any observer and task. Everything that fits or simulates ends here.

Trials are packed so that a participant's are adjacent and identical ones are one weighted *row*. A *run* is a stretch
of rows with the same condition, durations and weight (comparisons keep together whatever their weights). An
*outcome* is a numerosity with a range of percepts, or with a localization result. A table has a value for each
outcome at each node of its grid.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import types

from numerosity.models.compiling import caller, compiled, inlined, kernel

CAPACITY = types.float64(types.CPointer(types.float64), types.float64)
MASS = types.float64(types.CPointer(types.float64), *[types.float64] * 4)
_call_capacity, _call_mass = caller(CAPACITY), caller(MASS)

SPREAD_AXIS, ALPHA_AXIS, BITS_AXIS = range(3)
LONGEST_RUN = 64
# Keeps the log-likelihood finite where a model without guessing calls an answer impossible.
SMALLEST_PROBABILITY = 1e-150


class Table(NamedTuple):
    values: np.ndarray  # flattened from (spread, alpha, bits, outcome); empty for an observer with a mass function
    nodes: np.ndarray  # (axis, node), padded with each axis's last node
    below: np.ndarray  # (axis, step): the node at or below each multiple of the axis's step
    steps: np.ndarray
    strides: np.ndarray  # 0 for an axis with one node
    slots: np.ndarray  # which parameters are the spread and alpha
    nearest: bool  # whether to round to the nearest step, as the paper did


class Packed(NamedTuple):
    function: int  # the address of the observer's capacity or mass function
    table: Table
    outcomes: np.ndarray  # (outcome, 3): numerosity, lower and upper percept
    cells: int
    known_standard: bool
    has_pairs: bool  # whether the table holds who wins each comparison, in place of the two displays' counts
    # Parameters have slots: the observer's, then pg, then bias.
    links: np.ndarray
    fixed: np.ndarray  # natural values; NaN where free
    slot_of_column: np.ndarray
    loadings: np.ndarray  # (condition, column of theta)
    first_run: np.ndarray  # of each participant, and one past the last
    runs: np.ndarray  # (run, 3): first row, condition and weight, which is 0 for comparisons; and a closing run
    durations: np.ndarray  # (run, 2)
    outcome: np.ndarray  # of each row; in a comparison, that of the first display's count 1, or of its win
    guess: np.ndarray  # each row's probability under a guess
    details: np.ndarray  # (row, 3): the second display's first outcome (its numerosity if known), choice, weight


class Workspace(NamedTuple):
    """Scratch arrays, one set a thread."""

    parameters: np.ndarray
    corners: np.ndarray
    weights: np.ndarray
    displays: np.ndarray
    rows: np.ndarray


def workspace(packed: Packed) -> Workspace:
    parameters, displays = np.zeros(len(packed.links)), np.zeros((3, packed.cells))
    return Workspace(parameters, np.zeros(8, np.int64), np.zeros(8), displays, np.zeros(LONGEST_RUN))


@inlined
def _set_parameters(packed: Packed, theta: np.ndarray, person: int, condition: int, parameters: np.ndarray) -> None:
    for slot in range(len(parameters)):
        parameters[slot] = 0.0
    for column in range(theta.shape[0]):
        parameters[packed.slot_of_column[column]] += packed.loadings[condition, column] * theta[column, person]
    for slot in range(len(parameters)):
        if not math.isnan(packed.fixed[slot]):
            parameters[slot] = packed.fixed[slot]
        elif packed.links[slot] == 1:
            parameters[slot] = math.exp(parameters[slot])
        elif packed.links[slot] == 2:
            parameters[slot] = 1 / (1 + math.exp(-parameters[slot]))


@inlined
def _locate(table: Table, axis: int, value: float) -> tuple[int, float]:
    """The offset of the node below a value, and the share of the way to the next. Values outside take the edge."""
    if table.strides[axis] == 0:
        return 0, 0.0
    if table.nearest:
        value = np.rint(value / table.steps[axis]) * table.steps[axis]
    # Written so that NaN takes the first node: nothing checks the index that it would become.
    value = min(value, table.nodes[axis, -1]) if value > table.nodes[axis, 0] else table.nodes[axis, 0]
    node = table.below[axis, int(value / table.steps[axis])]
    low, high = table.nodes[axis, node], table.nodes[axis, node + 1]
    return node * table.strides[axis], min(max((value - low) / (high - low), 0.0), 1.0)


@inlined
def _set_corners(packed: Packed, duration: float, work: Workspace) -> None:
    table, parameters = packed.table, work.parameters
    if len(table.values) == 0:
        return
    at_spread, spread = _locate(table, SPREAD_AXIS, parameters[table.slots[SPREAD_AXIS]])
    at_alpha, alpha = _locate(table, ALPHA_AXIS, parameters[table.slots[ALPHA_AXIS]])
    at_bits, bits = _locate(table, BITS_AXIS, _call_capacity(packed.function, (parameters, duration)))
    for corner in range(8):
        up_spread, up_alpha, up_bits = corner >> 2, (corner >> 1) & 1, corner & 1
        offset = up_spread * table.strides[0] + up_alpha * table.strides[1] + up_bits * table.strides[2]
        work.corners[corner] = at_spread + at_alpha + at_bits + offset
        weight = (spread if up_spread else 1 - spread) * (alpha if up_alpha else 1 - alpha)
        work.weights[corner] = weight * (bits if up_bits else 1 - bits)


@inlined
def _interpolate(table: Table, work: Workspace, outcome: int) -> float:
    values, at, weights = table.values, work.corners, work.weights
    total = 0.0
    for corner in range(4):
        total += weights[corner] * values[np.uint64(at[corner] + outcome)]
    if table.strides[SPREAD_AXIS]:
        for corner in range(4, 8):
            total += weights[corner] * values[np.uint64(at[corner] + outcome)]
    return total


@inlined
def _mass(packed: Packed, work: Workspace, duration: float, outcome: int) -> float:
    bounds = packed.outcomes
    return _call_mass(
        packed.function, (work.parameters, bounds[outcome, 0], duration, bounds[outcome, 1], bounds[outcome, 2])
    )


@inlined
def _set_display(packed: Packed, work: Workspace, duration: float, first_outcome: int, display: np.ndarray) -> None:
    """The distribution of one display's estimate over 1..cells. A table's corners are already set."""
    for count in range(len(display)):
        display[count] = 0.0
    if len(packed.table.values):
        for corner in range(8 if packed.table.strides[SPREAD_AXIS] else 4):
            values, weight = packed.table.values[work.corners[corner] + first_outcome :], work.weights[corner]
            for count in range(len(display)):
                display[count] += weight * values[count]
        return
    total = 0.0
    for count in range(len(display)):
        display[count] = _mass(packed, work, duration, first_outcome + count)
        total += display[count]
        if total > 1 - 1e-12:
            break


@inlined
def _set_chances(displays: np.ndarray, known: int) -> None:
    """From the second display's distribution, or its `known` count: each count's chance to beat it, and to lose."""
    display, beats, loses = displays[0], displays[1], displays[2]
    for count in range(len(display) if known else 0):
        display[count] = count + 1 == known
    # Both are summed, since one taken from 1 would lose a small probability. Ties are split.
    below = above = 0.0
    for count in range(len(display)):
        mirror = len(display) - 1 - count
        beats[count], loses[mirror] = below + display[count] / 2, above + display[mirror] / 2
        below, above = below + display[count], above + display[mirror]


@inlined
def _wins(first: np.ndarray, displays: np.ndarray) -> tuple[float, float]:
    first_wins = second_wins = 0.0
    for count in range(displays.shape[1]):
        first_wins += first[count] * displays[1, count]
        second_wins += first[count] * displays[2, count]
    return first_wins, second_wins


@kernel
def tabulate_pairs(nodes: np.ndarray, pairs: np.ndarray, known: bool, displays: np.ndarray, wins: np.ndarray) -> None:
    """At each node, the chance that each display of a pair (second, first) wins. Both must share the node's bits."""
    for node in range(len(nodes)):
        for pair in range(len(pairs)):
            second = pairs[pair, 0]
            if pair == 0 or second != pairs[pair - 1, 0]:
                for count in range(0 if known else displays.shape[1]):
                    displays[0, count] = nodes[node, second + count]
                _set_chances(displays, second * known)
            wins[node, 2 * pair], wins[node, 2 * pair + 1] = _wins(nodes[node, pairs[pair, 1] :], displays)


@kernel
def _compare(packed: Packed, run: int, work: Workspace) -> None:
    """The observer's probability of each row's choice between two displays."""
    start, odds, displays = packed.runs[run, 0], math.exp(work.parameters[-1]), work.displays
    duration, other_duration = packed.durations[run, 0], packed.durations[run, 1]
    first = second = -1
    first_wins = second_wins = 0.0
    _set_corners(packed, duration, work)
    for row in range(start, packed.runs[run + 1, 0]):
        if packed.details[row, 0] != second and not packed.has_pairs:
            first, second = -1, packed.details[row, 0]
            if not packed.known_standard:
                _set_corners(packed, other_duration, work)
                _set_display(packed, work, other_duration, second, displays[0])
                _set_corners(packed, duration, work)
            _set_chances(displays, second * packed.known_standard)
        if packed.outcome[row] != first:
            first = packed.outcome[row]
            if packed.has_pairs:
                first_wins, second_wins = (
                    _interpolate(packed.table, work, first),
                    _interpolate(packed.table, work, first + 1),
                )
            else:
                _set_display(packed, work, duration, first, displays[0])
                first_wins, second_wins = _wins(displays[0], displays)
        chosen = first_wins * odds if packed.details[row, 1] == 1 else second_wins
        work.rows[row - start] = chosen / (first_wins * odds + second_wins)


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
            start, weight, duration = packed.runs[run, 0], packed.runs[run, 2], packed.durations[run, 0]
            length = packed.runs[run + 1, 0] - start
            outcome, guess = packed.outcome[start:], packed.guess[start:]
            is_new = packed.runs[run, 1] != condition
            if is_new:
                condition = packed.runs[run, 1]
                _set_parameters(packed, theta, person, condition, work.parameters)
            if weight == 0:
                _compare(packed, run, work)
            elif len(packed.table.values):
                if is_new or duration != packed.durations[run - 1, 0]:
                    _set_corners(packed, duration, work)
                for row in range(length):
                    probabilities[row] = _interpolate(packed.table, work, outcome[row])
            else:
                for row in range(length):
                    probabilities[row] = _mass(packed, work, duration, outcome[row])
            pg, of_run = work.parameters[-2], 1.0
            for row in range(length):
                probabilities[row] = (1 - pg) * probabilities[row] + pg * guess[row] + SMALLEST_PROBABILITY
                of_run *= probabilities[row]
            if len(rows):
                for row in range(length):
                    rows[start + row] = probabilities[row]
            # One logarithm serves many rows, for as long as their product cannot underflow.
            elif weight == 0 or not of_run > 1e-150:
                for row in range(length):
                    total += packed.details[start + row, 2] * math.log(probabilities[row])
            elif weight > 1:
                total += weight * math.log(of_run)
            else:
                product *= of_run
                if product < 1e-150:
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
