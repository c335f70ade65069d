"""How much each cue adds to the number that is seen."""

import numpy as np

from numerosity.models.observers.observer import Measure
from numerosity.models.parameters import GAIN
from numerosity.models.population import label

from ..problem.problem import Problem
from .quantities import Quantities, Quantity, weight_name

_WEIGHT = Measure("weight", "weight of the cue for each unit of its term, where that of log number is 1")
_DOUBLED = Measure(GAIN.name, "how many times as numerous a display looks with twice as much of the cue")
_AT_LEVEL = Measure(GAIN.name, "how many times as numerous a display looks")


def cue_weights(problem: Problem, group: np.ndarray) -> Quantities:
    """The group's weights, and the same as factors on the number seen where a term has a natural step."""
    weights, factors = {}, {}
    for (task, term), draws in problem.group_weights(group).items():
        weights[weight_name(problem, task, term)] = Quantity(draws, _WEIGHT, is_difference=True)
        which = problem.task_label(task)
        for factor in problem.effects[GAIN.name].factors.values():
            if factor.logged and term == factor.name:
                factors[label(GAIN.name, which, f"{factor.column} doubled")] = Quantity(2**draws, _DOUBLED)
            elif term in factor.level_terms:
                factors[label(GAIN.name, which, f"{term} vs {factor.levels[0]}")] = Quantity(np.exp(draws), _AT_LEVEL)
    return weights | factors
