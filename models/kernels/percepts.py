"""The probability of a range of percepts, from an observer's mass function or from its percept's mean and sd."""

import math

import numpy as np

from .compiling import call_locate, call_mass, compiled, inlined, kernel
from .normal import phi
from .packing import BY_MASS, LOG_LOGISTIC, MEAN, PERCEPT_SIZE, SD, SEEN

_LOGISTIC_SD = math.pi / math.sqrt(3)
_FARTHEST_LOGISTIC = 340.0  # the square of its exponential is still finite
_FARTHEST_NORMAL = 8.0
_OCTAVES, _STEPS_PER_OCTAVE = 500, 64
_STEP = math.log(2) / _STEPS_PER_OCTAVE
_WHOLE_OCTAVES = 2.0 ** np.arange(-_OCTAVES, _OCTAVES)
_WITHIN_OCTAVE = 2.0 ** (np.arange(_STEPS_PER_OCTAVE) / _STEPS_PER_OCTAVE)


@kernel
def normal_mass(mean: float, sd: float, lower: float, upper: float) -> float:
    """P(lower < Normal(mean, sd) <= upper), accurate far into both tails."""
    low, high = (lower - mean) / sd, (upper - mean) / sd
    # Only the lower tail is known to many digits.
    return phi(min(high, -low)) - phi(min(low, -high))


@inlined
def _odds(z: float) -> float:
    """The exponential to 12 digits, from two tables and a short series, which is quicker than the library's."""
    # Written so that NaN takes the lowest value: nothing checks the index that it would become.
    z = min(z, _FARTHEST_LOGISTIC) if z > -_FARTHEST_LOGISTIC else -_FARTHEST_LOGISTIC
    step = int(z / _STEP + (_OCTAVES * _STEPS_PER_OCTAVE + 0.5))
    rest = z - (step - _OCTAVES * _STEPS_PER_OCTAVE) * _STEP
    octave, within = divmod(np.uint64(step), np.uint64(_STEPS_PER_OCTAVE))
    series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24))))
    return _WHOLE_OCTAVES[octave] * _WITHIN_OCTAVE[within] * series


@inlined
def _logistic_mass(mean: float, sd: float, lower: float, upper: float) -> float:
    scale = _LOGISTIC_SD / sd
    low, high = _odds((lower - mean) * scale), _odds((upper - mean) * scale)
    return (high - low) / ((1 + low) * (1 + high))


@inlined
def look(
    family: int, function: int, parameters: np.ndarray, seen: float, duration: float, is_new: bool, percept: np.ndarray
) -> None:
    """Work out once what every range of a display's percepts needs. `is_new` unless only the numerosity has changed."""
    percept[SEEN] = seen
    if family != BY_MASS:
        call_locate(function, (parameters, seen, duration, is_new, percept))


@inlined
def mass_between(
    family: int, function: int, parameters: np.ndarray, duration: float, percept: np.ndarray, lower: float, upper: float
) -> float:
    """For the display that was last looked at. The bounds are on the family's own scale."""
    if family == BY_MASS:
        return call_mass(function, (parameters, percept[SEEN], duration, lower, upper))
    if family == LOG_LOGISTIC:
        return _logistic_mass(percept[MEAN], percept[SD], lower, upper)
    return normal_mass(percept[MEAN], percept[SD], lower, upper)


@inlined
def share_below(family: int, mean: float, sd: float, bound: float) -> float:
    """For sums over adjacent ranges, which share their bounds and need no more than 15 decimals."""
    z = (bound - mean) * (1 / sd)
    if family == LOG_LOGISTIC:
        odds = _odds(_LOGISTIC_SD * z)
        return odds / (1 + odds)
    return 0.0 if z < -_FARTHEST_NORMAL else phi(z)


@compiled
def accuracy_limits(
    family: int, function: int, values: np.ndarray, duration: float, edges: np.ndarray, accuracy: float
) -> np.ndarray:
    """For each row of parameters, the interpolated n at which P(edges[n - 1] < percept <= edges[n]) falls so low."""
    found, percept = np.full(len(values), len(edges) - 1.0), np.zeros(PERCEPT_SIZE)
    for row in range(len(values)):
        before = 1.0
        for n in range(1, len(edges)):
            look(family, function, values[row], float(n), duration, n == 1, percept)
            now = mass_between(family, function, values[row], duration, percept, edges[n - 1], edges[n])
            if not now > accuracy:
                found[row] = n - 1 + (before - accuracy) / (before - now)
                break
            before = now
    return found
