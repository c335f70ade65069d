"""What a model predicts for a set of stimuli: the distribution of answers, and simulated answers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..problem.cache import build_missing
from ..problem.likelihood import Likelihood
from ..problem.problem import Problem
from ..reading.trials import Trials, as_people_write, tasks_in

_MOST_ROWS = 400_000
_MOST_VALUES = 8_000_000


class Batch(NamedTuple):
    """Some trials, with a likelihood of every answer that each of their stimuli could have had."""

    trials: np.ndarray
    stimulus_of_trial: np.ndarray
    answers: np.ndarray
    likelihood: Likelihood

    def distributions(self, thetas: np.ndarray) -> Iterator[np.ndarray]:
        """For each theta in turn, the probabilities along (stimulus, answer)."""
        at_once = max(1, _MOST_VALUES // len(self.likelihood.row_of_trial))
        for start in range(0, len(thetas), at_once):
            rows = self.likelihood.by_trial(thetas[start : start + at_once])
            yield from rows.reshape(len(rows), -1, len(self.answers))


def batches(problem: Problem, table: pd.DataFrame) -> Iterator[Batch]:
    """Divide trials so that no table of probabilities is large. Counts go one numerosity at a time."""
    if problem.observer.has_cells:
        build_missing(problem.options.scene, np.unique(table["numerosity"]).tolist())
    answer_columns = [column.name for task in problem.tasks.values() for column in task.answer_columns]
    keys = [name for name in table if name not in ("count", *answer_columns)]
    counting = [name for name, task in problem.tasks.items() if task.answer.holds == "count"]
    apart = table["numerosity"].where(table["task"].isin(counting), 0)
    for (name, _), places in table.groupby([table["task"], apart]).indices.items():
        task = problem.tasks[name]
        answers = task.answers(problem.assumptions)
        stimulus = table.iloc[places].groupby(keys, dropna=False, sort=False).ngroup().to_numpy()
        examples, size = places[np.unique(stimulus, return_index=True)[1]], _MOST_ROWS // len(answers)
        for start in range(0, len(examples), size):
            some, mine = examples[start : start + size], stimulus // size == start // size
            every = table.iloc[np.repeat(some, len(answers))].reset_index(drop=True)
            every = every.assign(**{task.answer.name: np.tile(answers, len(some)), "count": 1})
            yield Batch(places[mine], stimulus[mine] - start, answers, problem.likelihood_of(every))


def draw_answers(problem: Problem, table: pd.DataFrame, thetas: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One answer to each row of the table for each theta, along (theta, row)."""
    drawn = np.empty((len(thetas), len(table)), np.int16)
    for batch in batches(problem, table):
        for place, distribution in enumerate(batch.distributions(thetas)):
            cumulative = distribution.cumsum(axis=1)
            # Adding each stimulus's number makes one rising sequence, which a single search serves.
            rising = cumulative / cumulative[:, -1:] + np.arange(len(cumulative))[:, None]
            found = np.searchsorted(rising.ravel(), batch.stimulus_of_trial + rng.random(len(batch.trials)), "right")
            drawn[place, batch.trials] = batch.answers[found % len(batch.answers)]
    return drawn


def one_row_a_trial(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[np.repeat(np.arange(len(table)), table["count"])].assign(count=1).reset_index(drop=True)


def observed_answers(table: pd.DataFrame) -> np.ndarray:
    tasks = tasks_in(table)
    is_of_task = [table["task"] == task.name for task in tasks]
    return np.select(is_of_task, [table[task.answer.name] for task in tasks]).astype(np.int64)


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
