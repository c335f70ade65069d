"""The record that describes a task: what a trial holds, and how percepts become its answer."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import pandas as pd

from ..parameters import GUESSING, Parameter
from .guesses import guessed_counts
from .readouts import Assumptions, Choice, Ranges, Readout
from .rounding import Rounding

if TYPE_CHECKING:
    from ..observers.observer import ClosedForm, Observer


@dataclass(frozen=True)
class TaskColumn:
    """A column of a task's trials.

    It holds a `count` of items, an `exposure`, a `truth` (1 or 0, yes or no), a `word` among its `levels`, or a
    `code` 1, 2, ... that stands for one of its `levels`.
    """

    name: str
    holds: Literal["count", "exposure", "truth", "word", "code"]
    levels: tuple[str, ...] = ()
    usual_names: str = ""  # a regular expression of what people call it, for suggestions

    @property
    def blank(self) -> str | float:
        return "" if self.holds == "word" else np.nan

    @property
    def codes(self) -> np.ndarray:
        """The values of a truth or a code."""
        return np.arange(2) if self.holds == "truth" else np.arange(1, len(self.levels) + 1)


RESPONSE = TaskColumn(
    "response", "count", usual_names=r"(?!.*(rt|time))(.*(resp.*(num|keys|text)|answer|estimate|guess|report).*|resp)"
)
CORRECT = TaskColumn("correct", "truth", usual_names=r"acc|accuracy|(.*_|is)?corr(ect)?")
SECOND_DISPLAY = (
    TaskColumn("numerosity_2", "count", usual_names=r"n_?2|standard|reference"),
    TaskColumn("duration_2_s", "exposure"),
)


class Plot(NamedTuple):
    """A panel that sets a statistic of the answers against the display. `score` gives each answer's value."""

    label: str
    score: Callable[[np.ndarray], np.ndarray]
    title: str = ""
    among: np.ndarray | bool = True  # which trials it shows
    statistic: Literal["proportion", "mean", "sd"] = "proportion"
    has_diagonal: bool = False


class Fault(NamedTuple):
    """Trials that cannot be as they stand. `text` follows the value in `column`, and ends with the remedy."""

    wrong: pd.Series
    column: str
    text: str


class DefaultDesign(NamedTuple):
    """What is simulated unless the user says otherwise."""

    repeats: int = 2
    numerosities: Callable[[int], Iterable[int]] = lambda standard: range(1, 16)


