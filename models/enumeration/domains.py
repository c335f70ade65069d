"""The fewest ranges of numerosities that one process each can explain."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .cone import cone_rays, nearest_mixture
from .curves import CurveDesign, fit_free_curve, usual_information
from .one_process import LEVEL, Evidence, cone_test, is_accepted

MOST_DOMAINS = 4
# Breakpoints are tried at these distances from the best one.
_DISTANCES = (1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 36, 54, 80)

type Breaks = tuple[int, ...]


class Domains(NamedTuple):
    """The joint fit, which is still rejected if MOST_DOMAINS are too few, and the acceptable places of each break."""

    evidence: Evidence
    acceptable: list[list[int]]


def find_domains(design: CurveDesign, *, flip: bool, seed: int) -> Domains:
    """Add breaks until the joint fit is not rejected."""
    test = cache(partial(cone_test, design, flip=flip, seed=seed))
    accepted = partial(is_accepted, design, flip=flip, seed=seed)
    size = design.numerosities.size
    for breaks in _promising_breaks(design.without_likings()):
        best = test(breaks)
        for which in range(len(breaks)):
            nearby = [test(moved) for by in (0, -1, 1) if (moved := _moved(best.breaks, which, by, size))]
            best = max(nearby, key=lambda found: (found.p_value > LEVEL, found.with_likings.curve.log_likelihood))
        if best.p_value > LEVEL:
            return Domains(best, [_acceptable(best.breaks, which, size, accepted) for which in range(len(breaks))])
    return Domains(best, [[] for _ in best.breaks])


def _promising_breaks(design: CurveDesign) -> Iterator[Breaks]:
    """The best single break, then the best two, and so on, by least squares on the best curve of any shape."""
    x, free = design.numerosities, fit_free_curve(design)
    weight = np.sqrt(usual_information(design, free.sd) @ design.terms[:, : x.size])

    @cache
    def misfit(start: int, stop: int) -> float:
        part = slice(start, stop)
        return nearest_mixture(weight[part, None] * cone_rays(x[part]), weight[part] * free.values[part])[1]

    def total(breaks: Breaks, stop: int) -> float:
        return sum(misfit(*ends) for ends in pairwise((0, *breaks, stop)))

    @cache
    def best(count: int, stop: int) -> Breaks:
        if count == 0:
            return ()
        return min(((*best(count - 1, last), last) for last in range(count, stop)), key=lambda at: total(at, stop))

    return (best(count, x.size) for count in range(1, min(MOST_DOMAINS, x.size)))


def _moved(breaks: Breaks, which: int, by: int, size: int) -> Breaks | None:
    moved = (*breaks[:which], breaks[which] + by, *breaks[which + 1 :])
    return moved if all(left < right for left, right in pairwise((0, *moved, size))) else None


def _acceptable(breaks: Breaks, which: int, size: int, accepted: Callable[[Breaks], bool]) -> list[int]:
    """Move one break outwards, the others staying put, until two places in a row are rejected."""
    places = [breaks[which]]
    for way in (-1, 1):
        rejected = 0
        for distance in _DISTANCES:
            moved = _moved(breaks, which, way * distance, size)
            if moved is None or rejected == 2:
                break
            rejected = 0 if accepted(moved) else rejected + 1
            if not rejected:
                places.append(moved[which])
    return sorted(places)
