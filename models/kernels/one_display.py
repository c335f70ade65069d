"""The probability of an answer to one display, which may have been rounded."""

import numpy as np

from .compiling import call_capacity, inlined
from .displays import gain_of, take_display
from .lookup import interpolate, interpolate_rows, interpolate_varying, look_at, mass_of, set_corners
from .packing import NEW, NO_OUTCOME, NO_SLOT, NUMEROSITY, SEEN, VARYING, Packed, Workspace


@inlined
def _rounded(packed: Packed, row: int, unrounded: float, rounding: float, is_table: bool, work: Workspace) -> float:
    """Mix in the coarser grains that can give this row's answer."""
    grains, place = packed.grains, np.uint64(row)
    odds = rounding * rounding * rounding * grains.inverse_cubes[place]
    at_least = 1 / (1 + grains.reluctance[0] * odds)
    total = unrounded * (1 - at_least)
    for grain in range(grains.coarsest[place]):
        coarser = 1 / (1 + grains.reluctance[grain + 1] * odds) if grain + 1 < len(grains.reluctance) else 0.0
        share, at_least, outcome = at_least - coarser, coarser, grains.outcomes[place, grain]
        if outcome != NO_OUTCOME:
            value = interpolate(packed.table, work, outcome) if is_table else mass_of(packed, 0, outcome, work)
            total += share * value
    return total


@inlined
def _from_table(packed: Packed, start: int, outcomes: np.ndarray, change: int, slot: int, work: Workspace) -> None:
    if change == VARYING:
        for row in range(len(outcomes)):
            take_display(packed, start, row, 0, work)
            work.rows[row] = call_capacity(packed.function, (work.parameters[0], work.durations[0]))
        interpolate_varying(packed.table, outcomes, work)
    else:
        if change == NEW:
            set_corners(packed, 0, work)
        interpolate_rows(packed.table, outcomes, work)
    for row in range(0 if slot == NO_SLOT else len(outcomes)):
        if change == VARYING:
            take_display(packed, start, row, 0, work)
            if packed.grains.coarsest[start + row]:
                set_corners(packed, 0, work)
        work.rows[row] = _rounded(packed, start + row, work.rows[row], work.parameters[0, slot], True, work)


@inlined
def _from_masses(packed: Packed, start: int, outcomes: np.ndarray, change: int, slot: int, work: Workspace) -> None:
    for row in range(len(outcomes)):
        if change == VARYING:
            take_display(packed, start, row, 0, work)
        seen = gain_of(packed, start + row, 0, work) * packed.outcomes[np.uint64(outcomes[row]), NUMEROSITY]
        is_new = change == VARYING or (change == NEW and row == 0)
        if is_new or seen != work.percept[SEEN]:
            look_at(packed, 0, seen, is_new, work)
        value = mass_of(packed, 0, outcomes[row], work)
        if slot != NO_SLOT:
            value = _rounded(packed, start + row, value, work.parameters[0, slot], False, work)
        work.rows[row] = value


@inlined
def set_one_display(packed: Packed, start: int, outcomes: np.ndarray, change: int, slot: int, work: Workspace) -> None:
    """Set the probability of each row's answer, without guessing. `slot` is that of the task's rounding, if any."""
    if len(packed.table.values):
        _from_table(packed, start, outcomes, change, slot, work)
    else:
        _from_masses(packed, start, outcomes, change, slot, work)
