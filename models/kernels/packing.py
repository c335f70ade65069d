"""Trials as the compiled code takes them.

A participant's trials are adjacent, and identical ones are one weighted *row*. A *term* is a covariate of
one parameter, and a *cue* is a term of the gain. A *run* is a stretch of rows of one task, with the same durations and
terms, which make a *condition*. Where such stretches would be very short, runs *vary* instead: each row has its own.
Runs that read one display from a table have a *block* of conditions, which are all placed in it before any is read.
An *outcome* is a numerosity with a range of percepts, or with an event. A table has a value for each outcome at each
node of its grid.
"""

from typing import NamedTuple

import numpy as np

SPREAD_AXIS, ALPHA_AXIS, BITS_AXIS = range(3)
LONGEST_RUN = LARGEST_BLOCK = 64
NO_SLOT = NO_COLUMN = NO_OUTCOME = -1
# The columns of Packed.runs. A run's weight is 0 if its rows' differ.
FIRST_ROW, TASK, RUN_WEIGHT, CHANGE, FIRST_CONDITION, END_CONDITION = range(6)
# A run's parameters are those of the run before, or new, or vary from row to row.
SAME, NEW, VARYING = range(3)
# Of Packed.details: the second display's first outcome (its numerosity if known), and whether the answer was not 1.
SECOND, IS_NO, ROW_WEIGHT = range(3)
# Of Packed.outcomes. The bounds are on the scale of the percept's family.
NUMEROSITY, LOWER, UPPER = range(3)
# Of Packed.tasks: its path, the address of its `chances`, and then the slots of its parameters.
PATH, CHANCES_ADDRESS, BIAS_SLOT, ROUNDING_SLOT, PRIOR_SHARE_SLOT, FIRST_OWN_SLOT = range(6)
# The paths: one display, a choice between counts, and the closed forms on a linear and on a logarithmic scale.
ONE_DISPLAY, BY_COUNTS, LINEAR_FORM, LOG_FORM = range(4)
# Of Packed.varied.
SLOT, FIRST_TERM, END_TERM = range(3)
# The lines of Packed.stimuli. The sign is that of z for the answer given. Each cue has two lines, one for each display.
LOG_RATIO, SIGN, FIRST_CUE = range(3)
# The lines of Workspace.located.
VALUE, OFFSET, SHARE = range(3)
# Of Workspace.weights, after those of four corners: the share of the way to the next spread.
SPREAD_SHARE = 4
# How the probability of a range of percepts is found, where there is no table.
BY_MASS, NORMAL, LOG_NORMAL, LOG_LOGISTIC = range(4)
# Of Workspace.percept: its mean and sd, the numerosity that was seen, and the first of the observer's own notes.
MEAN, SD, SEEN, FIRST_NOTE = range(4)
PERCEPT_SIZE = FIRST_NOTE + 5


class Table(NamedTuple):
    values: np.ndarray  # flattened from (spread, alpha, bits, outcome); empty for an observer with a mass function
    nodes: np.ndarray  # (axis, node), padded with each axis's last node
    below: np.ndarray  # (axis, step): the node at or below each multiple of the axis's step
    steps: tuple[float, float, float]
    strides: tuple[int, int, int]  # 0 for an axis with one node
    slots: tuple[int, int]  # of the parameters along the spread and alpha axes
    nearest: bool  # whether to round to the nearest step, as the paper did


class Grains(NamedTuple):
    """The grains above 1 to which answers may have been rounded."""

    reluctance: np.ndarray
    outcomes: np.ndarray  # (row, grain): the percepts that give the row's answer, or NO_OUTCOME
    coarsest: np.ndarray  # of each row: one past the last grain that has an outcome
    inverse_cubes: np.ndarray  # of each row's numerosity


class Packed(NamedTuple):
    function: int  # the address of the observer's capacity, mass or locating function
    family: int
    fraction: int  # that of its closed form's Weber fraction
    probit: int  # that of the inverse of Phi
    table: Table
    outcomes: np.ndarray
    cells: int
    known_standard: bool
    has_pairs: bool  # whether the table holds each choice's two chances, in place of the two displays' counts
    # Parameters have slots: the observer's, then the tasks'.
    links: np.ndarray
    fixed: np.ndarray  # natural values; NaN where free
    guessing_slot: int
    columns: np.ndarray  # (task, coefficient): the column of theta of each slot, then each term, and then each cue
    varied: np.ndarray  # a row for each parameter that has terms
    habits_vary: bool  # whether any of those is a task's
    cues: int
    tasks: np.ndarray
    first_run: np.ndarray  # of each participant, and one past the last
    runs: np.ndarray  # with a closing run
    examples: np.ndarray  # a row of each condition of each block
    condition: np.ndarray  # of each row, within its block
    displays: np.ndarray  # (display, 1 + term, row): the duration, and then each term's value
    outcome: np.ndarray  # of each row; in a choice, that of the first display's count 1, or of the pair's answer 1
    grains: Grains
    guess: np.ndarray  # each row's probability under a guess
    towards_prior: np.ndarray  # what that gains if the guess comes from the prior over counts
    details: np.ndarray
    stimuli: np.ndarray  # (line, row). Where only the ratio of the gains matters, the first display's cues hold it.


class Workspace(NamedTuple):
    """Scratch arrays, one set a thread."""

    coefficients: np.ndarray  # one participant's, in one task
    parameters: np.ndarray  # (display, slot)
    durations: np.ndarray
    varying: np.ndarray  # (display, slot, row), in a run that varies
    variances: np.ndarray  # (display, row): of a closed form's percepts, in a run that varies
    offsets: np.ndarray  # of the lowest corner, for each condition of a block or else each display of a choice
    weights: np.ndarray  # a line for each of those
    own_parameters: np.ndarray  # of a choice
    located: np.ndarray  # where the last spread and alpha lay in the table
    percept: np.ndarray  # of the display that was last looked at
    percepts: np.ndarray  # of each row of a run, without the observer's notes
    displays: np.ndarray  # a display's distribution, and then the chances of each answer
    rows: np.ndarray


def workspace(packed: Packed) -> Workspace:
    return Workspace(
        coefficients=np.zeros(packed.columns.shape[1]),
        parameters=np.zeros((2, len(packed.links))),
        durations=np.zeros(2),
        varying=np.zeros((2, len(packed.links), LONGEST_RUN)),
        variances=np.zeros((2, LONGEST_RUN)),
        offsets=np.zeros(LARGEST_BLOCK, np.int64),
        weights=np.zeros((LARGEST_BLOCK, SPREAD_SHARE + 1)),
        own_parameters=np.zeros(len(packed.links)),
        located=np.full((2, 3), np.nan),
        percept=np.zeros(PERCEPT_SIZE),
        percepts=np.zeros((LONGEST_RUN, FIRST_NOTE)),
        displays=np.zeros((3, packed.cells)),
        rows=np.zeros(LONGEST_RUN),
    )
