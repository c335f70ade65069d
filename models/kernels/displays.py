"""From a participant's theta to the parameters with which they see each display."""

import math

import numpy as np

from ..parameters import LINKS
from .compiling import inlined
from .packing import END_TERM, FIRST_CUE, FIRST_TERM, NO_COLUMN, SLOT, Packed, Workspace

_IDENTITY, _LOG, _LOGIT = map(LINKS.index, ("identity", "log", "logit"))


@inlined
def _natural(link: int, value: float) -> float:
    if link == _LOG:
        return math.exp(value)
    if link == _LOGIT:
        return 1 / (1 + math.exp(-value))
    return value


@inlined
def set_participant(packed: Packed, theta: np.ndarray, person: int, task: int, work: Workspace) -> None:
    """Set what holds throughout a task: the coefficients, and the parameters that have no terms."""
    for place in range(len(work.coefficients)):
        column = packed.columns[task, place]
        work.coefficients[place] = 0.0 if column == NO_COLUMN else theta[np.uint64(column), person]
    for slot in range(len(packed.links)):
        value = packed.fixed[slot]
        if math.isnan(value):
            value = _natural(packed.links[slot], work.coefficients[slot])
        work.parameters[0, slot] = work.parameters[1, slot] = value


@inlined
def set_display(packed: Packed, row: int, display: int, work: Workspace) -> None:
    """Set one display's duration, and those of its parameters that have terms."""
    work.durations[display] = packed.displays[display, 0, row]
    for place in range(len(packed.varied)):
        slot = packed.varied[place, SLOT]
        value = work.coefficients[slot]
        for term in range(packed.varied[place, FIRST_TERM], packed.varied[place, END_TERM]):
            value += work.coefficients[len(packed.links) + term] * packed.displays[display, 1 + term, row]
        work.parameters[display, slot] = _natural(packed.links[slot], value)


@inlined
def set_varying(packed: Packed, start: int, length: int, display: int, work: Workspace) -> None:
    """Work out the parameters for all the rows of a run at once, which `take_display` then gives out."""
    for slot in range(len(packed.links)):
        values, constant = work.varying[display, slot], work.parameters[display, slot]
        for row in range(length):
            values[row] = constant
    for place in range(len(packed.varied)):
        slot = packed.varied[place, SLOT]
        values, link, intercept = work.varying[display, slot], packed.links[slot], work.coefficients[slot]
        for row in range(length):
            values[row] = intercept
        for term in range(packed.varied[place, FIRST_TERM], packed.varied[place, END_TERM]):
            slope, covariate = work.coefficients[len(packed.links) + term], packed.displays[display, 1 + term, start:]
            for row in range(length):
                values[row] += slope * covariate[row]
        for row in range(0 if link == _IDENTITY else length):
            values[row] = _natural(link, values[row])


@inlined
def take_display(packed: Packed, start: int, row: int, display: int, work: Workspace) -> None:
    work.durations[display] = packed.displays[display, 0, np.uint64(start + row)]
    for slot in range(len(packed.links)):
        work.parameters[display, slot] = work.varying[display, slot, row]


@inlined
def cue_weight(packed: Packed, cue: int, work: Workspace) -> float:
    return work.coefficients[len(work.coefficients) - packed.cues + cue]


@inlined
def gain_of(packed: Packed, row: int, display: int, work: Workspace) -> float:
    if packed.cues == 0:
        return 1.0
    total = 0.0
    for cue in range(packed.cues):
        total += cue_weight(packed, cue, work) * packed.stimuli[FIRST_CUE + 2 * cue + display, row]
    return math.exp(total)
