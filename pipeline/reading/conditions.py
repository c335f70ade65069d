"""Unused columns that look like conditions, which an analysis would pool."""

import re

import numpy as np

from ..support.wording import counted, option, some
from .account import Account
from .cells import NOT_AVAILABLE, texts
from .columns import Plan
from .names import key, known_roles, usual_names

_MOST_LEVELS = 10
_FEWEST_TRIALS_A_LEVEL = 2
_OUTCOME_OR_BOOKKEEPING = re.compile(
    r"(^|_)(rt|resp|response|keys?|corr|acc|accuracy|error|deviation|date|datetime|started|stopped|framerate"
    r"|uniqueid|current_time|start_time|thisindex)($|_)|^keypress"
)


class UnusedColumns:
    """Watches the values of unused columns go by, and forgets a column once it has too many to be a condition."""

    def __init__(self) -> None:
        self._titles: dict[str, str] = {}
        self._levels: dict[str, set[str]] = {}

    def watch(self, plan: Plan, block: np.ndarray, trials: np.ndarray) -> None:
        details = plan.layout.details if plan.layout else ()
        for position in plan.unused:
            name = key(plan.titles[position])
            self._titles.setdefault(name, plan.titles[position])
            levels = self._levels.setdefault(name, set())
            if len(levels) <= _MOST_LEVELS and name not in details:
                values = set(texts(block[trials, position]))
                levels |= {"" if value.casefold() in NOT_AVAILABLE else value for value in values}

    def levels(self, name: str) -> set[str]:
        return self._levels.get(name, set())

    def conditions(self, account: Account, trials: int) -> dict[str, list[str]]:
        """Each column that looks like a condition, with its values."""
        numbering = {key(plan.titles[position]) for plan in account.plans for position in plan.trial_numbers}
        return {
            self._titles[name]: sorted(levels)
            for name, levels in self._levels.items()
            if 1 < len(levels) <= min(_MOST_LEVELS, trials / _FEWEST_TRIALS_A_LEVEL)
            and name not in numbering
            and not _OUTCOME_OR_BOOKKEEPING.search(name)
        }

    def warn(self, account: Account, trials: int, timed: bool) -> None:
        """Notes are saved with results, so they name columns but never quote them: a value may identify someone."""
        conditions = self.conditions(account, trials)
        for title in [] if timed else usual_names("duration", conditions)[:1]:
            account.statements.caution(
                f"No exposure is read, but the column {title} may hold it. If so, give "
                f"{option('--column', f'duration_ms={title}')} (or duration_s)."
            )
        if conditions:
            listed = some((f"{title} ({counted(len(levels), 'value')})" for title, levels in conditions.items()), 20)
            account.note(
                f"Unused columns that look like conditions, and are pooled: {listed}. "
                "Select trials with --keep, or separate them with --by."
            )
        if overruled := [self._titles[name] for name in self._levels if name in known_roles()]:
            account.note(f"Not used, as an option or another column takes their place: {some(overruled)}.")
