"""From files to one table of text: only the rows that are kept, and only the columns that are used."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from ..registry.tasks import known_tasks
from ..support.errors import InputError
from ..support.wording import quoted, some
from . import buttons, repeats
from .account import Account, places
from .answers import answer_roles
from .aside import Aside
from .cells import each, is_blank, text, texts
from .columns import Origin, Plan
from .conditions import UnusedColumns
from .files import short_names
from .formats import open_sheets
from .keeping import Keep
from .limits import MOST_TRIALS, limit_participants, limit_trials
from .names import key, roles_of
from .published_layouts import Derived
from .request import Request
from .sheets import Sheet
from .timeouts import Timeouts

_VALUES_TO_SHOW = 12


class Gatherer:
    def __init__(self, request: Request, account: Account, unused: UnusedColumns) -> None:
        self._request, self._account, self._unused = request, account, unused
        self._trials = 0
        self._participants: set[str] = set()
        self._owners: dict[str, str] = {}
        self._rejected: dict[Keep, set[str]] = defaultdict(set)
        self._passed: set[Keep] = set()
        self._failed: set[Keep] = set()

    def gather(self, sources: Sequence[Path | pd.DataFrame]) -> pd.DataFrame:
        parts = []
        expected = self._request.expected_names
        names = short_names([source for source in sources if isinstance(source, Path)])
        for source in sources:
            with open_sheets(source, self._request.options, expected) as sheets:
                for sheet in sheets:
                    # Names are stored with results, so they must not hold the whole path.
                    name = sheet.name.replace(str(source), names[source], 1) if isinstance(source, Path) else sheet.name
                    parts += self._read(replace(sheet, name=name))
        self._refuse_idle_options()
        if not parts:
            raise InputError(f"There are no trials under the header of {some(p.name for p in self._account.plans)}.")
        roles = dict.fromkeys(name for part in parts for name in part)
        return pd.concat([part.assign(**{name: "" for name in roles if name not in part}) for part in parts])

    def _read(self, sheet: Sheet) -> list[pd.DataFrame]:
        first = list(islice(sheet.blocks, 1))
        plan = Plan(sheet, self._request, first[0] if first else np.empty((0, len(sheet.titles)), object))
        account, file = self._account, len(self._account.plans)
        aside, keys, score = Aside(plan), repeats.key_columns(plan), plan.origins.get("correct")
        timeouts = Timeouts(plan.titles, score) if isinstance(score, int) else None
        account.plans.append(plan)
        account.leave_out(places(file, sheet.title_rows), "above the header")
        if sheet.remark:
            account.note(sheet.remark, sheet.name)
        parts: list[pd.DataFrame] = []
        first_row, rows_kept, trials = sheet.first_row, 0, 0
        for block in chain(first, sheet.blocks):
            index = places(file, np.arange(first_row, first_row + len(block)))
            part = self._select(plan, file, block, index, timeouts)
            first_row, rows_kept = first_row + len(block), rows_kept + len(part)
            parts.append(repeats.drop_copies(part, keys) if plan.trial else part)
            aside.add(block, parts[-1].index.to_numpy(), index[0])
            trials += _count_trials(parts[-1])
            if plan.trial and self._trials + trials > MOST_TRIALS:  # A trial's rows may lie in several blocks.
                parts = [repeats.merge_rows_of_trials(pd.concat(parts), keys, account)]
                trials = _count_trials(parts[0])
            limit_trials(
                self._trials + trials, "Select some with --keep, or merge a trial's rows with --one-trial-per."
            )
        if plan.trial and parts:
            parts = [repeats.merge_rows_of_trials(pd.concat(parts), keys, account)]
            account.count_out(file, rows_kept - len(parts[0]), "further rows of a trial that is already counted")
            trials = _count_trials(parts[0])
        self._trials += trials
        account.aside.append(aside.table())
        return self._name_owner(plan, parts)

    def _select(
        self, plan: Plan, file: int, block: np.ndarray, index: np.ndarray, timeouts: Timeouts | None
    ) -> pd.DataFrame:
        typed = cache(lambda place: texts(block[:, place]))

        # If `column` called itself, the block would stay in memory until the next search for garbage.
        derived = cache(lambda origin: origin.compute(lambda name: typed(plan.require(name))).astype(object))

        def column(origin: Origin) -> np.ndarray:
            if isinstance(origin, Derived):
                return derived(origin)
            return typed(origin) if isinstance(origin, int) else np.full(len(block), origin, dtype=object)

        no_stimulus = each(column(plan.origins["numerosity"]), is_blank, bool)
        kept = self._holds_data(plan, block, index, no_stimulus)
        for test, origin in plan.keep:
            kept[kept] = self._apply(test, plan, file, origin, column(origin)[kept], index[kept])
        self._unused.watch(plan, block, kept & ~no_stimulus)
        self._participants.update(pd.unique(column(plan.origins["participant"])[kept & ~no_stimulus]))
        limit_participants(len(self._participants - {""}))
        wanted = plan.origins | dict(zip(repeats.key_columns(plan), plan.trial, strict=True))
        cells = {name: column(at)[kept] for name, at in wanted.items()}
        if (positions := buttons.mark_positions(plan, column)) is not None:
            cells[buttons.BY_POSITION] = positions[kept]
        if timeouts:
            timed_out = timeouts.among(cells["correct"], lambda at: column(at)[kept])
            self._blank_timeouts(cells["correct"], timed_out, index[kept])
        return pd.DataFrame(cells, index[kept], dtype=object)

    def _blank_timeouts(self, scores: np.ndarray, timed_out: np.ndarray, index: np.ndarray) -> None:
        if not self._request.codes_are_values:
            scores[timed_out] = ""
            self._account.explain_missing(index[timed_out], "no key was pressed, though it is scored as an error")
        elif timed_out.any():
            self._account.statements.caution("By --missing none, trials without a key press count as errors.")

    def _holds_data(self, plan: Plan, block: np.ndarray, index: np.ndarray, no_stimulus: np.ndarray) -> np.ndarray:
        """Which rows are neither empty nor the header again, as in files that were pasted together."""
        holds = np.ones(len(block), dtype=bool)
        at = plan.origins["numerosity"]
        may_be_empty = no_stimulus if isinstance(at, int) else holds.copy()
        holds[may_be_empty] = [any(map(text, row)) for row in block[may_be_empty]]
        if isinstance(at, int) and not self._request.options.no_header:
            suspects = [
                row for row, cell in enumerate(block[:, at]) if isinstance(cell, str) and cell == plan.titles[at]
            ]
            headers = [row for row in suspects if [text(cell).lstrip("\ufeff") for cell in block[row]] == plan.titles]
            holds[headers] = False
            self._account.leave_out(index[headers], "the header again")
        return holds

    def _apply(
        self, test: Keep, plan: Plan, file: int, origin: Origin, cells: np.ndarray, index: np.ndarray
    ) -> np.ndarray:
        for position in np.flatnonzero(test.cannot_judge(cells))[:1]:
            raise InputError(
                f"{self._account.where(index[position])}, column {test.name}: {quoted(cells[position])} is not a "
                f"number, which {test} needs."
            )
        passes = test.passes(cells, exact=origin == plan.origins["participant"])
        self._account.count_out(file, (~passes).sum(), f"not selected by {test}")
        if not passes.all():
            self._failed.add(test)
            self._account.statements.prepare(test.sentence)
        if passes.any():
            self._passed.add(test)
        elif len(self._rejected[test]) <= _VALUES_TO_SHOW:
            self._rejected[test].update(cells)
        return passes

    def _name_owner(self, plan: Plan, parts: list[pd.DataFrame]) -> list[pd.DataFrame]:
        """A file whose participant column was never filled in is named like one without the column."""
        if any(map(len, parts)) and all((part["participant"] == "").all() for part in parts):
            plan.name_by_file()
            parts = [part.assign(participant=plan.owner) for part in parts]
            self._account.note("The participant column is empty, so the file's name is used", plan.name)
        if plan.participant_is_inferred:
            self._account.note(f"Participants are taken from {plan.describe('participant')}.")
        if plan.named_by_file and self._owners.setdefault(plan.owner, plan.name) != plan.name:
            raise InputError(
                f"{self._owners[plan.owner]} and {plan.name} would both be participant {plan.owner!r}, as they have "
                "the same name and no participant column. Rename one, or give --column participant=NAME."
            )
        return parts

    def _refuse_idle_options(self) -> None:
        plans = self._account.plans
        for role, names in self._request.columns.items():
            without = [plan for plan in plans if role not in plan.named]
            if len(without) == len(plans):
                raise plans[0].lacks(role)
            for plan in (plan for plan in without if role in plan.origins):
                message = f"The {role} is taken from {plan.describe(role)}, as there is no column {names}, in"
                self._account.statements.caution(message, plan.name)
        self._refuse_answers_without_a_task()
        for test in self._request.keep:
            if test.relation == "!=" and test in self._passed - self._failed:
                self._account.statements.caution(f"{test} leaves out nothing. Is the value spelled as in the file?")
        for test, values in self._rejected.items():
            if test not in self._passed and values:
                raise InputError(
                    f"{test} keeps no row. The values of {test.name} are: "
                    f"{some(map(quoted, sorted(values)), _VALUES_TO_SHOW)}. "
                    f"To keep several, write --keep '{key(test.name)}=A|B'."
                )

    def _refuse_answers_without_a_task(self) -> None:
        filled = {role for plan in self._account.plans for role in plan.origins}
        for role in sorted(self._request.columns.keys() & set(answer_roles())):
            marks = {task.name: task.columns[0].name for task in known_tasks().values() if role in roles_of(task)}
            if filled.isdisjoint(marks.values()):
                homes = ", or ".join(f"to {task}, which also needs {mark}" for task, mark in marks.items())
                raise InputError(
                    f"--column {role} belongs {homes}. Give that with --column or --set, as in --set numerosity_2=13."
                )


def _count_trials(rows: pd.DataFrame) -> int:
    return int((~each(rows["numerosity"], is_blank, bool)).sum())
