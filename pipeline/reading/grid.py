"""What the grid and the possible answers allow."""

import math
from collections.abc import Sequence

import pandas as pd

from numerosity.errors import InputError
from numerosity.options import MOST_CELLS
from numerosity.reading.account import Account
from numerosity.reading.cells import number
from numerosity.reading.conditions import UnusedColumns
from numerosity.reading.trials import label
from numerosity.reading.wording import counted, some


def check_cells(cells: int | None) -> None:
    if cells is not None and not 1 <= cells <= MOST_CELLS:
        raise InputError(f"--cells {cells} is outside the limits of 1 to {MOST_CELLS} cells.")


def refuse_impossible(
    trials: pd.DataFrame, cells: int | None, responses: Sequence[int] | None, account: Account
) -> None:
    if responses is not None:
        account.refuse(
            trials["response"].notna() & ~trials["response"].isin(responses),
            "response",
            f"is not among --responses ({some(responses, 12)}). Widen --responses, or leave such rows out with --keep.",
        )
    if cells is None:
        return
    for role in ("numerosity", "numerosity_2"):
        account.refuse(
            trials[role] > cells,
            role,
            f"is more items than the grid's {cells} cells. Give a larger --cells (at most {MOST_CELLS}), "
            f"or --keep '{role}<={cells}'.",
        )
    account.refuse(
        (trials["numerosity"] == cells) & (trials["change"] == "appear"),
        "numerosity",
        "fills the grid, so that nothing can appear. Give the grid's size with --cells.",
    )


def cap_responses(trials: pd.DataFrame, cells: int, account: Account) -> pd.DataFrame:
    above = trials[trials["response"] > cells]
    if len(above):
        account.change("response " + above["response"].map(label) + f" is above the grid, and counts as {cells}")
        account.note(
            f"Counted {counted(above['count'].sum(), 'response')} above the grid as {cells} "
            f"(the largest is {label(above['response'].max())}, at {account.where(above['response'].idxmax())})."
        )
    return trials.assign(response=trials["response"].clip(upper=cells))


def warn_of_another_grid(cells: int, unused: UnusedColumns, account: Account) -> None:
    for column, power in {plan.layout.grid for plan in account.plans if plan.layout and plan.layout.grid}:
        for size in sorted({number(value) ** power for value in unused.levels(column)} - {cells}):
            if math.isfinite(size):
                account.note(f"Warning: by {column} the grid had {size:g} cells, but --cells is {cells}.")