@dataclass(frozen=True)
class Task:
    """What people are asked to do. Observers, guessing, populations and inference are added elsewhere.

    Every trial has a participant, a `numerosity` and perhaps an exposure. A `Choice` adds the second display. The
    functions here are given a table of this task's trials only.
    """

    name: str
    answer: TaskColumn
    readout: Readout
    plots: Callable[[pd.DataFrame], list[Plot]]
    methods: str | Callable[[Assumptions], str] = ""  # for the methods paragraph
    parameters: tuple[Parameter, ...] = ()  # besides the rate of guessing and a choice's bias
    guess: Callable[[pd.DataFrame, Assumptions], np.ndarray] | None = None  # of each trial's answer; by default, even
    design: DefaultDesign = DefaultDesign()  # noqa: RUF009 (it is immutable)
    stimulus: tuple[TaskColumn, ...] = ()  # what else was shown
    instead_of_answer: tuple[TaskColumn, ...] = ()  # what a file may record in its place
    complete: Callable[[pd.DataFrame], dict[str, pd.Series]] | None = None  # works those columns out from each other
    faults: Callable[[pd.DataFrame, int | None], Iterable[Fault]] = lambda trials, cells: ()
    plots_of_misses: Callable[[pd.DataFrame], list[Plot]] | None = None  # for `compare`; by default, `plots`
    other_names: tuple[str, ...] = ()
    guess_ignores_display: bool = False  # which spares asking `guess` about every display
    # The share of guesses that `guess` gives under the prior, where the rest are `range`.
    prior_share: Parameter | None = None

    def __post_init__(self) -> None:
        if self.answer.holds not in ("truth", "code") and self.answer != RESPONSE:
            raise ValueError(f"The answer of task {self.name!r} must hold a truth or a code.")
        if self.has_two_displays and (self.answer.holds == "count" or len(self.answer.levels) > 2):
            raise ValueError(f"Task {self.name!r} is a choice, so it needs two answers.")
        if any(column.holds in ("count", "exposure") for column in self.stimulus):
            raise ValueError(f"A further stimulus of task {self.name!r} must hold a word, a truth or a code.")
        if self.parameters and not self.has_two_displays:
            raise ValueError(f"Nothing would use the parameters of task {self.name!r}: only a choice takes them.")

    @property
    def has_two_displays(self) -> bool:
        return isinstance(self.readout, Choice)

    @property
    def rounding(self) -> Rounding | None:
        return self.readout.rounding if isinstance(self.readout, Ranges) else None

    def under(self, assumptions: Assumptions) -> Task:
        """This task without the parameters that these assumptions have no use for."""
        task = replace(self, prior_share=None) if self.prior_share and assumptions.guess != "range" else self
        if isinstance(self.readout, Ranges) and self.rounding and not assumptions.rounding:
            return replace(task, readout=self.readout._replace(rounding=None))
        return task

    def kinds_of_guess(self, assumptions: Assumptions) -> tuple[Assumptions, Assumptions]:
        """The assumptions behind most guesses, and behind the prior's share of them."""
        return assumptions, assumptions._replace(guess="prior") if self.prior_share else assumptions

    def closed_form(self, observer: Observer) -> ClosedForm | None:
        """The observer's closed form, if it has one that answers this task."""
        return observer.comparison if isinstance(self.readout, Choice) and self.readout.picks_larger else None

    def parameters_with(self, observer: Observer) -> list[Parameter]:
        """Those of the observer's parameters that bear on this task, and then its own."""
        form = self.closed_form(observer)
        cancelled = form.cancels if form else ()
        return [*(parameter for parameter in observer.parameters if parameter not in cancelled), *self.own_parameters]

    @property
    def own_parameters(self) -> tuple[Parameter, ...]:
        bias = self.readout.bias if isinstance(self.readout, Choice) else None
        rounding = self.rounding.parameter if self.rounding else None
        return (GUESSING, *self.parameters, *filter(None, [bias, rounding, self.prior_share]))

    @property
    def stimulus_columns(self) -> tuple[TaskColumn, ...]:
        return (*(SECOND_DISPLAY if self.has_two_displays else ()), *self.stimulus)

    @property
    def answer_columns(self) -> tuple[TaskColumn, ...]:
        return (*self.instead_of_answer, self.answer)

    @property
    def columns(self) -> tuple[TaskColumn, ...]:
        """The first of them is the mark of this task in a file."""
        return (*self.stimulus_columns, *self.answer_columns)

    @property
    def needs(self) -> list[list[str]]:
        """What a file must have: one column of each list."""
        shown = [[column.name] for column in self.stimulus_columns if column.holds != "exposure"]
        return [*shown, [column.name for column in self.answer_columns]]

    def answers(self, assumptions: Assumptions) -> np.ndarray:
        """The values that the answer can take, in rising order."""
        return assumptions.reportable_counts if self.answer.holds == "count" else self.answer.codes

    def guess_probabilities(self, trials: pd.DataFrame, assumptions: Assumptions) -> np.ndarray:
        if self.guess:
            return self.guess(trials, assumptions)
        if self.answer.holds == "count":
            evenly = guessed_counts(assumptions._replace(guess="uniform"))
            return evenly[assumptions.places_of(trials[self.answer.name])]
        return np.full(len(trials), 1 / len(self.answers(assumptions)))

    def guess_distributions(
        self, trials: pd.DataFrame, assumptions: Assumptions
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The places of trials whose guesses are alike, with the probability of each answer."""
        answers, alike = self.answers(assumptions), [np.arange(len(trials))]
        if self.guess and not self.guess_ignores_display:
            keys = ["numerosity", "duration_s", *(column.name for column in self.stimulus_columns)]
            alike = list(trials.groupby(keys, dropna=False).indices.values())
        for places in alike:
            every = trials.iloc[np.full(len(answers), places[0])].assign(**{self.answer.name: answers})
            yield places, self.guess_probabilities(every, assumptions)

    def methods_text(self, assumptions: Assumptions) -> str:
        return self.methods if isinstance(self.methods, str) else self.methods(assumptions)
