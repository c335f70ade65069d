"""The stages of reading, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..support.errors import InputError
from . import copies, cues, grid
from .account import Account
from .cells import each, truth
from .conditions import UnusedColumns
from .covariates import add_extras
from .files import find_files
from .gathering import Gatherer
from .limits import DEFAULT_CELLS
from .options import ReadOptions
from .published_exclusions import exclude_as_published
from .recoding import recode
from .request import Request
from .tidying import tidy
from .trials import Trials
from .values import cells_of

type Data = pd.DataFrame | Trials | str | Path | Sequence[str | Path]


@dataclass(frozen=True)
class Reading:
    """Trials, with the details that `check` shows but results do not store."""

    trials: Trials
    account: Account
    conditions: dict[str, list[str]]


def read_trials(
    data: Data,
    options: ReadOptions | None = None,
    *,
    cells: int | None = DEFAULT_CELLS,
    responses: Sequence[int] | None = None,
    covariates: Sequence[str] = (),
) -> Trials:
    """Read a DataFrame, files or folders. Raises InputError, and prints nothing: the caller says the notes.

    `cells` is the grid's size, or None where there is no grid. `responses` are the answers that were possible.
    `covariates` are further columns to keep.
    """
    return read_in_full(data, options or ReadOptions(), cells, responses, covariates).trials


def read_in_full(
    data: Data, options: ReadOptions, cells: int | None, responses: Sequence[int] | None, covariates: Sequence[str]
) -> Reading:
    account, unused = Account(), UnusedColumns()
    if isinstance(data, Trials):
        return Reading(data, account, {})
    request = Request(options, covariates)
    account.cells = Gatherer(request, account, unused).gather(_sources(data, account))
    _note_layouts(account)
    recode(options.recode, account)
    table = tidy(request, cells, account)
    grid.refuse_impossible(table, cells, responses, account)
    if not options.rows_are_trials:
        copies.refuse_copied_files(table, account)
    copies.warn_of_doubles(table, account)
    if options.exclude == "published" or (options.exclude == "auto" and all(plan.layout for plan in account.plans)):
        table = exclude_as_published(table, account)
    if cells is not None:
        table = grid.cap_responses(table, cells, account)
        grid.warn_of_another_grid(cells, unused, account)
    table = add_extras(table, request, account)
    if table["numerosity_2"].notna().any() and not covariates and all(plan.has_cues for plan in account.plans):
        account.note(cues.OFFER)
    unused.warn(account, len(table), timed=table["duration_s"].notna().any())
    simulated = bool((each(cells_of(account.cells, "simulated"), truth) == 1).any())
    trials = replace(
        Trials.of(table, simulated),
        left_out=account.left_out,
        changed=account.changed,
        notes=account.notes,
        preparation=account.preparation,
        sources=[plan.name for plan in account.plans],
        by=request.by,
    )
    return Reading(trials, account, unused.conditions(account, len(table)))


def _sources(data: Data, account: Account) -> Sequence[Path | pd.DataFrame]:
    if isinstance(data, pd.DataFrame):
        return [data]
    paths: list[Any] = list(data) if hasattr(data, "__iter__") and not isinstance(data, str | dict | Path) else [data]
    if not all(isinstance(path, str | PathLike) for path in paths):
        raise InputError("Trials must be one DataFrame, or the paths of files or folders.")
    files, skipped = find_files(paths)
    if skipped:
        account.note("Skipped, as not files of trials", *skipped)
    return files


def _note_layouts(account: Account) -> None:
    for plan in account.plans:
        if plan.layout:
            account.note(f"Recognised the layout of {plan.layout.name}.")
        if plan.layout and not plan.trial:
            account.note("Warning: this layout has many rows a trial, but --rows-are-trials counts each as one.")
