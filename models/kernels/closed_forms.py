"""Which of two continuous percepts is the larger, where both are Normal on a linear or on a logarithmic scale.

Each step is a loop of its own over the run, so that the compiler can take several rows at once.
"""

import math

from .compiling import call_capacity, inlined
from .displays import cue_weight, take_display
from .normal import phi
from .packing import (
    BIAS_SLOT,
    CHANGE,
    FIRST_CUE,
    FIRST_ROW,
    LOG_FORM,
    LOG_RATIO,
    NO_SLOT,
    PATH,
    SIGN,
    TASK,
    VARYING,
    Packed,
    Workspace,
)

_WIDEST_LOG_RATIO = 32.0  # beyond it, the linear model's z has reached its limit
_HALVINGS = 7
_SERIES = tuple(1 / math.factorial(power) for power in range(11, -1, -1))


@inlined
def _ratio(log_ratio: float) -> float:
    """The exponential to 13 digits, without the call that would keep rows from being taken together."""
    small = min(max(log_ratio, -_WIDEST_LOG_RATIO), _WIDEST_LOG_RATIO) / 2**_HALVINGS
    value = 0.0
    for coefficient in _SERIES:
        value = value * small + coefficient
    for _ in range(_HALVINGS):
        value *= value
    return value


@inlined
def _variance(packed: Packed, display: int, work: Workspace) -> float:
    if display == 1 and packed.known_standard:
        return 0.0
    return call_capacity(packed.fraction, (work.parameters[display], work.durations[display])) ** 2


@inlined
def _z(is_log: bool, log_ratio: float, first: float, second: float) -> float:
    """From the two displays' squared Weber fractions."""
    if is_log:
        return log_ratio * (1 / math.sqrt(first + second))
    ratio = _ratio(log_ratio)
    return (ratio - 1) / math.sqrt(first * ratio * ratio + second)


@inlined
def set_comparisons(packed: Packed, run: int, work: Workspace) -> None:
    """Set the probability of each row's answer, without guessing."""
    start, task = packed.runs[run, FIRST_ROW], packed.tasks[packed.runs[run, TASK]]
    length, is_log, bias_slot = packed.runs[run + 1, FIRST_ROW] - start, task[PATH] == LOG_FORM, task[BIAS_SLOT]
    values, log_ratio, sign = work.rows, packed.stimuli[LOG_RATIO, start:], packed.stimuli[SIGN, start:]
    for row in range(length):
        values[row] = log_ratio[row]
    for cue in range(packed.cues):
        weight, difference = cue_weight(packed, cue, work), packed.stimuli[FIRST_CUE + 2 * cue, start:]
        for row in range(length):
            values[row] += weight * difference[row]
    if packed.runs[run, CHANGE] == VARYING:
        for display in range(2):
            for row in range(length):
                take_display(packed, start, row, display, work)
                work.variances[display, row] = _variance(packed, display, work)
        for row in range(length):
            bias = 0.0 if bias_slot == NO_SLOT else work.varying[0, bias_slot, row]
            values[row] = sign[row] * (_z(is_log, values[row], work.variances[0, row], work.variances[1, row]) + bias)
    else:
        bias = 0.0 if bias_slot == NO_SLOT else work.parameters[0, bias_slot]
        first, second = _variance(packed, 0, work), _variance(packed, 1, work)
        if is_log:
            for row in range(length):
                values[row] = sign[row] * (_z(True, values[row], first, second) + bias)
        else:
            for row in range(length):
                values[row] = sign[row] * (_z(False, values[row], first, second) + bias)
    for row in range(length):
        values[row] = phi(values[row])
