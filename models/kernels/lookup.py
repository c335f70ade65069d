"""What the observer gives for one display: from its table, or from its mass function."""

import numpy as np

from .compiling import call_capacity, inlined
from .packing import (
    ALPHA_AXIS,
    BITS_AXIS,
    BY_MASS,
    LOWER,
    MEAN,
    NUMEROSITY,
    OFFSET,
    SD,
    SHARE,
    SPREAD_AXIS,
    SPREAD_SHARE,
    UPPER,
    VALUE,
    Packed,
    Table,
    Workspace,
)
from .percepts import look, mass_between, share_below


@inlined
def _locate(table: Table, axis: int, value: float) -> tuple[int, float]:
    """The offset of the node below a value, and the share of the way to the next. Values outside take the edge."""
    if table.strides[axis] == 0:
        return 0, 0.0
    if table.nearest:
        value = np.rint(value / table.steps[axis]) * table.steps[axis]
    # Written so that NaN takes the first node: nothing checks the index that it would become.
    value = min(value, table.nodes[axis, -1]) if value > table.nodes[axis, 0] else table.nodes[axis, 0]
    node = table.below[axis, np.uint64(int(value / table.steps[axis]))]
    low, high = table.nodes[axis, np.uint64(node)], table.nodes[axis, np.uint64(node + 1)]
    return node * table.strides[axis], min(max((value - low) / (high - low), 0.0), 1.0)


@inlined
def _locate_parameter(table: Table, axis: int, value: float, work: Workspace) -> tuple[int, float]:
    """As `_locate`, for a parameter that seldom differs from one run to the next."""
    if table.strides[axis] == 0:
        return 0, 0.0
    last = work.located[axis]
    if value != last[VALUE]:
        last[VALUE] = value
        last[OFFSET], last[SHARE] = _locate(table, axis, value)
    return int(last[OFFSET]), last[SHARE]


@inlined
def place_in_table(packed: Packed, display: int, line: int, work: Workspace) -> None:
    """Note, in one line of the workspace, the corners around a display's parameters and their weights."""
    table, parameters, weights = packed.table, work.parameters[display], work.weights[line]
    capacity = call_capacity(packed.function, (parameters, work.durations[display]))
    at_spread, spread = _locate_parameter(table, SPREAD_AXIS, parameters[table.slots[SPREAD_AXIS]], work)
    at_alpha, alpha = _locate_parameter(table, ALPHA_AXIS, parameters[table.slots[ALPHA_AXIS]], work)
    at_bits, bits = _locate(table, BITS_AXIS, capacity)
    work.offsets[line], weights[SPREAD_SHARE] = at_spread + at_alpha + at_bits, spread
    weights[0], weights[1] = (1 - alpha) * (1 - bits), (1 - alpha) * bits
    weights[2], weights[3] = alpha * (1 - bits), alpha * bits


@inlined
def _in_plane(table: Table, weights: np.ndarray, lowest: int) -> float:
    values, up, along = table.values, table.strides[ALPHA_AXIS], table.strides[BITS_AXIS]
    low = weights[0] * values[np.uint64(lowest)] + weights[1] * values[np.uint64(lowest + along)]
    return low + weights[2] * values[np.uint64(lowest + up)] + weights[3] * values[np.uint64(lowest + up + along)]


@inlined
def interpolate(table: Table, line: int, outcome: int, work: Workspace) -> float:
    weights, lowest = work.weights[np.uint64(line)], work.offsets[np.uint64(line)] + outcome
    value = _in_plane(table, weights, lowest)
    if table.strides[SPREAD_AXIS] == 0:
        return value
    share = weights[SPREAD_SHARE]
    return (1 - share) * value + share * _in_plane(table, weights, lowest + table.strides[SPREAD_AXIS])


@inlined
def interpolate_rows(table: Table, lines: np.ndarray, outcomes: np.ndarray, work: Workspace) -> None:
    """As `interpolate` for each outcome, with the corners held in registers: this is most of a fit's work."""
    up, along, next_spread = table.strides[ALPHA_AXIS], table.strides[BITS_AXIS], table.strides[SPREAD_AXIS]
    rows, length = work.rows, np.uint64(len(lines))
    for plane in range(2 if next_spread else 1):
        a = table.values[plane * next_spread :]
        b, c, d = a[along:], a[up:], a[up + along :]
        row = np.uint64(0)
        while row < length:
            line = lines[row]
            weights, lowest = work.weights[line], work.offsets[line]
            share = weights[SPREAD_SHARE] if plane else 1 - weights[SPREAD_SHARE]
            of_a, of_b, of_c, of_d = share * weights[0], share * weights[1], share * weights[2], share * weights[3]
            while row < length and lines[row] == line:
                place = np.uint64(lowest + outcomes[row])
                value = of_a * a[place] + of_b * b[place] + of_c * c[place] + of_d * d[place]
                rows[row] = rows[row] + value if plane else value
                row += np.uint64(1)


@inlined
def _add_corners(table: Table, lowest: int, weights: np.ndarray, counts: np.ndarray) -> None:
    """As `interpolate` for adjacent outcomes, a corner at a time, which the processor does several at once."""
    strides, share = table.strides, weights[SPREAD_SHARE]
    for corner in range(8 if strides[SPREAD_AXIS] else 4):
        spread, alpha, bits = corner >> 2, corner >> 1 & 1, corner & 1
        offset = spread * strides[SPREAD_AXIS] + alpha * strides[ALPHA_AXIS] + bits * strides[BITS_AXIS]
        values, weight = table.values[lowest + offset :], weights[corner & 3] * (share if spread else 1 - share)
        for count in range(len(counts) if weight else 0):
            counts[count] += weight * values[count]


@inlined
def look_at(packed: Packed, display: int, seen: float, is_new: bool, work: Workspace) -> None:
    look(packed.family, packed.function, work.parameters[display], seen, work.durations[display], is_new, work.percept)


@inlined
def mass_of(packed: Packed, display: int, outcome: int, percept: np.ndarray, work: Workspace) -> float:
    lower, upper = packed.outcomes[np.uint64(outcome), LOWER], packed.outcomes[np.uint64(outcome), UPPER]
    parameters, duration = work.parameters[display], work.durations[display]
    return mass_between(packed.family, packed.function, parameters, duration, percept, lower, upper)


@inlined
def set_counts(packed: Packed, display: int, gain: float, first_outcome: int, work: Workspace) -> None:
    """Set the distribution of one display's estimate over 1..cells. In a table, it is already placed."""
    counts = work.displays[0]
    for count in range(len(counts)):
        counts[count] = 0.0
    if len(packed.table.values):
        _add_corners(packed.table, work.offsets[display] + first_outcome, work.weights[display], counts)
        return
    total = 0.0
    look_at(packed, display, gain * packed.outcomes[first_outcome, NUMEROSITY], True, work)
    mean, sd = work.percept[MEAN], work.percept[SD]
    for count in range(len(counts)):
        if packed.family == BY_MASS:
            counts[count] = mass_of(packed, display, first_outcome + count, work.percept, work)
        else:
            upper = packed.outcomes[np.uint64(first_outcome + count), UPPER]
            counts[count] = max(share_below(packed.family, mean, sd, upper), total) - total
        total += counts[count]
        if total > 1 - 1e-12:
            break
