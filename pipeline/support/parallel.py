"""Sharing work among the cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

_has_one_core = ContextVar("has_one_core", default=False)


def available_cores() -> int:
    """The cores that this work may use, which on a cluster are fewer than the machine has."""
    if _has_one_core.get():
        return 1
    return os.process_cpu_count() or 1


@contextmanager
def one_core() -> Iterator[None]:
    """For work that is already one of several jobs at once."""
    token = _has_one_core.set(True)
    try:
        yield
    finally:
        _has_one_core.reset(token)


def on_threads[Job, Result](work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """The result of each job, in order. It pays for compiled code and NumPy, which let go of the interpreter's lock."""
    jobs = list(jobs)
    threads = min(available_cores(), len(jobs))
    if threads < 2:
        return [work(job) for job in jobs]
    pool = ThreadPoolExecutor(threads, initializer=_has_one_core.set, initargs=(True,))
    try:
        return list(pool.map(work, jobs))
    finally:
        # After an error or Ctrl-C, the caller may need to tell the running jobs to stop.
        pool.shutdown(wait=False, cancel_futures=True)


def while_preparing[Job](work: Callable[[Job], None], jobs: Iterable[Job]) -> None:
    """Do the jobs in order, each while the next is being prepared."""
    if available_cores() < 2:
        for job in jobs:
            work(job)
        return
    with ThreadPoolExecutor(1, initializer=_has_one_core.set, initargs=(True,)) as pool:
        running = pool.submit(lambda: None)
        for job in jobs:
            running.result()
            running = pool.submit(work, job)
        running.result()
