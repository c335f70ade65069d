"""The global maximum of one participant's likelihood, which has cliffs, plateaus and many peaks.

The search works in a unit cube. Each axis is cut into slices, and the best point yet seen in each slice is kept.
Breeding from those points spreads along every ridge that is nearly as high as the best, which is where rival peaks
lie, and their heights trace each parameter's profile likelihood. The highest peaks of the profiles are then climbed.
"""

import math
from typing import NamedTuple

import numpy as np

from .compiling import compiled, inlined, kernel
from .packing import Packed, Workspace, workspace
from .probability import evaluate

SLICES = 128
# How a position along an axis becomes a value of theta.
LINEAR, EXPONENTIAL, LOG_ODDS = range(3)
# In each round, how far below the best log-likelihood a point may lie and still breed.
_WINDOWS = (30.0, 12.0, 6.0, 4.0, 3.0, 2.5, 1.5, 0.7)
_BROOD = 256
_CLIMBS_EACH_ROUND = 3
_FLAT = 1e-5


class Box(NamedTuple):
    """The range of each column, on a scale over which the search is even."""

    lower: np.ndarray
    upper: np.ndarray
    scales: np.ndarray


class Maximum(NamedTuple):
    theta: np.ndarray
    log_likelihood: float
    profiles: np.ndarray  # (column, slice): the highest log-likelihood found


class _Search(NamedTuple):
    packed: Packed  # of one participant
    work: Workspace
    box: Box
    wanted: np.ndarray
    theta: np.ndarray
    totals: np.ndarray
    points: np.ndarray  # (column * slice, column): the best point of each slice
    heights: np.ndarray
    climbed: np.ndarray  # the height at which each slice's point was last a start or an end of a climb


def maximise(packed: Packed, person: int, box: Box, effort: float = 1.0) -> Maximum:
    """Search one participant's likelihood. The result depends on no seed and on no other participant."""
    size = len(box.lower)
    search = _Search(
        packed._replace(first_run=packed.first_run[person : person + 2]),
        workspace(packed),
        box,
        np.zeros(1, np.int64),
        np.zeros((size, 1)),
        np.zeros(1),
        np.zeros((size * SLICES, size)),
        np.full(size * SLICES, -np.inf),
        np.full(size * SLICES, -np.inf),
    )
    height = _search(search, max(1, round(effort * size * size * 0.3)))
    return Maximum(search.theta[:, 0].copy(), height, search.heights.reshape(size, SLICES))


@kernel
def _height(search: _Search, point: np.ndarray) -> float:
    """The log-likelihood at a point, which is first moved into the cube, and is kept if it is a slice's best."""
    box, size = search.box, len(point)
    for axis in range(size):
        point[axis] = min(max(point[axis], 0.0), 1.0)
        value = box.lower[axis] + point[axis] * (box.upper[axis] - box.lower[axis])
        if box.scales[axis] == EXPONENTIAL:
            value = math.exp(value)
        elif box.scales[axis] == LOG_ODDS:
            value = math.log(max(value, 1e-300) / max(1 - value, 1e-16))
        search.theta[axis, 0] = value
    evaluate(search.packed, search.theta, search.wanted, search.work, search.totals, search.totals[:0])
    height = search.totals[0]
    if math.isnan(height):
        return -math.inf
    for axis in range(size):
        place = axis * SLICES + min(int(point[axis] * SLICES), SLICES - 1)
        if height > search.heights[place]:
            search.heights[place] = height
            _copy(point, search.points[place])
    return height


@inlined
def _top(search: _Search) -> float:
    return search.heights[search.heights[:SLICES].argmax()]


@inlined
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for axis in range(len(source)):
        target[axis] = source[axis]


@kernel
def _scatter(search: _Search, count: int, point: np.ndarray) -> None:
    for _ in range(count):
        for axis in range(len(point)):
            point[axis] = np.random.random()
        _height(search, point)


@kernel
def _breed(search: _Search, window: float, parents: np.ndarray, child: np.ndarray) -> None:
    """Try a brood of points near the good ones. Differences between good points follow the ridges."""
    points, count, least = search.points, 0, _top(search) - window
    for place in range(len(parents)):
        if search.heights[place] >= least:
            parents[count] = place
            count += 1
    for _ in range(_BROOD):
        parent, ahead, behind = _pick(parents, count), _pick(parents, count), _pick(parents, count)
        kind, reach = np.random.random(), np.random.random()
        stride, noise = 1.2 * reach * reach, 0.1 * np.random.random() ** 5
        for axis in range(len(child)):
            step = stride * (points[ahead, axis] - points[behind, axis]) + noise * (np.random.random() - 0.5)
            child[axis] = points[parent, axis] + step
        axis = int(np.random.random() * len(child))
        if kind < 0.1:
            child[axis] = 1.1 * np.random.random() - 0.05
        elif kind < 0.3:
            child[axis] += 0.3 * reach * (np.random.random() - 0.5)
        _height(search, child)


