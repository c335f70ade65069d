"""Where the compiled code finds each parameter, term and task."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from numerosity.models.kernels.compiling import CHANCES, callback
from numerosity.models.kernels.packing import (
    BIAS_SLOT,
    BY_COUNTS,
    CHANCES_ADDRESS,
    FIRST_OWN_SLOT,
    LINEAR_FORM,
    LOG_FORM,
    NO_COLUMN,
    NO_SLOT,
    ONE_DISPLAY,
    PATH,
    PRIOR_SHARE_SLOT,
    ROUNDING_SLOT,
)
from numerosity.models.observers.observer import Observer
from numerosity.models.parameters import GAIN, Parameter
from numerosity.models.population import ThetaColumn
from numerosity.models.tasks.readouts import Choice
from numerosity.models.tasks.task import Task


class Slots(NamedTuple):
    observer: Observer
    tasks: Sequence[Task]
    parameters: tuple[Parameter, ...]  # the observer's, then the tasks'
    fixed: dict[str, float]
    columns: tuple[ThetaColumn, ...]
    terms: list[tuple[Parameter, str]]  # those of one parameter are adjacent
    cues: list[str]
    paths: np.ndarray  # of each task

    @classmethod
    def of(
        cls, observer: Observer, tasks: Sequence[Task], fixed: dict[str, float], columns: tuple[ThetaColumn, ...]
    ) -> Self:
        parameters = dict.fromkeys([*observer.parameters, *(each for task in tasks for each in task.own_parameters)])
        slopes = dict.fromkeys((column.parameter, column.slope) for column in columns if column.slope)
        terms = [(parameter, slope) for parameter, slope in slopes if parameter != GAIN]
        cues = [slope for parameter, slope in slopes if parameter == GAIN]
        paths = np.array([_path(task, observer) for task in tasks])
        return cls(observer, tasks, tuple(parameters), fixed, columns, terms, cues, paths)

    def task_numbers(self, table: pd.DataFrame) -> np.ndarray:
        return pd.Index([task.name for task in self.tasks]).get_indexer(table["task"])

    def packed_columns(self) -> np.ndarray:
        places = {column: place for place, column in enumerate(self.columns)}
        wanted = [*((each, "") for each in self.parameters), *self.terms, *((GAIN, cue) for cue in self.cues)]
        return np.array(
            [
                [places.get(ThetaColumn(parameter, task.name, slope), NO_COLUMN) for parameter, slope in wanted]
                for task in self.tasks
            ]
        )

    def packed_varied(self) -> np.ndarray:
        slots = [self.parameters.index(parameter) for parameter, _ in self.terms]
        rows = [(slot, slots.index(slot), slots.index(slot) + slots.count(slot)) for slot in dict.fromkeys(slots)]
        return np.array(rows, np.int64).reshape(-1, 3)

    def packed_tasks(self) -> np.ndarray:
        """This compiles the tasks' functions, whose addresses hold only in this process."""
        rows = np.zeros((len(self.tasks), FIRST_OWN_SLOT + max(len(task.parameters) for task in self.tasks)), np.int64)
        rows[:, PATH] = self.paths
        for row, task in zip(rows, self.tasks, strict=True):
            row[ROUNDING_SLOT] = self.parameters.index(task.rounding.parameter) if task.rounding else NO_SLOT
            row[PRIOR_SHARE_SLOT] = self.parameters.index(task.prior_share) if task.prior_share else NO_SLOT
            if not isinstance(task.readout, Choice):
                continue
            if row[PATH] == BY_COUNTS:
                row[CHANCES_ADDRESS] = callback(task.readout.chances, CHANCES, len(task.parameters)).address
            row[BIAS_SLOT] = self.parameters.index(task.readout.bias) if task.readout.bias else NO_SLOT
            for place, parameter in enumerate(task.parameters, start=FIRST_OWN_SLOT):
                row[place] = self.parameters.index(parameter)
        return rows


def _path(task: Task, observer: Observer) -> int:
    if form := task.closed_form(observer):
        return LOG_FORM if form.scale == "log" else LINEAR_FORM
    return BY_COUNTS if task.has_two_displays else ONE_DISPLAY
