"""Running a study's jobs anywhere, with the same results, and resuming after an interruption."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from pydantic_core import to_json
from threadpoolctl import threadpool_limits

from numerosity.models.kernels.compiling import cache_folder
from numerosity.models.kernels.sealing import sealed, unsealed
from numerosity.models.observers.observer import Observer
from numerosity.models.tasks.task import Task

from ...registry.own import own_records, register
from ...support.errors import InputError
from ...support.fingerprint import fingerprint
from ...support.messages import progress, say, silence
from ...support.outputs import atomic_file, waiting_lock
from ...support.parallel import available_cores, one_core
from ..options import ClusterOptions


def run_jobs(
    title: str,
    job: Callable[[Any, int], Any],
    plan: Any,
    count: int,
    where: ClusterOptions | None = None,
) -> list[Any]:
    """Return `job(plan, index)` for each index, as JSON would hold it.

    `job` is a module-level function that seeds itself from the plan and the index, and `repr(plan)` says all that
    determines its results. Finished jobs are kept in the cache until the study is done.
    """
    workers, scheduler = (where.workers, where.scheduler) if where else (None, None)
    if count < 1 or (workers is not None and workers < 1):
        raise InputError("A study needs at least one job and one worker.")
    own_code = own_records()
    folder = cache_folder() / "studies" / fingerprint(job.__module__, job.__name__, plan, own_code)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with waiting_lock(folder.with_suffix(".lock"), "Waiting for another run of the same study"):
        results = _finished(folder, count)
        if results:
            say(f"Resuming: {len(results)} of {count} jobs were done.")
        waiting = [(job, plan, index, own_code) for index in range(count) if index not in results]
        running = _on_cluster(waiting, scheduler) if scheduler else _on_cores(waiting, workers or available_cores())
        with progress(title) as report, closing(running):  # type: ignore[type-var]
            for done, (index, result) in enumerate(running, start=1):
                with atomic_file(folder / f"{index}.json") as path:
                    path.write_bytes(sealed(result))
                results[index] = json.loads(result)
                report(f"{len(results)} of {count}", done / len(waiting))
        shutil.rmtree(folder, ignore_errors=True)
    return [results[index] for index in range(count)]


def _finished(folder: Path, count: int) -> dict[int, Any]:
    """A damaged file counts as missing, so its job is done again."""
    paths = (folder / f"{index}.json" for index in range(count))
    kept = {index: unsealed(path.read_bytes()) for index, path in enumerate(paths) if path.exists()}
    return {index: json.loads(result) for index, result in kept.items() if result}


def _run(job: Callable[[Any, int], Any], plan: Any, index: int, own_code: list[Observer | Task]) -> tuple[int, bytes]:
    for record in own_code:
        register(record)
    with silence(), one_core(), threadpool_limits(1):
        return index, to_json(job(plan, index), fallback=lambda value: value.tolist())


def _on_cores(jobs: list[tuple[Any, ...]], workers: int) -> Iterator[tuple[int, bytes]]:
    # The first job runs here and compiles, so that the workers only load what it leaves in the cache.
    yield from (_run(*first) for first in jobs[:1])
    pool = Parallel(max(1, min(workers, len(jobs) - 1)), return_as="generator_unordered", batch_size=1)
    yield from pool(delayed(_run)(*job) for job in jobs[1:])


def _on_cluster(jobs: list[tuple[Any, ...]], scheduler: str) -> Iterator[tuple[int, bytes]]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError('--scheduler needs Dask. In the numerosity folder, run: pip install ".[cluster]"') from None
    with Client(scheduler, set_as_default=False) as client:
        futures = [client.submit(_run, *job, pure=False) for job in jobs]
        yield from (future.result() for future in as_completed(futures, loop=client.loop))
