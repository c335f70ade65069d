"""The outcomes whose probabilities a set of trials needs, and which of them each trial reads."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from numerosity.models.kernels.packing import LOWER, NO_OUTCOME, NUMEROSITY, UPPER
from numerosity.models.observers.observer import Observer
from numerosity.models.observers.scene_nodes import is_large
from numerosity.models.observers.scene_solver import Scene
from numerosity.models.tasks.readouts import (
    NO_TOP,
    Assumptions,
    Choice,
    Events,
    Ranges,
    midpoints_between,
    open_ended,
    shares_of_counts,
)
from numerosity.models.tasks.rounding import percepts_rounded_into
from numerosity.models.tasks.task import Task

from ..reading.limits import MOST_ITEMS

# An outcome is coded by its numerosity, its kind and its index. Kind 0 is a count of one of a choice's displays, and
# the tasks' own kinds follow. The index of a range is its answer's place, plus NO_TOP for each step of grain.
_COUNT = 0
_INDICES = 10 * NO_TOP


class Outcomes:
    """`of_trial` holds what the kernels need of each trial, and `bounds` each outcome's numerosity and percepts.

    `rounded` is along (trial, grain above 1), and holds the outcome that gives the trial's answer at that grain.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        tasks: Sequence[Task],
        observer: Observer,
        assumptions: Assumptions,
        seen_alike: bool,
        top: int | None = None,
    ) -> None:
        """`seen_alike` says that the two displays of every choice have the same exposure and parameters.

        Counts from `top` up are one answer.
        """
        self.assumptions, self._tasks = assumptions, dict(enumerate(tasks, start=1))
        self._events = observer.table.events if observer.table else ()
        self._last = int(assumptions.places_of(top or assumptions.top).clip(max=len(assumptions.reportable_counts) - 1))
        self.rounding = next((task.rounding for task in tasks if task.rounding), None)
        self._grains = self.rounding.grains if self.rounding else ()
        rounded = np.full((len(table), len(self._grains)), NO_OUTCOME)
        first, second, is_no = np.zeros((3, len(table)), np.int64)
        guess, is_choice = np.empty((2, len(table))), np.zeros(len(table), bool)
        on_grid = np.zeros(len(table), bool)
        trials_of = {kind: (table["task"] == task.name).to_numpy() for kind, task in self._tasks.items()}
        for kind, task in self._tasks.items():
            mine = trials_of[kind]
            trials = table[mine]
            guess[:, mine] = [self._guess(task, trials, each, top) for each in task.kinds_of_guess(assumptions)]
            if task.has_two_displays:
                is_no[mine] = trials[task.answer.name] != 1
            if task.closed_form(observer):
                continue
            on_grid |= mine
            first[mine] = self._first_codes(kind, task, trials)
            if task.rounding:
                rounded[mine] = self._rounded_codes(kind, first[mine])
            if task.has_two_displays:
                is_choice |= mine
                second[mine] = trials["numerosity_2"]
        second_codes = self._code(second, _COUNT, 0)
        estimated = first[is_choice] if assumptions.known_standard else np.r_[first[is_choice], second_codes[is_choice]]
        codes = np.union1d(first[on_grid], np.unique(estimated)[:, None] + np.arange(assumptions.cells))
        codes = np.union1d(codes, rounded[rounded != NO_OUTCOME])
        self.rounded = np.where(rounded == NO_OUTCOME, NO_OUTCOME, np.searchsorted(codes, rounded))
        self.of_trial = {
            "second": second if assumptions.known_standard else np.searchsorted(codes, second_codes) * is_choice,
            "outcome": np.searchsorted(codes, first),
            "is_no": is_no,
            "guess": guess[0],
            "towards_prior": guess[1] - guess[0],
        }
        self.numerosity, self._kind, self._index = np.unravel_index(codes, self._shape)
        self.bounds = self._bounds()
        self.kept = np.flatnonzero(self._kind != _COUNT)
        # A table has either each node's outcomes together, which a choice needs, or each outcome's nodes. On a large
        # grid people share few outcomes, and the second keeps what is read in the processor's cache.
        self.lie_apart = observer.has_cells and is_large(Scene(assumptions.cells)) and not is_choice.any()
        self.pairs: list[tuple[Choice, np.ndarray]] = []
        if observer.table and seen_alike and not any(task.parameters for task in tasks):
            self._tabulate_pairs(trials_of)

    @property
    def key(self) -> Hashable:
        """What is equal for two sets of outcomes that need the same table."""
        arrays = self.bounds, self._kind, self._index, *(pairs for _, pairs in self.pairs)
        readouts = tuple(task.readout for task in self._tasks.values())
        return self.assumptions, readouts, tuple(array.tobytes() for array in arrays)

    @property
    def _shape(self) -> tuple[int, int, int]:
        return MOST_ITEMS + 1, len(self._tasks) + 1, _INDICES

    def _code(self, numerosity: np.ndarray, kind: int, index: np.ndarray | int) -> np.ndarray:
        return np.ravel_multi_index((numerosity, kind, index), self._shape)

    def _first_codes(self, kind: int, task: Task, trials: pd.DataFrame) -> np.ndarray:
        shown = trials["numerosity"].to_numpy()
        if isinstance(task.readout, Choice):
            return self._code(shown, _COUNT, 0)
        if task.answer.holds == "count":
            return self._code(shown, kind, self.assumptions.places_of(trials[task.answer.name]).clip(max=self._last))
        index = np.searchsorted(task.answers(self.assumptions), trials[task.answer.name])
        if isinstance(task.readout, Events):
            index += 2 * pd.Index(self._events).get_indexer(trials[task.readout.column])
        return self._code(shown, kind, index)

    def _guess(self, task: Task, trials: pd.DataFrame, assumptions: Assumptions, top: int | None) -> np.ndarray:
        guess = np.array(task.guess_probabilities(trials, assumptions), float)
        if not (top and task.answer.holds == "count"):
            return guess
        at_top = np.flatnonzero(self.assumptions.places_of(trials[task.answer.name]) >= self._last)
        for places, chances in task.guess_distributions(trials.iloc[at_top], assumptions) if len(at_top) else ():
            guess[at_top[places]] = chances[self._last :].sum()
        return guess

    def _rounded_codes(self, kind: int, codes: np.ndarray) -> np.ndarray:
        coarser = codes[:, None] + NO_TOP * np.arange(1, len(self._grains) + 1)
        lower, upper = self._percepts(kind, coarser % _INDICES)
        return np.where(lower < upper, coarser, NO_OUTCOME)

    def _percepts(self, kind: int, index: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The bounds of the ranges of one kind."""
        if kind == _COUNT:
            edges = midpoints_between(np.arange(1, self.assumptions.cells + 1))
        else:
            task = self._tasks[kind]
            assert isinstance(task.readout, Ranges)
            edges = np.asarray(task.readout.edges(self.assumptions), float)
            edges = edges[: self._last] if task.answer.holds == "count" else edges
        step, place = np.divmod(index, NO_TOP)
        lower, upper = (bounds[place] for bounds in open_ended(edges))
        for each, grain in enumerate(self._grains, start=1):
            mine = step == each
            lower[mine], upper[mine] = percepts_rounded_into(lower[mine], upper[mine], grain)
        return lower, upper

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
            self.rounded = np.where(self.rounded == NO_OUTCOME, NO_OUTCOME, np.searchsorted(self.kept, self.rounded))

    def read_predictions(self, numerosity: int, values: np.ndarray) -> np.ndarray:
        """This numerosity's outcomes, in order, from the observer's values of its counts and events."""
        mine, cells = self.numerosity == numerosity, self.assumptions.cells
        of_events = [kind for kind, task in self._tasks.items() if isinstance(task.readout, Events)]
        is_event = np.isin(self._kind[mine], of_events)
        ranges, (event, happened) = self.bounds[mine][~is_event], np.divmod(self._index[mine][is_event], 2)
        shares = np.zeros((values.shape[-1], len(is_event)), np.float32)
        shares[:cells, ~is_event] = shares_of_counts(ranges[:, LOWER], ranges[:, UPPER], cells)
        shares[cells + event, is_event] = 1
        nodes = values.reshape(-1, len(shares)).astype(np.float32, copy=False)
        each_is_one_value = np.all(shares.max(axis=0) == 1) and np.all(shares.sum(axis=0) == 1)
        found = nodes.take(shares.argmax(axis=0), axis=1) if each_is_one_value else nodes @ shares
        for failed in np.flatnonzero(is_event)[happened == 0]:
            found[:, failed] = np.maximum(1 - found[:, failed], 0)
        return found.reshape(*values.shape[:-1], -1)

    def _bounds(self) -> np.ndarray:
        bounds = np.zeros((len(self.numerosity), 3))
        bounds[:, NUMEROSITY] = self.numerosity
        for kind in (_COUNT, *(kind for kind, task in self._tasks.items() if isinstance(task.readout, Ranges))):
            mine = self._kind == kind
            bounds[mine, LOWER], bounds[mine, UPPER] = self._percepts(kind, self._index[mine])
        return bounds
