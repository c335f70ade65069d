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
_BROODS_PER_SQUARED_AXES = 0.3
_FLAT = 1e-5
# These keep the log-odds finite at the cube's faces.
_LEAST_CHANCE, _LEAST_COMPLEMENT = 1e-300, 1e-16

# Breeding. A stride is in differences between two good points; other lengths are in sides of the cube.
_LONGEST_STRIDE = 1.2
_WIDEST_NOISE = 0.1
_NOISE_POWER = 5  # so that most noise is slight
# A child has one axis drawn afresh with the first chance, and drawn afresh or nudged with the second.
_REDRAWN, _REDRAWN_OR_NUDGED = 0.1, 0.3
_OVERHANG = 0.05  # so that some fresh draws land on a face
_WIDEST_NUDGE = 0.3

# Climbing.
_CLIMBS_PER_AXIS = 3  # in each round
_STEPS_PER_AXIS = 60
_PEAK_WIDTH = 0.005
_FINAL_WIDTHS = (0.03, 0.01, 0.003, 0.001)
_RISE_WORTH_A_CLIMB = 1e-3
# Nelder and Mead's moves, as shares of the way from the centre to the worst corner.
_REFLECT, _EXPAND, _CONTRACT_OUTSIDE, _CONTRACT_INSIDE = -1.0, -2.0, -0.5, 0.5
_SHRINK = 0.5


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
    # Of 121 simulated and real participants this missed no maximum. SciPy's differential_evolution missed 2, by up to
    # 1.9, in 1.5 to 3 times the CPU time; shgo 3, in 5 times; dual_annealing 1, in 15 times or more; and direct 64.
    size = len(box.lower)
    search = _Search(
        packed=packed._replace(first_run=packed.first_run[person : person + 2]),
        work=workspace(packed),
        box=box,
        wanted=np.zeros(1, np.int64),
        theta=np.zeros((size, 1)),
        totals=np.zeros(1),
        points=np.zeros((size * SLICES, size)),
        heights=np.full(size * SLICES, -np.inf),
        climbed=np.full(size * SLICES, -np.inf),
    )
    broods = max(1, round(effort * size * size * _BROODS_PER_SQUARED_AXES))
    height = _search(search, broods)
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
            value = math.log(max(value, _LEAST_CHANCE) / max(1 - value, _LEAST_COMPLEMENT))
        search.theta[axis, 0] = value
    evaluate(search.packed, search.theta, search.wanted, search.work, search.totals, search.totals[:0])
    height = search.totals[0]
    if math.isnan(height):
        return -math.inf
    for axis in range(size):
        place = _slice_of(point, axis)
        if height > search.heights[place]:
            search.heights[place] = height
            _copy(point, search.points[place])
    return height


@inlined
def _slice_of(point: np.ndarray, axis: int) -> int:
    return axis * SLICES + min(int(point[axis] * SLICES), SLICES - 1)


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
    points = search.points
    least = _top(search) - window
    count = 0
    for place in range(len(parents)):
        if search.heights[place] >= least:
            parents[count] = place
            count += 1
    for _ in range(_BROOD):
        parent = _pick(parents, count)
        ahead = _pick(parents, count)
        behind = _pick(parents, count)
        mutation = np.random.random()
        reach = np.random.random()
        stride = _LONGEST_STRIDE * reach * reach
        noise = _WIDEST_NOISE * np.random.random() ** _NOISE_POWER
        for axis in range(len(child)):
            ridge = points[ahead, axis] - points[behind, axis]
            step = stride * ridge + noise * (np.random.random() - 0.5)
            child[axis] = points[parent, axis] + step
        axis = int(np.random.random() * len(child))
        if mutation < _REDRAWN:
            child[axis] = (1 + 2 * _OVERHANG) * np.random.random() - _OVERHANG
        elif mutation < _REDRAWN_OR_NUDGED:
            child[axis] += _WIDEST_NUDGE * reach * (np.random.random() - 0.5)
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
            offset = width * (2 * np.random.random() - 1) if corner else 0.0
            simplex[corner, axis] = start[axis] + offset
        heights[corner] = _height(search, simplex[corner])
    for _ in range(_STEPS_PER_AXIS * size):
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
        _along(centre, simplex[worst], _REFLECT, mirrored)
        chosen = mirrored
        height = _height(search, mirrored)
        if height > heights[best] or height <= second_worst:
            if height > heights[best]:
                share = _EXPAND
            elif height > heights[worst]:
                share = _CONTRACT_OUTSIDE
            else:
                share = _CONTRACT_INSIDE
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
                _along(simplex[best], simplex[corner], _SHRINK, simplex[corner])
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
        height = heights[place]
        tops_previous = at == 0 or height >= heights[place - 1]
        tops_next = at == SLICES - 1 or height >= heights[place + 1]
        is_unclimbed = height > search.climbed[place] + _RISE_WORTH_A_CLIMB
        is_highest = found < 0 or height > heights[found]
        if tops_previous and tops_next and is_unclimbed and is_highest:
            found = place
    return found


@kernel
def _mark_climbed(search: _Search, point: np.ndarray, height: float) -> None:
    for axis in range(len(point)):
        place = _slice_of(point, axis)
        search.climbed[place] = max(search.climbed[place], height)


@kernel
def _most_central_top(search: _Search) -> int:
    """On a plateau, as when every answer is right, the point nearest the cube's centre misleads least."""
    least = _top(search) - _FLAT
    found, nearest = 0, math.inf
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
    point = np.empty(size)
    parents = np.empty(size * SLICES, np.int64)
    simplex = np.empty((size + 4, size))
    heights = np.empty(size + 1)
    _scatter(search, broods * _BROOD, point)
    for window in _WINDOWS:
        for _ in range(broods):
            _breed(search, window, parents, point)
        for _ in range(_CLIMBS_PER_AXIS * size):
            peak = _next_peak(search)
            if peak < 0 or search.heights[peak] < _top(search) - window:
                break
            _copy(search.points[peak], point)
            _mark_climbed(search, point, search.heights[peak])
            reached = _climb(search, point, _PEAK_WIDTH, simplex, heights)
            _mark_climbed(search, point, reached)
    for width in _FINAL_WIDTHS:
        _copy(search.points[search.heights.argmax()], point)
        _climb(search, point, width, simplex, heights)
    _copy(search.points[_most_central_top(search)], point)
    return _height(search, point)
