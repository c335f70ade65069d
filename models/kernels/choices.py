"""The probability of an answer that depends on the counts that two displays are seen as."""

import numpy as np

from .compiling import call_chances, call_probit, inlined, kernel, part
from .displays import gain_of
from .lookup import interpolate, place_in_table, set_counts
from .normal import phi
from .packing import (
    BIAS_SLOT,
    CHANCES_ADDRESS,
    FIRST_OWN_SLOT,
    FIRST_ROW,
    IS_NO,
    NO_SLOT,
    SECOND,
    TASK,
    Packed,
    Workspace,
)


@inlined
def _set_chances(address: int, parameters: np.ndarray, displays: np.ndarray, known_count: int) -> None:
    """Set each answer's chance for each count of the first display, from the second's distribution or known count."""
    second = displays[0]
    if known_count:
        for count in range(len(second)):
            second[count] = count + 1 == known_count
    call_chances(address, (parameters, len(second), second, displays[1], displays[2]))


@inlined
def _yes_and_no(first: np.ndarray, displays: np.ndarray) -> tuple[float, float]:
    yes = no = 0.0
    for count in range(displays.shape[1]):
        yes += first[count] * displays[1, count]
        no += first[count] * displays[2, count]
    # A task that takes one chance from 1 can leave it a rounding error below 0.
    return max(yes, 0.0), max(no, 0.0)


@kernel
def tabulate_pairs(
    address: int, nodes: np.ndarray, pairs: np.ndarray, known: bool, displays: np.ndarray, chances: np.ndarray
) -> None:
    """At each node, the chance of each answer to each pair (second, first). Both displays must have the node's bits."""
    no_parameters = displays[0, :0]
    for node in range(len(nodes)):
        for pair in range(len(pairs)):
            second, first = pairs[pair, 0], pairs[pair, 1]
            if pair == 0 or second != pairs[pair - 1, 0]:
                if not known:
                    for count in range(displays.shape[1]):
                        displays[0, count] = nodes[node, second + count]
                _set_chances(address, no_parameters, displays, second if known else 0)
            chances[node, 2 * pair], chances[node, 2 * pair + 1] = _yes_and_no(nodes[node, first:], displays)


@inlined
def _with_bias(packed: Packed, given: float, other: float, bias: float) -> float:
    """The probability of the answer given, when `bias` is added to its probit."""
    if bias == 0:
        return given / (given + other)
    # The smaller chance is the one that is known to full precision.
    z = call_probit(packed.probit, (min(given, other) / (given + other), 0))
    return phi((z if given < other else -z) + bias)


@part
def set_choices(packed: Packed, run: int, work: Workspace) -> None:
    """Set the probability of each row's answer, without guessing."""
    start, task = packed.runs[run, FIRST_ROW], packed.tasks[packed.runs[run, TASK]]
    bias = 0.0 if task[BIAS_SLOT] == NO_SLOT else work.parameters[0, task[BIAS_SLOT]]
    for place in range(len(task) - FIRST_OWN_SLOT):
        work.own_parameters[place] = work.parameters[0, task[FIRST_OWN_SLOT + place]]
    displays = work.displays
    first = second = -1
    yes = no = 0.0
    if len(packed.table.values):
        for display in range(1 if packed.has_pairs or packed.known_standard else 2):
            place_in_table(packed, display, display, work)
    for row in range(start, packed.runs[run + 1, FIRST_ROW]):
        if (packed.details[row, SECOND] != second or packed.cues) and not packed.has_pairs:
            first, second = -1, packed.details[row, SECOND]
            if not packed.known_standard:
                set_counts(packed, 1, gain_of(packed, row, 1, work), second, work)
            _set_chances(task[CHANCES_ADDRESS], work.own_parameters, displays, second if packed.known_standard else 0)
        if packed.outcome[row] != first:
            first = packed.outcome[row]
            if packed.has_pairs:
                yes = interpolate(packed.table, 0, first, work)
                no = interpolate(packed.table, 0, first + 1, work)
            else:
                set_counts(packed, 0, gain_of(packed, row, 0, work), first, work)
                yes, no = _yes_and_no(displays[0], displays)
        if packed.details[row, IS_NO]:
            work.rows[row - start] = _with_bias(packed, no, yes, -bias)
        else:
            work.rows[row - start] = _with_bias(packed, yes, no, bias)