@inlined
def _pick(parents: np.ndarray, count: int) -> int:
    return parents[int(np.random.random() * count)]


@kernel
def _climb(search: _Search, start: np.ndarray, width: float, simplex: np.ndarray, heights: np.ndarray) -> float:
    """Nelder and Mead's method, from a random simplex. `start` becomes the top; `simplex` has three spare rows."""
    size = len(start)
    centre, mirrored, other = simplex[size + 1], simplex[size + 2], simplex[size + 3]
    for corner in range(size + 1):
        for axis in range(size):
            simplex[corner, axis] = start[axis] + (width * (2 * np.random.random() - 1) if corner else 0.0)
        heights[corner] = _height(search, simplex[corner])
    for _ in range(60 * size):
        best, worst = heights.argmax(), heights.argmin()
        if not heights[best] - heights[worst] > _FLAT:
            break
        second_worst = math.inf
        for corner in range(size + 1):
            if corner != worst:
                second_worst = min(second_worst, heights[corner])
        for axis in range(size):
            centre[axis] = 0.0
            for corner in range(size + 1):
                centre[axis] += simplex[corner, axis] / size if corner != worst else 0.0
        _along(centre, simplex[worst], -1.0, mirrored)
        height, chosen = _height(search, mirrored), mirrored
        if height > heights[best] or height <= second_worst:
            share = -2.0 if height > heights[best] else -0.5 if height > heights[worst] else 0.5
            _along(centre, simplex[worst], share, other)
            further = _height(search, other)
            if further > height:
                height, chosen = further, other
        if height > heights[worst]:
            heights[worst] = height
            _copy(chosen, simplex[worst])
            continue
        for corner in range(size + 1):
            if corner != best:
                _along(simplex[best], simplex[corner], 0.5, simplex[corner])
                heights[corner] = _height(search, simplex[corner])
    best = heights.argmax()
    _copy(simplex[best], start)
    return heights[best]


@inlined
def _along(origin: np.ndarray, towards: np.ndarray, share: float, target: np.ndarray) -> None:
    for axis in range(len(origin)):
        target[axis] = origin[axis] + share * (towards[axis] - origin[axis])


@kernel
def _next_peak(search: _Search) -> int:
    """The highest peak of any profile that has not been climbed, or -1."""
    heights, found = search.heights, -1
    for place in range(len(heights)):
        at = place % SLICES
        is_peak = (at == 0 or heights[place] >= heights[place - 1]) and (
            at == SLICES - 1 or heights[place] >= heights[place + 1]
        )
        if is_peak and heights[place] > search.climbed[place] + 1e-3 and (found < 0 or heights[place] > heights[found]):
            found = place
    return found


@kernel
def _mark_climbed(search: _Search, point: np.ndarray, height: float) -> None:
    for axis in range(len(point)):
        place = axis * SLICES + min(int(point[axis] * SLICES), SLICES - 1)
        search.climbed[place] = max(search.climbed[place], height)


@kernel
def _most_central_top(search: _Search) -> int:
    """On a plateau, as when every answer is right, the point nearest the cube's centre misleads least."""
    least, found, nearest = _top(search) - _FLAT, 0, math.inf
    for place in range(len(search.heights)):
        distance = 0.0
        for position in search.points[place]:
            distance += (position - 0.5) ** 2
        if search.heights[place] >= least and distance < nearest:
            found, nearest = place, distance
    return found


@compiled
def _search(search: _Search, broods: int) -> float:
    """Return the maximum, and leave its theta in place."""
    np.random.seed(0)
    size = search.points.shape[1]
    point, parents = np.empty(size), np.empty(size * SLICES, np.int64)
    simplex, heights = np.empty((size + 4, size)), np.empty(size + 1)
    _scatter(search, broods * _BROOD, point)
    for window in _WINDOWS:
        for _ in range(broods):
            _breed(search, window, parents, point)
        for _ in range(_CLIMBS_EACH_ROUND * size):
            peak = _next_peak(search)
            if peak < 0 or search.heights[peak] < _top(search) - window:
                break
            _copy(search.points[peak], point)
            _mark_climbed(search, point, search.heights[peak])
            _mark_climbed(search, point, _climb(search, point, 0.005, simplex, heights))
    for width in (0.03, 0.01, 0.003, 0.001):
        _copy(search.points[search.heights.argmax()], point)
        _climb(search, point, width, simplex, heights)
    _copy(search.points[_most_central_top(search)], point)
    return _height(search, point)
