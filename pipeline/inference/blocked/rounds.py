"""Running the blocked step's chains on threads, in growing rounds, until they converge or the budget ends."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from numerosity.models.population import Draws

from ...problem.options import DEFAULT_BUDGETS
from ...support.messages import Report, progress
from ...support.parallel import on_threads
from ..convergence import CHAINS, LIMITS, Sample, Summary, passes
from ..diagnostics import diagnose
from ..hierarchy import Hierarchy
from ..modes import missed_mode, stragglers
from ..search import State, find_modes
from ..starts import starts_in
from .state import Scales, Tuning
from .step import WARM_UP_WINDOWS, BlockedMetropolis
from .warm_up import (
    excess_autocorrelation,
    has_many_rounds,
    length_of_warm_up,
    retune,
    slowness_of_each,
    sparing,
    with_ridges,
)

DRAWS = 1000
_ROUGH_WARM_UP, _ROUGH_DRAWS = 560, 150
_PAPER_CHAINS, _PAPER_BURN_IN, _PAPER_THINNING = 2, 0.2, 10
_READAPTING = 100
_MOST_WINDOW_DRAWS = 500
_RESEATING_WINDOWS = (4, 5)  # before them, a chain may be low only because it has not yet settled
_MOST_FURTHER_WINDOWS, _FURTHER_WINDOW = 3, 100
_NEAR_R_HAT = 1.02  # beyond it, a run is far from converging
_TRIES_FOR_A_FEW = 2
_ROWS_BETWEEN_CHECKS = 1_000_000


class Chains:
    """One step object a chain. The draws depend on the seed alone, never on the number of cores."""

    def __init__(self, model: Hierarchy, count: int, seed: int, modes: list[State] | None = None) -> None:
        """`modes` are where to start, if that is known without a search."""
        *streams, searching = np.random.default_rng(seed).spawn(count + 1)
        self.steps = [BlockedMetropolis(model=model, rng=stream) for stream in streams]
        self.rows = len(model.answers.likelihood.weights)
        self.sweeps, self.seconds = 0, 0.0
        self.planned = 0  # the sweeps that are foreseen, from which the time left is worked out
        for step in self.steps:
            step.compile(like=self.steps[0])
        self.problem = model.answers.problem
        with progress("Searching for the best fits"), self._timed():
            self.modes = modes or find_modes(self.problem, searching)
        for step, start in zip(self.steps, starts_in(self.modes, model.population, count, searching), strict=True):
            step.place(*start)

    def advance(self, draws: int, thinning: int, report: Report) -> Draws:
        stop = threading.Event()
        at_once = max(1, _ROWS_BETWEEN_CHECKS // (self.rows * thinning))
        kept = Draws(*(np.empty((len(self.steps), draws, *part.shape[1:])) for part in self.steps[0].advance(0)))
        done = [0] * len(self.steps)
        planned = max(self.planned, self.sweeps + draws * thinning)

        def run(chain: int) -> None:
            while done[chain] < draws and not stop.is_set():
                some = self.steps[chain].advance(min(at_once, draws - done[chain]), thinning)
                for whole, part in zip(kept, some, strict=True):
                    whole[chain, done[chain] : done[chain] + len(part)] = part
                done[chain] += len(some.group)
                swept = self.sweeps + sum(done) * thinning // len(done)
                report(f"{swept:,} steps a chain", swept / planned)

        with self._timed():
            try:
                on_threads(run, range(len(self.steps)))
            finally:
                stop.set()
        self.sweeps += draws * thinning
        return kept

    def extend(self, draws: Draws, thinning: int, report: Report) -> Draws:
        """Run as long again, and keep as many draws, twice as far apart."""
        more = self.advance(draws.group.shape[1] // 2, 2 * thinning, report)
        return Draws(*(np.concatenate([old[:, 1::2], new], 1) for old, new in zip(draws, more, strict=True)))

    def warm_up(self, sweeps: int, report: Report, *, spare: int = 0) -> None:
        """`spare` is how many further sweeps it may take, if they are needed."""
        for number, share in enumerate(WARM_UP_WINDOWS, start=1):
            length = max(4, sweeps * share // sum(WARM_UP_WINDOWS))
            self._learn(length, report, reseat=number in _RESEATING_WINDOWS, is_last=number == len(WARM_UP_WINDOWS))
        # A few more windows cost far less than sampling with poor proposals.
        for _ in range(min(_MOST_FURTHER_WINDOWS, spare // _FURTHER_WINDOW)):
            if has_many_rounds(self.steps[0].tuning):
                self._learn(_FURTHER_WINDOW, report, reseat=True, is_last=True)
        self._set_adapting(False)

    def _learn(self, sweeps: int, report: Report, *, reseat: bool, is_last: bool) -> None:
        thinning = 1 + sweeps // _MOST_WINDOW_DRAWS
        window = self.advance(sweeps // thinning, thinning, report)
        with self._timed():
            if reseat:
                window = self._reseat(window)
            self.adopt(retune(self.steps[0].tuning, window, self.problem.population, thinning, is_last=is_last))

    def warm_up_again(self, window: Draws, thinning: int, report: Report, *, keep_rates: bool) -> None:
        """Learn from a long run that will be discarded. With `keep_rates`, the group gets no more moves."""
        with self._timed():
            window = self._reseat(window)
            tuning = retune(self.steps[0].tuning, window, self.problem.population, thinning, is_last=True)
            if keep_rates:
                tuning = tuning._replace(block_rate=self.steps[0].tuning.block_rate)
            self.adopt(with_ridges(tuning, window, thinning, self.problem.population))
        self._set_adapting(True)
        self.advance(1, _READAPTING, report)
        self._set_adapting(False)

    def _reseat(self, window: Draws) -> Draws:
        """Move chains that are stuck in a poor mode to the best chain. Returns the draws of the others."""
        stuck, best = stragglers(self.problem, window)
        for chain in stuck:
            self.steps[chain].place(window.group[best, -1], window.theta[best, -1])
            self.steps[chain].scales = Scales(*(sizes.copy() for sizes in self.steps[best].scales))
        return Draws(*(np.delete(part, stuck, axis=0) for part in window)) if len(stuck) else window

    def adopt(self, tuning: Tuning) -> None:
        # Each chain's step sizes for the blocks are noisy, and all of them estimate the same.
        sizes = np.exp(np.mean([np.log(step.scales.block) for step in self.steps], axis=0))
        for step in self.steps:
            step.tuning, step.scales.block[:] = tuning, sizes

    def _set_adapting(self, adapting: bool) -> None:
        for step in self.steps:
            step.tune = adapting

    @contextmanager
    def _timed(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - started

    def details(self, draws: Draws, thinning: int) -> dict[str, Any]:
        chains, kept = draws.group.shape[:2]
        warm_up = self.sweeps - kept * thinning
        return {
            "chains": chains,
            "warm_up": warm_up,
            "draws": kept,
            "thinning": thinning,
            "sampling_seconds": self.seconds,
            "missed_mode": missed_mode(self.problem, self.modes, draws),
        }


def sample_blocked(model: Hierarchy, summarise: Callable[[Draws], Summary], seed: int, budget: int) -> Sample:
    limits = LIMITS["blocked"]
    chains = Chains(model, CHAINS, seed)
    with progress("Sampling") as report:
        warm_up, thinning = _warm_up_sweeps(model), 2
        chains.planned = min(budget, warm_up + DRAWS * thinning)
        chains.warm_up(min(warm_up, budget // 2), report, spare=budget // 2 - warm_up)
        draws = chains.advance(min(DRAWS, (budget - chains.sweeps) // thinning), thinning, report)
        tries, must_extend = _TRIES_FOR_A_FEW, False
        while True:
            left = budget - chains.sweeps
            slowest = diagnose(_slowest(draws))
            if left < DRAWS * thinning or passes(slowest, limits.group_r_hat, limits.ess).all():
                summary = summarise(draws)
                if left < DRAWS * thinning or summary.failures(limits).empty:
                    return Sample(draws, summary, chains.details(draws, thinning))
            is_far = not passes(slowest, _NEAR_R_HAT, limits.ess / 2).all()
            if is_far and not must_extend and left >= 2 * DRAWS * thinning + _READAPTING:
                # Far from the goal, these draws serve better as a longer warm-up.
                # If only some participants were slow, more moves of their own may do.
                is_few = tries > 0 and _few_are_slow(draws, limits.ess)
                chains.planned = chains.sweeps + _READAPTING + DRAWS * thinning
                chains.warm_up_again(draws, thinning, report, keep_rates=is_few)
                draws = chains.advance(DRAWS, thinning, report)
                # The new proposals are judged on twice the length, unless they converge before.
                tries, must_extend = tries - 1, not is_few
            else:
                draws, thinning = chains.extend(draws, thinning, report), 2 * thinning
                must_extend = False


def sample_roughly(
    model: Hierarchy,
    summarise: Callable[[Draws], Summary],
    seed: int,
    budget: int,
    is_enough: Callable[[Summary], bool],
    modes: list[State],
) -> Sample:
    """For a check, which says when it knows enough. Other quantities may stay slow to mix."""
    chains, thinning = Chains(model, CHAINS, seed, modes), 2
    with progress("Sampling") as report:
        first, sweeps = chains.steps[0].tuning, _warm_up_sweeps(model)
        # A single participant would need far more rounds than a shorter warm-up saves.
        sweeps = min(sweeps, _ROUGH_WARM_UP) if model.population.has_group else sweeps
        chains.warm_up(sweeps, report, spare=budget // 2 - sweeps)
        chains.adopt(sparing(chains.steps[0].tuning, first))
        draws = chains.advance(_ROUGH_DRAWS, thinning, report)
        while True:
            summary = summarise(draws)
            if is_enough(summary) or chains.sweeps + _ROUGH_DRAWS * thinning > budget:
                return Sample(draws, summary, {})
            draws, thinning = chains.extend(draws, thinning, report), 2 * thinning


def sample_as_published(model: Hierarchy, summarise: Callable[[Draws], Summary], seed: int, budget: int) -> Sample:
    """The paper's schedule: 2 chains of 50,000 steps, a fifth of them burn-in, keeping every 10th."""
    chains, burn_in = Chains(model, _PAPER_CHAINS, seed), round(budget * _PAPER_BURN_IN)
    thinning = _PAPER_THINNING * max(1, budget // DEFAULT_BUDGETS["metropolis"])
    with progress("Sampling") as report:
        chains.planned = budget
        chains.warm_up(burn_in - burn_in % 100, report)
        if burn_in > chains.sweeps:
            chains.advance(1, burn_in - chains.sweeps, report)
        draws = chains.advance(max(4, (budget - burn_in) // thinning), thinning, report)
    return Sample(draws, summarise(draws), chains.details(draws, thinning))


def _warm_up_sweeps(model: Hierarchy) -> int:
    return round(sum(WARM_UP_WINDOWS) * length_of_warm_up(model.population))


def _few_are_slow(draws: Draws, ess: float) -> bool:
    """As when one person strays into a mode that warm-up did not see. That can hold the group back too."""
    if passes(diagnose(draws.group), _NEAR_R_HAT, ess).all():
        return True
    own = slowness_of_each(draws)
    usual_ess = draws.group[..., 0].size / (1 + np.median(own))
    return bool(own.max() > excess_autocorrelation(draws.group).max() and usual_ess > 2 * ess)


def _slowest(draws: Draws, count: int = 12) -> np.ndarray:
    """The few coordinates that are likeliest to fail, since checking them all takes as long as a round."""
    candidates = []
    for part in (draws.group, *np.moveaxis(draws.theta, 2, 0)):
        candidates.append(part[..., np.argsort(excess_autocorrelation(part))[-count:]])
    values = np.concatenate(candidates, axis=-1)
    return values[..., np.argsort(excess_autocorrelation(values))[-count:]]
