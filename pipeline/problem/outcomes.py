"""The outcomes whose probabilities a set of trials needs, and which of them each trial reads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from numerosity.models.kernels.packing import LOWER, NUMEROSITY, UPPER
from numerosity.models.observers.observer import Observer
from numerosity.models.tasks.readouts import (
    Assumptions,
    Choice,
    Events,
    Ranges,
    midpoints_between,
    open_ended,
    shares_of_counts,
)
from numerosity.models.tasks.task import Task

# An outcome is coded by its numerosity, its kind and its index. Kind 0 is a count of one of a choice's displays, and
# the tasks' own kinds follow.
_COUNT = 0
_INDICES = 1000


class Outcomes:
    """`of_trial` holds what the kernels need of each trial, and `bounds` each outcome's numerosity and percepts."""

    def __init__(
        self, table: pd.DataFrame, tasks: Sequence[Task], observer: Observer, assumptions: Assumptions, seen_alike: bool
    ) -> None:
        """`seen_alike` says that the two displays of every choice have the same exposure and parameters."""
        self.assumptions, self._tasks = assumptions, dict(enumerate(tasks, start=1))
        self._events = observer.table.events if observer.table else ()
        first, second, is_no = np.zeros((3, len(table)), np.int64)
        guess, is_choice = np.empty(len(table)), np.zeros(len(table), bool)
        on_grid = np.zeros(len(table), bool)
        trials_of = {kind: (table["task"] == task.name).to_numpy() for kind, task in self._tasks.items()}
        for kind, task in self._tasks.items():
            mine = trials_of[kind]
            trials = table[mine]
            guess[mine] = task.guess_probabilities(trials, assumptions)
            if task.has_two_displays:
                is_no[mine] = trials[task.answer.name] != 1
            if task.closed_form(observer):
                continue
            on_grid |= mine
            first[mine] = self._first_codes(kind, task, trials)
            if task.has_two_displays:
                is_choice |= mine
                second[mine] = trials["numerosity_2"]
        second_codes = self._code(second, _COUNT, 0)
        estimated = first[is_choice] if assumptions.known_standard else np.r_[first[is_choice], second_codes[is_choice]]
        codes = np.union1d(first[on_grid], np.unique(estimated)[:, None] + np.arange(assumptions.cells))
        self.of_trial = {
            "second": second if assumptions.known_standard else np.searchsorted(codes, second_codes) * is_choice,
            "outcome": np.searchsorted(codes, first),
            "is_no": is_no,
            "guess": guess,
        }
        self.numerosity, self._kind, self._index = np.unravel_index(codes, self._shape)
        self.bounds = self._bounds()
        self.kept = np.flatnonzero(self._kind != _COUNT)
        self.pairs: list[tuple[Choice, np.ndarray]] = []
        if observer.table and seen_alike and not any(task.parameters for task in tasks):
            self._tabulate_pairs(trials_of)

    @property
    def _shape(self) -> tuple[int, int, int]:
        return self.assumptions.cells + 1, len(self._tasks) + 1, _INDICES

    def _code(self, numerosity: np.ndarray, kind: int, index: np.ndarray | int) -> np.ndarray:
        return np.ravel_multi_index((numerosity, kind, index), self._shape)

    def _first_codes(self, kind: int, task: Task, trials: pd.DataFrame) -> np.ndarray:
        shown = trials["numerosity"].to_numpy()
        if isinstance(task.readout, Choice):
            return self._code(shown, _COUNT, 0)
        index = np.searchsorted(task.answers(self.assumptions), trials[task.answer.name])
        if isinstance(task.readout, Events):
            index += 2 * pd.Index(self._events).get_indexer(trials[task.readout.column])
        return self._code(shown, kind, index)

    def _tabulate_pairs(self, trials_of: dict[int, np.ndarray]) -> None:
        """Point trials at a table of the `kept` outcomes and then each pair's two chances, which is quicker to read."""
        outcome, second = self.of_trial["outcome"], self.of_trial["second"]
        in_table, size, pairs = np.searchsorted(self.kept, outcome), len(self.kept), []
        for kind, task in self._tasks.items():
            if isinstance(task.readout, Choice):
                mine = trials_of[kind]
                codes, pair = np.unique(second[mine] * len(self.bounds) + outcome[mine], return_inverse=True)
                pairs.append((task.readout, np.column_stack(np.divmod(codes, len(self.bounds)))))
                in_table[mine] = size + 2 * pair
                size += 2 * len(codes)
        if pairs and size <= len(self.bounds):
            self.pairs, self.of_trial["outcome"] = pairs, in_table

    def read_predictions(self, numerosity: int, values: np.ndarray) -> np.ndarray:
        """This numerosity's outcomes, in order, from the observer's values of its counts and events."""
        mine, cells = self.numerosity == numerosity, self.assumptions.cells
        of_events = [kind for kind, task in self._tasks.items() if isinstance(task.readout, Events)]
        is_event = np.isin(self._kind[mine], of_events)
        found = np.empty((*values.shape[:-1], len(is_event)), np.float32)
        ranges = self.bounds[mine][~is_event]
        shares = shares_of_counts(ranges[:, LOWER], ranges[:, UPPER], cells)
        each_is_one_count = np.all(shares.max(axis=0) == 1) and np.all(shares.sum(axis=0) == 1)
        if each_is_one_count:
            found[..., ~is_event] = values[..., shares.argmax(axis=0)]
        else:
            found[..., ~is_event] = values[..., :cells] @ shares.astype(np.float32)
        event, happened = np.divmod(self._index[mine][is_event], 2)
        chance = values[..., cells + event]
        found[..., is_event] = np.where(happened, chance, np.maximum(1 - chance, 0))
        return found

    def _bounds(self) -> np.ndarray:
        bounds = np.zeros((len(self.numerosity), 3))
        bounds[:, NUMEROSITY] = self.numerosity
        edges = {_COUNT: midpoints_between(np.arange(1, self.assumptions.cells + 1))}
        for kind, task in self._tasks.items():
            if isinstance(task.readout, Ranges):
                edges[kind] = np.asarray(task.readout.edges(self.assumptions), float)
        for kind, between in edges.items():
            mine, (lower, upper) = self._kind == kind, open_ended(between)
            bounds[mine, LOWER], bounds[mine, UPPER] = lower[self._index[mine]], upper[self._index[mine]]
        return bounds
