"""What the observer gives for one display: from its table, or from its mass function."""

import numpy as np

from .compiling import call_capacity, inlined
from .packing import (
    ALPHA_AXIS,
    BITS_AXIS,
    LOWER,
    NUMEROSITY,
    OFFSET,
    SHARE,
    SPREAD_AXIS,
    UPPER,
    VALUE,
    Packed,
    Table,
    Workspace,
)
from .percepts import look, mass_between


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
def set_corners(packed: Packed, display: int, work: Workspace) -> None:
    table, strides, parameters = packed.table, packed.table.strides, work.parameters[display]
    if len(table.values) == 0:
        return
    capacity = call_capacity(packed.function, (parameters, work.durations[display]))
    at_spread, spread = _locate_parameter(table, SPREAD_AXIS, parameters[table.slots[SPREAD_AXIS]], work)
    at_alpha, alpha = _locate_parameter(table, ALPHA_AXIS, parameters[table.slots[ALPHA_AXIS]], work)
    at_bits, bits = _locate(table, BITS_AXIS, capacity)
    for corner in range(4):
        up_alpha, up_bits = corner >> 1, corner & 1
        offset = at_spread + at_alpha + at_bits + up_alpha * strides[ALPHA_AXIS] + up_bits * strides[BITS_AXIS]
        weight = (alpha if up_alpha else 1 - alpha) * (bits if up_bits else 1 - bits)
        work.corners[corner], work.weights[corner] = offset, weight * (1 - spread)
        if strides[SPREAD_AXIS]:
            work.corners[4 + corner], work.weights[4 + corner] = offset + strides[SPREAD_AXIS], weight * spread


@inlined
def interpolate(table: Table, work: Workspace, outcome: int) -> float:
    values, at, weights = table.values, work.corners, work.weights
    total = 0.0
    for corner in range(4):
        total += weights[corner] * values[np.uint64(at[corner] + outcome)]
    if table.strides[SPREAD_AXIS]:
        for corner in range(4, 8):
            total += weights[corner] * values[np.uint64(at[corner] + outcome)]
    return total


@inlined
def interpolate_rows(table: Table, outcomes: np.ndarray, work: Workspace) -> None:
    """As `interpolate` for each outcome, with the corners held in registers: this is most of a fit's work."""
    values, at, weights, rows = table.values, work.corners, work.weights, work.rows
    for corner in range(0, 8 if table.strides[SPREAD_AXIS] else 4, 4):
        a, b, c, d = values[at[corner] :], values[at[corner + 1] :], values[at[corner + 2] :], values[at[corner + 3] :]
        of_a, of_b, of_c, of_d = weights[corner], weights[corner + 1], weights[corner + 2], weights[corner + 3]
        for row in range(len(outcomes)):
            place = np.uint32(outcomes[row])
            value = of_a * a[place] + of_b * b[place] + of_c * c[place] + of_d * d[place]
            rows[row] = rows[row] + value if corner else value


@inlined
def _between(low: float, high: float, share: float) -> float:
    return (1 - share) * low + share * high


@inlined
def _in_plane(table: Table, offset: int, alpha: float, bits: float) -> float:
    values, up, along = table.values, table.strides[ALPHA_AXIS], table.strides[BITS_AXIS]
    low = _between(values[np.uint64(offset)], values[np.uint64(offset + along)], bits)
    return _between(low, _between(values[np.uint64(offset + up)], values[np.uint64(offset + up + along)], bits), alpha)


@inlined
def interpolate_varying(table: Table, outcomes: np.ndarray, work: Workspace) -> None:
    """Turn each row's capacity into its probability, in a run that varies."""
    # Several short loops let the processor overlap rows, and take half the time of one long one.
    offsets, shares, length = work.offsets, work.shares, len(outcomes)
    for row in range(length):
        offset, shares[BITS_AXIS, row] = _locate(table, BITS_AXIS, work.rows[row])
        offsets[row] = offset + outcomes[row]
    for axis in (SPREAD_AXIS, ALPHA_AXIS):
        values = work.varying[0, table.slots[axis]]
        for row in range(length if table.strides[axis] else 0):
            offset, shares[axis, row] = _locate_parameter(table, axis, values[row], work)
            offsets[row] += offset
    for row in range(length):
        work.rows[row] = _in_plane(table, offsets[row], shares[ALPHA_AXIS, row], shares[BITS_AXIS, row])
    for row in range(length if table.strides[SPREAD_AXIS] else 0):
        offset = offsets[row] + table.strides[SPREAD_AXIS]
        above = _in_plane(table, offset, shares[ALPHA_AXIS, row], shares[BITS_AXIS, row])
        work.rows[row] = _between(work.rows[row], above, shares[SPREAD_AXIS, row])


@inlined
def look_at(packed: Packed, display: int, seen: float, is_new: bool, work: Workspace) -> None:
    look(packed.family, packed.function, work.parameters[display], seen, work.durations[display], is_new, work.percept)


@inlined
def mass_of(packed: Packed, display: int, outcome: int, work: Workspace) -> float:
    """For the display that was last looked at."""
    lower, upper = packed.outcomes[np.uint64(outcome), LOWER], packed.outcomes[np.uint64(outcome), UPPER]
    parameters, duration = work.parameters[display], work.durations[display]
    return mass_between(packed.family, packed.function, parameters, duration, work.percept, lower, upper)


@inlined
def set_counts(packed: Packed, display: int, gain: float, first_outcome: int, work: Workspace) -> None:
    """Set the distribution of one display's estimate over 1..cells. A table's corners are already set."""
    counts = work.displays[0]
    for count in range(len(counts)):
        counts[count] = 0.0
    if len(packed.table.values):
        for corner in range(8 if packed.table.strides[SPREAD_AXIS] else 4):
            values, weight = packed.table.values[work.corners[corner] + first_outcome :], work.weights[corner]
            for count in range(len(counts) if weight else 0):
                counts[count] += weight * values[count]
        return
    total = 0.0
    look_at(packed, display, gain * packed.outcomes[first_outcome, NUMEROSITY], True, work)
    for count in range(len(counts)):
        counts[count] = mass_of(packed, display, first_outcome + count, work)
        total += counts[count]
        if total > 1 - 1e-12:
            break
