"""Sharing out the time, so that no model's slowness costs the others theirs."""

import math
import threading
import time
from collections import deque
from collections.abc import Sequence

from ...problem.formulas import covariates_of
from ...reading.trials import Trials
from .attempt import Attempt

_USUAL_MINUTES = 2.5
_STANDARD_MODELS = 2
_SAFETY = 3  # what a fit needs is known only as a lower bound
# The largest data that the usual time is for.
_USUAL_ROWS, _USUAL_PARTICIPANTS = 40_000, 120


def default_minutes(trials: Trials, conditions: Sequence[str], effects: Sequence[str], lanes: int) -> float:
    size = max(1, len(trials.table) / _USUAL_ROWS, len(trials.participants) / _USUAL_PARTICIPANTS)
    # Each further level or term adds about as many parameters again, and they mix more slowly.
    terms = sum(trials.table[column].nunique() - 1 for column in conditions) + len(covariates_of(tuple(effects)))
    return _USUAL_MINUTES * size * (1 + 2 * terms) * (2 if lanes == 1 else 1)


def minutes_for_more(attempts: Sequence[Attempt], minutes: float, lanes: int) -> int:
    """About the time in which a second run would finish more models, or 0 if none ran out of it."""
    needs = [attempt.needs for attempt in attempts if attempt.needs]
    if not needs:
        return 0
    return math.ceil(max(2 * minutes, _SAFETY * min(needs) * max(1, len(needs) / lanes) / 60))


class Shares:
    """Each fit is sure of a share, and may take half of what those before it left unused.

    The first fits are the field's standard models, which no page should lack, so their shares are double. They are
    also the quickest, and usually leave most of that to the others.
    """

    def __init__(self, seconds: float, fits: int, lanes: int) -> None:
        self.seconds, self.lanes = seconds, lanes
        weights = [2 if place < _STANDARD_MODELS else 1 for place in range(fits)]
        self.waiting = deque(min(seconds, seconds * lanes * weight / sum(weights)) for weight in weights)
        self.unused, self.ends = 0.0, time.monotonic() + seconds
        self._lock = threading.Lock()

    @property
    def seconds_left(self) -> float:
        return max(0, self.ends - time.monotonic())

    def take(self) -> float:
        with self._lock:
            own = self.waiting.popleft()
            extra = self.unused / 2 if self.waiting else self.unused
            extra = max(0, min(extra, self.seconds_left - own))
            self.unused -= extra
            return own + extra

    def give_back(self, share: float, spent: float, on_caches: float = 0) -> None:
        with self._lock:
            self.unused += share - (spent - on_caches)
            self.ends += on_caches / self.lanes

    def take_from_last(self, seconds: float) -> None:
        """Pay for work that every run repeats out of the shares of the slowest fits, so that the total holds."""
        with self._lock:
            for place in reversed(range(len(self.waiting))):
                paid = min(seconds, self.waiting[place])
                self.waiting[place] -= paid
                self.ends -= paid / self.lanes
                seconds -= paid
