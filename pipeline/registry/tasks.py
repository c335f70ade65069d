"""The tasks that can be read and fitted."""

from collections.abc import Callable, Iterable

import numpy as np

from numerosity.models.tasks.built_in import TASKS
from numerosity.models.tasks.readouts import Choice
from numerosity.models.tasks.task import Task, TaskColumn

from ..support.errors import InputError

_own: dict[str, Task] = {}


def known_tasks() -> dict[str, Task]:
    """The built-in tasks, and then users' own by name, so that the order of registering changes no result."""
    return TASKS | dict(sorted(_own.items()))


def own_tasks() -> list[Task]:
    return list(_own.values())


def columns_of(tasks: Iterable[Task]) -> dict[str, TaskColumn]:
    return {column.name: column for task in tasks for column in task.columns}


def register_task(task: Task) -> Task:
    if task.name in TASKS:
        if TASKS[task.name] is not task:
            raise InputError(f"{task.name!r} is the name of a built-in task. Give yours another.")
        return task
    taken = columns_of(other for other in known_tasks().values() if other.name != task.name)
    for column in task.columns:
        if not column.name.isidentifier() or column.name != column.name.lower():
            raise InputError(f"Write the column {column.name!r} of {task.name!r} in lower case, with _ for spaces.")
        other = taken.get(column.name, column)
        if (other.holds, other.levels) != (column.holds, column.levels):
            raise InputError(
                f"Another task has a different column {column.name}. Give that of {task.name!r} a new name."
            )
    if isinstance(task.readout, Choice):
        _check_chances(task, task.readout)
    _own[task.name] = task
    return task


def likeliest_tasks(is_filled: Callable[[str], np.ndarray], is_in_file: Callable[[str], np.ndarray]) -> np.ndarray:
    """The name of each row's task, told by which columns its file has and which of them the row fills."""
    scores = []
    for task in known_tasks().values():
        *shown, answers = task.needs
        filled = [is_filled(name) for (name,) in shown]
        has_answers = np.any([is_in_file(name) for name in answers], axis=0)
        is_whole = np.all([*filled, np.any([is_filled(name) for name in answers], axis=0)], axis=0)
        # Each sign outweighs all those after it.
        signs = [np.any(filled, axis=0), is_in_file(task.columns[0].name), has_answers, is_whole]
        signs.append(has_answers & (task.name in _own))
        scores.append(sum(sign * 0.5**place for place, sign in enumerate(signs)))
    return np.array(list(known_tasks()), object)[np.argmax(scores, axis=0)]


def _check_chances(task: Task, choice: Choice) -> None:
    """Run a task's function as plain Python, where its mistakes raise errors and are not wrong numbers."""
    cells = 12
    values = np.array([parameter.to_natural(parameter.typical[0]) for parameter in task.parameters])
    yes, no = np.full((2, cells), np.nan)
    choice.chances(values, cells, np.full(cells, 1 / cells), yes, no)
    if not (np.allclose(yes + no, 1) and min(yes.min(), no.min()) >= -1e-12):
        raise InputError(f"For every count, the two chances of {task.name!r} must be set, non-negative and sum to 1.")
