"""`register`: making a user's observer or task known."""

import runpy
from pathlib import Path
from typing import overload

from numerosity.models.observers.observer import Observer
from numerosity.models.tasks.task import Task

from ..support.errors import InputError
from .observers import own_observers, register_observer
from .tasks import own_tasks, register_task


@overload
def register(observer: Observer) -> Observer: ...
@overload
def register(observer: Task) -> Task: ...
@overload
def register(observer: str | Path) -> Observer | Task: ...
def register(observer: Observer | Task | str | Path) -> Observer | Task:
    """Make your own observer or task known by its name, and return it.

    A path names a Python file that defines `OBSERVER`, `TASK` or both, and is run.
    """
    if isinstance(observer, Observer):
        return register_observer(observer)
    if isinstance(observer, Task):
        return register_task(observer)
    defined = runpy.run_path(str(observer))
    records = [defined.get(name) for name in ("OBSERVER", "TASK")]
    registered = [register(record) for record in records if isinstance(record, Observer | Task)]
    if not registered:
        raise InputError(f"{observer} must define OBSERVER = Observer(...) or TASK = Task(...).")
    return registered[0]


def own_records() -> list[Observer | Task]:
    """All that the user has registered, which a worker process must register again."""
    return [*own_observers(), *own_tasks()]
