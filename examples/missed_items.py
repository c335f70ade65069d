"""An observer of your own: each item is seen or missed, and the tally of those seen is noisy.

Fit it with: numerosity fit trials.csv --model missed_items.py --out results/missed
"""

import math

from numerosity import Observer, Parameter, normal_mass


def mass(parameters, numerosity, duration, lower, upper):
    """The probability that the percept lies between `lower` and `upper`, which may be infinite."""
    rate, noise = parameters
    seen = 1 - math.exp(-rate * duration)
    mean = numerosity * seen
    variance = numerosity * seen * (1 - seen) + (noise * mean) ** 2
    return normal_mass(mean, math.sqrt(variance), lower, upper)


OBSERVER = Observer(
    name="missed-items",
    description="Each item is seen at a constant rate, and the tally has scalar noise",
    citation="An example in the numerosity manual",
    parameters=(
        # Both pairs are (mean, sd) on the link scale: of the prior on the group's mean, and of a plausible group.
        Parameter("rate", "sightings of an item each second", "log", prior=(3.5, 1), typical=(3.7, 0.2)),
        Parameter("noise", "sd of the tally for each item", "log", prior=(-2, 1), typical=(-2, 0.2)),
    ),
    mass=mass,
    needs_durations=True,
)
