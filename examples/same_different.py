"""A task of your own: did two displays have the same number of items?

A file of trials has the columns numerosity, numerosity_2 and same (1 or 0, yes or no). Fit it with:
numerosity fit trials.csv --task same_different.py --model weber --out results/same
"""

import numpy as np

from numerosity import Choice, DefaultDesign, Parameter, Plot, Task, TaskColumn

# Both pairs are (mean, sd) on the link scale: of the prior on the group's mean, and of a plausible group.
TOLERANCE = Parameter(
    "tolerance", "relative difference that still looks the same", "log", prior=(-1.5, 1), typical=(-1.2, 0.2)
)


def chances(parameters, cells, second, same, different):
    """For each count that the first display may be seen as, set the chance of each answer.

    `second[i]` is the probability that the second display is seen as i + 1 items. numba compiles this function.
    """
    ratio = 1 + parameters[0]
    counts = np.arange(1, cells + 1)
    # A count stands for the percepts within half an item of it, which makes the chances change smoothly.
    edges = np.arange(cells + 1) + 0.5
    below_edge = np.concatenate((np.zeros(1), np.cumsum(second)))
    same[:] = np.interp(counts * ratio, edges, below_edge) - np.interp(counts / ratio, edges, below_edge)
    different[:] = 1 - same


def plots(trials):
    """The panels in which a report sets the data against the model."""
    were_equal = (trials["numerosity"] == trials["numerosity_2"]).to_numpy()
    return [
        Plot('Proportion answering "same"', lambda answers: answers == 1),
        Plot("Proportion correct", lambda answers: answers == were_equal),
    ]


TASK = Task(
    name="same-different",
    answer=TaskColumn("same", "truth"),
    readout=Choice(chances),
    parameters=(TOLERANCE,),
    design=DefaultDesign(repeats=8, numerosities=lambda standard: range(max(1, standard - 4), standard + 5)),
    plots=plots,
    methods="Two displays were called the same when their estimates lay within a factor of 1 + tolerance.",
)
