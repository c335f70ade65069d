"""`check`: how files were read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from numerosity.options import DEFAULT_CELLS, WholeNumbers
from numerosity.reading.options import ReadOptions
from numerosity.reading.reader import Data, Reading, read
from numerosity.reading.trials import STANDARD_COLUMNS, Trials, label
from numerosity.reading.wording import counted, quoted, some

_WHOLE_COLUMNS = ["response", "correct", "numerosity_2", "chose"]
_MOST_VALUES_LISTED = 8
_MOST_ROWS_LISTED = 10


class _CheckOptions(ReadOptions):
    cells: int = DEFAULT_CELLS
    responses: WholeNumbers | None = None


@dataclass(frozen=True, repr=False)
class Check:
    """The trials, and what was understood about them. Print it."""

    trials: Trials
    description: str

    def __repr__(self) -> str:
        return self.description

    @property
    def tidy(self) -> pd.DataFrame:
        """The trials, without the columns that say nothing."""
        table = self.trials.table
        silent = {
            "change": (table["change"] == "").all(),
            "count": (table["count"] == 1).all(),
            "duration_2_s": table["duration_2_s"].equals(table["duration_s"].where(table["numerosity_2"].notna())),
        }
        table = table.drop(columns=[name for name in silent if silent[name]])
        return table.astype(dict.fromkeys(_WHOLE_COLUMNS, "Int64")).dropna(axis="columns", how="all")


def check(data: Data, **options: Any) -> Check:
    """Read trials as every command would. Takes `cells`, `responses` and the options of ReadOptions."""
    given = _CheckOptions.of(**options)
    reading = read(data, given, given.cells, given.responses, ())
    # Lines quote users' files, whose bytes must not steer the terminal.
    lines = ("".join(letter if letter.isprintable() else "?" for letter in line) for line in _describe(reading))
    return Check(reading.trials, "\n".join(lines))


def _describe(reading: Reading) -> Iterator[str]:
    trials = reading.trials
    people = trials.table.groupby("participant", sort=False)["count"].sum()
    yield f"Read {counted(trials.n_trials, 'trial')} of {counted(len(people), 'participant')}."
    if trials.simulated:
        yield "These trials are simulated."
    yield f"Files: {some(trials.sources, 3)}"
    yield f"Participants: {some(people.index, 12)}"
    yield f"Trials a participant: {_span(people)}"
    if trials.by:
        groups = (f"{value} ({counted(part.n_trials, 'trial')})" for value, part in trials.split().items())
        yield f"Separate analyses by {trials.by}: {some(groups, 12)}"
    yield from _section("Columns used", _columns(reading))
    for task in trials.tasks:
        own = trials.table[trials.table["task"] == task]
        size = f"{counted(own['count'].sum(), 'trial')} of {counted(own['participant'].nunique(), 'participant')}"
        yield from _section(f"Task: {task}, {size}", _ranges(own))
    yield from _section("Notes", iter(trials.notes))
    yield from _section("Left out", _rows(trials.left_out.dropna(subset="row")))
    yield from _section("Changed", _rows(trials.changed))
    pooled = (f"{title}: {some(map(quoted, levels), 10)}" for title, levels in reading.conditions.items())
    yield from _section("Values of the pooled columns", pooled)


def _section(title: str, lines: Iterator[str]) -> list[str]:
    indented = [f"  {line}" for line in lines]
    return ["", title, *indented] if indented else []


def _columns(reading: Reading) -> Iterator[str]:
    plans, table = reading.account.plans, reading.trials.table
    unread = {name for name in STANDARD_COLUMNS if table[name].isna().all()}
    roles = dict.fromkeys(role for plan in plans for role in plan.origins if role not in unread)
    for role in roles:
        origins = Counter(plan.describe(role) for plan in plans)
        shares = (f"{origin} ({counted(files, 'file')})" for origin, files in origins.items())
        yield f"{role}: {next(iter(origins)) if len(origins) == 1 else some(shares)}"


def _ranges(trials: pd.DataFrame) -> Iterator[str]:
    for name in ["numerosity", "numerosity_2", "duration_s", "duration_2_s", "response"]:
        values = trials[name].dropna()
        distinct = sorted(values.unique().tolist())
        if len(distinct) > _MOST_VALUES_LISTED:
            yield f"{name}: {_span(values)} ({len(distinct):,} values)"
        elif distinct:
            yield f"{name}: {', '.join(map(label, distinct))}"
        elif name == "duration_s":
            yield "duration_s: none given, so all trials count as one exposure"
    changes = trials[trials["change"] != ""].groupby("change")["count"].sum()
    if len(changes):
        yield "change: " + ", ".join(f"{name} ({count:,})" for name, count in changes.items())
    scored = trials.dropna(subset="correct")
    if len(scored):
        yield f"correct: {(scored['correct'] * scored['count']).sum() / scored['count'].sum():.1%}"


def _span(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys(label(float(end)) for end in (values.min(), values.max())))


def _rows(listing: pd.DataFrame) -> Iterator[str]:
    for file, row, why in listing.head(_MOST_ROWS_LISTED).itertuples(index=False):
        yield f"{file}, row {row}: {why}"
    if len(listing) > _MOST_ROWS_LISTED:
        yield f"and {len(listing) - _MOST_ROWS_LISTED:,} more; a fit lists them all in run.json"
