"""Running the fits side by side, each in a process whose failure touches no other."""

import time
import warnings
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor

from ...support.errors import InputError
from ...support.messages import progress, say
from ...support.pace import in_words
from ...support.wording import counted
from .attempt import Attempt, Workplace, best_of, make_fit
from .plan import FitPlan, PlannedFit
from .shares import Shares

_SHARES_UNTIL_STUCK = 8  # a fit stops itself long before, unless its code never returns


def attempt_all(plan: FitPlan, workplace: Workplace, seconds: float) -> list[Attempt]:
    """One attempt for each observer, and one on each grid for the observer that chooses the grid."""
    on_each_grid = plan.suited[plan.chooser] if plan.chooser else []
    count = len(plan.suited) + max(0, len(on_each_grid) - 1)
    shares = Shares(seconds, count, min(workplace.lanes, count))
    with ThreadPoolExecutor(shares.lanes) as threads, _workers(shares.lanes) as workers:
        choosing: list[Future[Attempt]] = []
        futures: list[Future[Attempt]] = []

        def attempt(fits: list[PlannedFit]) -> Attempt:
            return _attempt(fits[0] if len(fits) == 1 else _on_best_grid(fits, choosing), workplace, shares, workers)

        for fits in plan.suited.values():
            if fits is on_each_grid:
                choosing += [threads.submit(attempt, [fit]) for fit in fits]
                futures += choosing
            else:
                futures.append(threads.submit(attempt, fits))
        try:
            _follow(futures, shares)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
    return [future.result() for future in futures]


def _on_best_grid(fits: list[PlannedFit], choosing: list[Future[Attempt]]) -> PlannedFit:
    best = best_of([future.result() for future in choosing])
    return next((fit for fit in fits if fit.cells == best.planned.cells), fits[0])


class _Workers:
    """Processes that are lent out one at a time, and kept so that each imports the libraries only once."""

    def __init__(self, count: int) -> None:
        self.started: list[Any] = []
        self.is_closed = False
        self._idle: SimpleQueue[Any] = SimpleQueue()
        for _ in range(count):
            self._idle.put(self._start())

    def _start(self) -> Any:
        self.started.append(worker := ProcessPoolExecutor(1))
        return worker

    def run(self, patience: float, *job: Any) -> Any:
        worker = self._idle.get()
        try:
            return worker.submit(*job).result(patience)
        except BrokenExecutor, TimeoutError:
            worker.shutdown(kill_workers=True)
            worker = worker if self.is_closed else self._start()
            raise
        finally:
            self._idle.put(worker)


@contextmanager
def _workers(count: int) -> Iterator[_Workers]:
    workers = _Workers(count)
    try:
        with warnings.catch_warnings():
            # A worker that has grown large is replaced between two fits, and no work is lost.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
            yield workers
    finally:
        workers.is_closed = True
        for worker in workers.started:
            worker.shutdown(kill_workers=True)


def _attempt(planned: PlannedFit, workplace: Workplace, shares: Shares, workers: _Workers) -> Attempt:
    folder = workplace.folder_of(planned)
    share, started, on_caches = shares.take(), time.monotonic(), 0.0
    try:
        if kept := Attempt.kept_in(folder, planned):
            return kept
        patience = _SHARES_UNTIL_STUCK * max(share, 60)
        lacking, on_caches = workers.run(patience, make_fit, planned, workplace, folder, share)
        if lacking:
            reason = f"It needed more than its share of the time, which was {in_words(share)}."
            reason += f" It would take at least {in_words(share + lacking)}." * (lacking > share)
            return Attempt(planned, reason=reason, needs=share + lacking)
        return Attempt.saved_in(folder, planned)
    except InputError as error:
        return Attempt(planned, reason=str(error))
    except TimeoutError:
        return Attempt(planned, reason="It stopped making progress.")
    except BrokenExecutor:
        return Attempt(planned, reason="Its process was stopped, perhaps for lack of memory.")
    except Exception as error:  # Whatever goes wrong with one model, the others must go on.
        return Attempt(planned, reason=f"It failed with {type(error).__name__}: {error}")
    finally:
        shares.give_back(share, time.monotonic() - started, on_caches)
        if planned.has_large_table:
            shares.take_from_last(on_caches)


def _follow(futures: list[Future[Attempt]], shares: Shares) -> None:
    waiting, started = set(futures), time.monotonic()
    with progress(f"Making {counted(len(futures), 'fit')}") as report:
        while waiting:
            done, waiting = wait(waiting, timeout=0.5, return_when=FIRST_COMPLETED)
            for future in done:
                say(f"  {future.result().news}")
            # Later models are the slower ones, and the time that is allowed bounds them all.
            finished, spent = len(futures) - len(waiting), time.monotonic() - started
            share = max((finished / len(futures)) ** 1.3, spent / (spent + shares.seconds_left))
            if finished:
                report(f"{finished} of {len(futures)} done", share if share < 1 else None)
            else:
                report(f"none done yet, and they may take {in_words(shares.seconds)}")
