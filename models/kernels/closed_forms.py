"""Which of two continuous percepts is the larger, where both are Normal on a linear or on a logarithmic scale.

Each step is a loop of its own over the run, so that the compiler can take several rows at once.
"""

import math

from .compiling import call_capacity, inlined
from .displays import cue_weight
from .normal import phi
from .packing import BIAS_SLOT, FIRST_CUE, FIRST_ROW, LOG_FORM, LOG_RATIO, NO_SLOT, PATH, SIGN, TASK, Packed, Workspace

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
def set_comparisons(packed: Packed, run: int, work: Workspace) -> None:
    """Set the probability of each row's answer, without guessing."""
    start, task = packed.runs[run, FIRST_ROW], packed.tasks[packed.runs[run, TASK]]
    length = packed.runs[run + 1, FIRST_ROW] - start
    bias = 0.0 if task[BIAS_SLOT] == NO_SLOT else work.parameters[0, task[BIAS_SLOT]]
    first = call_capacity(packed.fraction, (work.parameters[0], packed.displays[run, 0, 0])) ** 2
    second = 0.0
    if not packed.known_standard:
        second = call_capacity(packed.fraction, (work.parameters[1], packed.displays[run, 1, 0])) ** 2
    values = work.rows
    log_ratio, sign = packed.stimuli[LOG_RATIO, start:], packed.stimuli[SIGN, start:]
    for row in range(length):
        values[row] = log_ratio[row]
    for cue in range(packed.cues):
        weight, difference = cue_weight(packed, cue, work), packed.stimuli[FIRST_CUE + 2 * cue, start:]
        for row in range(length):
            values[row] += weight * difference[row]
    if task[PATH] == LOG_FORM:
        precision = 1 / math.sqrt(first + second)
        for row in range(length):
            values[row] = sign[row] * (values[row] * precision + bias)
    else:
        for row in range(length):
            ratio = _ratio(values[row])
            values[row] = sign[row] * ((ratio - 1) / math.sqrt(first * ratio * ratio + second) + bias)
    for row in range(length):
        values[row] = phi(packed.phi, values[row])
