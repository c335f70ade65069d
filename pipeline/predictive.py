"""What a model predicts for a set of stimuli: the distribution of answers, and simulated answers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from numerosity.cache import build_missing
from numerosity.likelihood import Likelihood
from numerosity.outcomes import possible_answers
from numerosity.problem import Problem
from numerosity.reading.trials import Trials

ANSWER_COLUMN = {"estimation": "response", "localization": "correct", "discrimination": "chose"}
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
    """Divide trials so that no table of probabilities is large. Estimation goes one numerosity at a time."""
    if problem.observer.uses_grid:
        build_missing(problem.options.scene, np.unique(table["numerosity"]).tolist())
    keys = [name for name in table if name not in ("count", *ANSWER_COLUMN.values())]
    apart = table["numerosity"].where(table["task"] == "estimation", 0)
    for (task, _), places in table.groupby([table["task"], apart]).indices.items():
        binary = np.array([1, 2] if task == "discrimination" else [0, 1])
        answers = possible_answers(problem.options) if task == "estimation" else binary
        stimulus = table.iloc[places].groupby(keys, dropna=False, sort=False).ngroup().to_numpy()
        examples, size = places[np.unique(stimulus, return_index=True)[1]], _MOST_ROWS // len(answers)
        for start in range(0, len(examples), size):
            some, mine = examples[start : start + size], stimulus // size == start // size
            every = table.iloc[np.repeat(some, len(answers))].reset_index(drop=True)
            every = every.assign(**{ANSWER_COLUMN[task]: np.tile(answers, len(some)), "count": 1})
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
    tasks = [table["task"] == task for task in ANSWER_COLUMN]
    return np.select(tasks, [table[column] for column in ANSWER_COLUMN.values()]).astype(np.int64)


def with_answers(table: pd.DataFrame, answers: np.ndarray) -> pd.DataFrame:
    """The same stimuli with other answers."""
    filled = {column: np.where(table["task"] == task, answers, np.nan) for task, column in ANSWER_COLUMN.items()}
    return Trials.of(table.assign(**filled)).table


def simulate_trials(problem: Problem, theta: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """The problem's stimuli, one row a trial, answered by the model."""
    table = one_row_a_trial(problem.trials.table)
    return with_answers(table, draw_answers(problem, table, theta[None], rng)[0])
