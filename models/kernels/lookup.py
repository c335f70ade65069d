"""What the observer gives for one display: from its table, or from its mass function."""

import numpy as np

from .compiling import call_capacity, call_mass, inlined
from .packing import ALPHA_AXIS, BITS_AXIS, LOWER, NUMEROSITY, SPREAD_AXIS, UPPER, Packed, Table, Workspace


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
def set_corners(packed: Packed, duration: float, work: Workspace) -> None:
    table, strides, parameters = packed.table, packed.table.strides, work.parameters
    if len(table.values) == 0:
        return
    at_spread, spread = _locate(table, SPREAD_AXIS, parameters[table.slots[SPREAD_AXIS]])
    at_alpha, alpha = _locate(table, ALPHA_AXIS, parameters[table.slots[ALPHA_AXIS]])
    at_bits, bits = _locate(table, BITS_AXIS, call_capacity(packed.function, (parameters, duration)))
    for corner in range(8):
        up_spread, up_alpha, up_bits = corner >> 2, (corner >> 1) & 1, corner & 1
        offset = up_spread * strides[SPREAD_AXIS] + up_alpha * strides[ALPHA_AXIS] + up_bits * strides[BITS_AXIS]
        work.corners[corner] = at_spread + at_alpha + at_bits + offset
        weight = (spread if up_spread else 1 - spread) * (alpha if up_alpha else 1 - alpha)
        work.weights[corner] = weight * (bits if up_bits else 1 - bits)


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
def mass_of(packed: Packed, work: Workspace, duration: float, outcome: int) -> float:
    numerosity = packed.outcomes[outcome, NUMEROSITY]
    lower, upper = packed.outcomes[outcome, LOWER], packed.outcomes[outcome, UPPER]
    return call_mass(packed.function, (work.parameters, numerosity, duration, lower, upper))


@inlined
def set_display(packed: Packed, work: Workspace, duration: float, first_outcome: int, display: np.ndarray) -> None:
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
        display[count] = mass_of(packed, work, duration, first_outcome + count)
        total += display[count]
        if total > 1 - 1e-12:
            break
