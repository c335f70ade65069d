"""A task of your own: did two displays have the same number of items?

A file of trials has the columns numerosity, numerosity_2 and same (1 or 0, yes or no). Fit it with:
numerosity fit trials.csv --task same_different.py --model weber --out results/same
"""

import math

from numerosity import Choice, DefaultDesign, Parameter, Plot, Task, TaskColumn

# Both pairs are (mean, sd) on the link scale: of the prior on the group's mean, and of a plausible group.
TOLERANCE = Parameter(
    "tolerance", "relative difference that still looks the same", "log", prior=(-1.5, 1), typical=(-1.2, 0.2)
)


def chances(parameters, cells, second, same, different):
    """For each count that the first display may be seen as, set the chance of each answer.

    `second[j]` is the probability that the second display is seen as j + 1 items.
    """
    tolerance = parameters[0]
    for i in range(cells):
        same[i] = 0.0
        different[i] = 0.0
    for j in range(cells):
        if second[j] > 1e-9:  # The other counts would only cost time.
            for i in range(cells):
                difference = (i - j) / ((i + j) / 2 + 1)
                looks_the_same = math.exp(-((difference / tolerance) ** 2))
                same[i] += second[j] * looks_the_same
                different[i] += second[j] * (1 - looks_the_same)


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
    methods=(
        "Two independent estimates were called the same with probability exp(-(d / tolerance)^2), "
        "where d was their difference over their mean."
    ),
)
