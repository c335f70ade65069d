"""Trials as the compiled code takes them.

A participant's trials are adjacent, and identical ones are one weighted *row*. A *condition* is a task with values of
the covariates. A *run* is a stretch of rows with the same condition and durations. An *outcome* is a numerosity with a
range of percepts, or with an event. A table has a value for each outcome at each node of its grid.
"""

from typing import NamedTuple

import numpy as np

SPREAD_AXIS, ALPHA_AXIS, BITS_AXIS = range(3)
LONGEST_RUN = 64
NO_SLOT = -1
# The columns of Packed.runs. A choice's rows keep together whatever their weights, since they share their displays.
FIRST_ROW, CONDITION, RUN_WEIGHT = range(3)
# Of Packed.details: the second display's first outcome (its numerosity if known), and whether the answer was not 1.
SECOND, IS_NO, ROW_WEIGHT = range(3)
# Of Packed.outcomes.
NUMEROSITY, LOWER, UPPER = range(3)
# Of Packed.choices: the address of the task's `chances` (0 for one display), then the slots of its parameters.
CHANCES_ADDRESS, BIAS_SLOT, FIRST_OWN_SLOT = range(3)


class Table(NamedTuple):
    values: np.ndarray  # flattened from (spread, alpha, bits, outcome); empty for an observer with a mass function
    nodes: np.ndarray  # (axis, node), padded with each axis's last node
    below: np.ndarray  # (axis, step): the node at or below each multiple of the axis's step
    steps: np.ndarray
    strides: np.ndarray  # 0 for an axis with one node
    slots: np.ndarray  # of the parameters along the spread and alpha axes
    nearest: bool  # whether to round to the nearest step, as the paper did


class Packed(NamedTuple):
    function: int  # the address of the observer's capacity or mass function
    table: Table
    outcomes: np.ndarray
    cells: int
    known_standard: bool
    has_pairs: bool  # whether the table holds each choice's two chances, in place of the two displays' counts
    # Parameters have slots: the observer's, then the tasks'.
    links: np.ndarray
    fixed: np.ndarray  # natural values; NaN where free
    guessing_slot: int
    slot_of_column: np.ndarray
    loadings: np.ndarray  # (condition, column of theta)
    choices: np.ndarray  # a row for each condition
    first_run: np.ndarray  # of each participant, and one past the last
    runs: np.ndarray  # with a closing run
    durations: np.ndarray  # (run, display)
    outcome: np.ndarray  # of each row; in a choice, that of the first display's count 1, or of the pair's answer 1
    guess: np.ndarray  # each row's probability under a guess
    details: np.ndarray


class Workspace(NamedTuple):
    """Scratch arrays, one set a thread."""

    parameters: np.ndarray
    own_parameters: np.ndarray  # of a choice
    corners: np.ndarray
    weights: np.ndarray
    displays: np.ndarray  # a display's distribution, and then the chances of each answer
    rows: np.ndarray


def workspace(packed: Packed) -> Workspace:
    return Workspace(
        parameters=np.zeros(len(packed.links)),
        own_parameters=np.zeros(len(packed.links)),
        corners=np.zeros(8, np.int64),
        weights=np.zeros(8),
        displays=np.zeros((3, packed.cells)),
        rows=np.zeros(LONGEST_RUN),
    )
