"""What a model predicts for a set of stimuli: the distribution of answers, and simulated answers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from numerosity.models.kernels.picking import pick_answers
from numerosity.models.tasks.readouts import NO_TOP
from numerosity.models.tasks.task import Task

from ..problem.likelihood import Likelihood
from ..problem.problem import Problem
from ..reading.trials import Trials, as_people_write, one_row_a_trial, tasks_in
from ..support.parallel import while_preparing
from .searched import Search, is_searched

_MOST_ROWS = 400_000
_MOST_VALUES = 2_000_000
_MOST_KEPT_BYTES = 500_000_000


class Batch(NamedTuple):
    """Some trials, with a likelihood of every answer that each of their stimuli could have had."""

    trials: np.ndarray
    stimulus_of_trial: np.ndarray
    answers: np.ndarray
    likelihood: Likelihood

    def distributions(self, thetas: np.ndarray) -> Iterator[np.ndarray]:
        """For each theta in turn, the probabilities along (stimulus, answer)."""
        for some in self._in_parts(thetas):
            yield from self.likelihood.by_trial(some).reshape(len(some), -1, len(self.answers))

    def draw(self, thetas: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Along (theta, trial)."""
        rows, parts = self.likelihood.row_of_trial.reshape(-1, len(self.answers)), []
        for some in self._in_parts(thetas):
            parts.append(np.empty((len(some), len(self.trials)), np.int32))
            uniform = rng.random(parts[-1].shape)
            pick_answers(self.likelihood.by_row(some), rows, self.stimulus_of_trial, uniform, parts[-1])
        return self.answers.take(np.concatenate(parts))

    def _in_parts(self, thetas: np.ndarray) -> list[np.ndarray]:
        at_once = max(1, _MOST_VALUES // max(len(self.likelihood.row_of_trial), len(self.trials)))
        return [thetas[start : start + at_once] for start in range(0, len(thetas), at_once)]


def batches(problem: Problem, table: pd.DataFrame, top: int | None = None) -> Iterator[Batch]:
    """Divide trials so that no table of probabilities is large.

    Counts go one numerosity at a time, and those from `top` up are one answer.
    """
    for name in sorted(table["task"].unique()):
        yield from _batches_of(problem, problem.tasks[name], table, top)


def _parts(problem: Problem, table: pd.DataFrame) -> Iterator[Batch | Search]:
    for task in (problem.tasks[name] for name in sorted(table["task"].unique())):
        yield from [Search(problem, task, table)] if is_searched(problem, task) else _batches_of(problem, task, table)


def _batches_of(problem: Problem, task: Task, table: pd.DataFrame, top: int | None = None) -> Iterator[Batch]:
    answer_columns = [column.name for each in problem.tasks.values() for column in each.answer_columns]
    keys = [name for name in table if name not in ("count", *answer_columns)]
    own, answers = np.flatnonzero(table["task"] == task.name), task.answers(problem.assumptions)
    groups = [own]
    # Repeating and looking up codes is quicker than it is for text.
    table = table.astype({"task": "category", "participant": "category"})
    if task.answer.holds == "count":
        groups = [own[places] for places in table.iloc[own].groupby("numerosity").indices.values()]
        answers = answers[: np.searchsorted(answers, top or NO_TOP) + 1]
    for places in groups:
        stimulus = table.iloc[places].groupby(keys, dropna=False, sort=False).ngroup().to_numpy()
        examples, size = places[np.unique(stimulus, return_index=True)[1]], _MOST_ROWS // len(answers)
        for start in range(0, len(examples), size):
            some, mine = examples[start : start + size], stimulus // size == start // size
            every = table.iloc[np.repeat(some, len(answers))].reset_index(drop=True)
            every = every.assign(**{task.answer.name: np.tile(answers, len(some)), "count": 1})
            yield Batch(places[mine], stimulus[mine] - start, answers, problem.likelihood_of(every, top=top))


class Replier:
    """Draws answers to the same trials again and again. It keeps their batches, as far as memory allows."""

    def __init__(self, problem: Problem, table: pd.DataFrame) -> None:
        self._problem, self._table = problem, table
        self._kept: list[Batch | Search] = []

    def draw(self, thetas: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return _draw(self._kept or self._keeping(), len(self._table), thetas, rng)

    def _keeping(self) -> Iterator[Batch | Search]:
        kept: list[Batch | Search] = []
        size = 0
        for batch in _parts(self._problem, self._table):
            size += batch.likelihood.bytes
            kept = [*kept, batch] if size <= _MOST_KEPT_BYTES else []
            yield batch
        self._kept = kept


def draw_answers(problem: Problem, table: pd.DataFrame, thetas: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One answer to each row of the table for each theta, along (theta, row)."""
    return _draw(_parts(problem, table), len(table), thetas, rng)


def expected_answers(problem: Problem, table: pd.DataFrame, thetas: np.ndarray) -> np.ndarray:
    """The mean answer to each row of the table, over these thetas."""
    expected = np.empty(len(table))
    for part in _parts(problem, table):
        if isinstance(part, Search):
            expected[part.trials] = part.expected(thetas)
            continue
        means = sum(distribution @ part.answers for distribution in part.distributions(thetas)) / len(thetas)
        expected[part.trials] = np.asarray(means)[part.stimulus_of_trial]
    return expected


def _draw(parts: Iterable[Batch | Search], size: int, thetas: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    drawn = np.empty((len(thetas), size), np.int32)

    def draw(batch: Batch | Search) -> None:
        drawn[:, batch.trials] = batch.draw(thetas, rng)

    while_preparing(draw, parts)
    return drawn


def observed_answers(table: pd.DataFrame) -> np.ndarray:
    tasks = tasks_in(table)
    is_of_task = [table["task"] == task.name for task in tasks]
    return np.select(is_of_task, [table[task.answer.name] for task in tasks]).clip(max=NO_TOP).astype(np.int64)


def with_answers(table: pd.DataFrame, answers: np.ndarray) -> pd.DataFrame:
    """The same stimuli with other answers."""
    tasks = tasks_in(table)
    columns = {column.name: np.full(len(table), np.nan) for task in tasks for column in task.answer_columns}
    for task in tasks:
        mine = (table["task"] == task.name).to_numpy()
        columns[task.answer.name][mine] = answers[mine]
    return Trials.of(table.assign(**columns)).table


def simulate_trials(problem: Problem, theta: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """The problem's stimuli, one row a trial, answered by the model."""
    table = one_row_a_trial(problem.trials.table)
    return with_answers(table, draw_answers(problem, table, theta[None], rng)[0])


def as_file(table: pd.DataFrame) -> pd.DataFrame:
    """Simulated trials as a researcher's file would hold them, and labelled."""
    return as_people_write(table.drop(columns="count")).assign(simulated=True)
