"""The probability of an answer to one display, which may have been rounded."""

import numpy as np

from .compiling import inlined
from .displays import gain_of, set_display, set_varying, take_display
from .lookup import interpolate, interpolate_rows, look_at, mass_of, place_in_table
from .packing import (
    BY_MASS,
    END_CONDITION,
    FIRST_CONDITION,
    FIRST_NOTE,
    FIRST_ROW,
    NEW,
    NO_OUTCOME,
    NO_SLOT,
    NUMEROSITY,
    SEEN,
    VARYING,
    Packed,
    Workspace,
)


@inlined
def _rounded(
    packed: Packed, row: int, unrounded: float, rounding: float, line: int, is_table: bool, work: Workspace
) -> float:
    """Mix in the coarser grains that can give this row's answer. `line` is that of its corners or its percept."""
    grains, place = packed.grains, np.uint64(row)
    odds = rounding * rounding * rounding * grains.inverse_cubes[place]
    at_least = 1 / (1 + grains.reluctance[0] * odds)
    total = unrounded * (1 - at_least)
    for grain in range(grains.coarsest[place]):
        coarser = 1 / (1 + grains.reluctance[grain + 1] * odds) if grain + 1 < len(grains.reluctance) else 0.0
        share, at_least, outcome = at_least - coarser, coarser, grains.outcomes[place, grain]
        if outcome == NO_OUTCOME:
            continue
        if is_table:
            total += share * interpolate(packed.table, line, outcome, work)
        else:
            total += share * mass_of(packed, 0, outcome, work.percepts[line], work)
    return total


@inlined
def _place_block(packed: Packed, run: int, work: Workspace) -> None:
    """Placing a condition is a long chain of steps. Done one after another, the processor overlaps them."""
    examples = packed.examples[packed.runs[run, FIRST_CONDITION] : packed.runs[run, END_CONDITION]]
    for line in range(len(examples)):
        set_display(packed, examples[line], 0, work)
        place_in_table(packed, 0, line, work)


@inlined
def set_from_table(packed: Packed, run: int, change: int, slot: int, work: Workspace) -> None:
    """Set the probability of each row's answer, without guessing. `slot` is that of the task's rounding, if any."""
    start, end = packed.runs[run, FIRST_ROW], packed.runs[run + 1, FIRST_ROW]
    if change == NEW:
        _place_block(packed, run, work)
    if packed.habits_vary:
        set_varying(packed, start, end - start, 0, work)
    lines = packed.condition[start:end]
    interpolate_rows(packed.table, lines, packed.outcome[start:end], work)
    for row in range(0 if slot == NO_SLOT else end - start):
        rounding = work.varying[0, slot, row] if packed.habits_vary else work.parameters[0, slot]
        work.rows[row] = _rounded(packed, start + row, work.rows[row], rounding, lines[row], True, work)


@inlined
def _look_at_rows(packed: Packed, start: int, outcomes: np.ndarray, change: int, work: Workspace) -> None:
    """Like placing, this is quicker in a loop of its own."""
    for row in range(len(outcomes)):
        if change == VARYING:
            take_display(packed, start, row, 0, work)
        seen = gain_of(packed, start + row, 0, work) * packed.outcomes[np.uint64(outcomes[row]), NUMEROSITY]
        is_new = change == VARYING or (change == NEW and row == 0)
        if is_new or seen != work.percept[SEEN]:
            look_at(packed, 0, seen, is_new, work)
        for place in range(FIRST_NOTE):
            work.percepts[row, place] = work.percept[place]


@inlined
def set_from_masses(packed: Packed, start: int, outcomes: np.ndarray, change: int, slot: int, work: Workspace) -> None:
    """As `set_from_table`, for an observer that has none."""
    _look_at_rows(packed, start, outcomes, change, work)
    for row in range(len(outcomes)):
        if change == VARYING and (packed.family == BY_MASS or slot != NO_SLOT):
            take_display(packed, start, row, 0, work)
        value = mass_of(packed, 0, outcomes[row], work.percepts[row], work)
        if slot != NO_SLOT:
            value = _rounded(packed, start + row, value, work.parameters[0, slot], row, False, work)
        work.rows[row] = value
