"""How often each count was answered, beside the model's repeats, which shows any liking for round numbers."""

from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from numerosity.models.tasks.task import Task

from ..results.fit import Fit
from ..support.page import COLOURS, Page, panels

_SHOWN_SHARE = 0.995
_MOST_ANSWERS = 600
_FEWEST_FOR_DIGITS = 50


def add_answers_given(page: Page, fit: Fit, task: Task) -> None:
    answers = fit.drawn.repeats.of_task(task.name).answers
    highest = int(min(np.quantile(answers[0], _SHOWN_SHARE) + 1, _MOST_ANSWERS))
    is_large = answers >= 10
    has_digits = is_large[0].sum() >= _FEWEST_FOR_DIGITS and highest >= 20
    figure, axes = panels(2, height=3, width_ratios=[2.4, 1]) if has_digits else panels(1, height=3)
    counts = np.array([np.bincount(repeat.clip(max=highest + 1), minlength=highest + 2) for repeat in answers])
    _draw(axes[0], np.arange(1, highest + 1), counts[:, 1:-1] / answers.shape[1])
    axes[0].set(xlabel="Answer", ylabel="Share of trials")
    axes[0].xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
    axes[0].legend()
    if has_digits:
        figure.set_figwidth(9.3)
        digits = np.array(
            [np.bincount(row[large] % 10, minlength=10) for row, large in zip(answers, is_large, strict=True)]
        )
        _draw(axes[1], np.arange(10), digits / np.maximum(digits.sum(axis=1, keepdims=True), 1))
        axes[1].set(xlabel="Last digit of answers from 10 up", ylabel="Share of those answers", xticks=range(10))
    beyond = f" Another {counts[0, -1]:,} answers were above {highest}." if counts[0, -1] else ""
    caption = "How often each answer was given (bars), and the model's mean and 95% range (points and lines)."
    page.figure(f"{task.name}_answers", figure, caption + beyond)


def _draw(axis: Any, answers: np.ndarray, shares: np.ndarray) -> None:
    """`shares` is along (repeat, answer), with the real ones first."""
    edges = np.r_[answers - 0.5, answers[-1] + 0.5]
    axis.stairs(shares[0], edges, fill=True, color="0.78", label="Data")
    axis.vlines(answers, *np.quantile(shares[1:], [0.025, 0.975], axis=0), color=COLOURS[0], linewidth=0.8)
    axis.plot(answers, shares[1:].mean(axis=0), "o", markersize=3 if len(answers) < 60 else 1.6, label="Model")
