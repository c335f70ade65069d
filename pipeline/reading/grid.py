"""What the grid and the possible answers allow."""

import math
from collections.abc import Sequence

import pandas as pd

from ..support.wording import as_written, counted, some
from .account import Account
from .cells import number
from .conditions import UnusedColumns
from .limits import MOST_CELLS, MOST_ITEMS
from .statements import trials_were


def refuse_impossible(
    trials: pd.DataFrame, cells: int | None, responses: Sequence[int] | None, account: Account
) -> None:
    if responses is not None:
        account.refuse(
            trials["response"].notna() & ~trials["response"].isin(responses),
            "response",
            f"is not among --responses ({some(responses, 12)}). Widen --responses, or leave such rows out with --keep.",
        )
    for role in ("numerosity", "numerosity_2"):
        account.refuse(
            trials[role] > MOST_ITEMS,
            role,
            f"is more than the limit of {MOST_ITEMS:,} items. Correct it, or use --keep '{role}<={MOST_ITEMS}'.",
        )
    if cells is None:
        return
    # Whether two displays need a grid depends on the model.
    account.refuse(
        (trials["numerosity"] > cells) & trials["numerosity_2"].isna(),
        "numerosity",
        f"is more items than the grid's {cells} cells. Give a larger --cells (at most {MOST_CELLS}), "
        f"or --keep 'numerosity<={cells}'.",
    )


def cap_responses(trials: pd.DataFrame, cells: int, account: Account) -> pd.DataFrame:
    above = trials[trials["response"] > cells]
    account.statements.prepare_rows(
        above,
        lambda rows: f"{trials_were(rows, 'estimate')} above {cells}, the top of the grid, and counted as {cells}.",
    )
    if len(above):
        account.change("response " + above["response"].map(as_written) + f" is above the grid, and counts as {cells}")
        account.note(
            f"Counted {counted(above['count'].sum(), 'response')} above the grid as {cells} "
            f"(the largest is {as_written(above['response'].max())}, at {account.where(above['response'].idxmax())})."
        )
    return trials.assign(response=trials["response"].clip(upper=cells))


def warn_of_another_grid(cells: int, unused: UnusedColumns, account: Account) -> None:
    for column, power in {plan.layout.grid for plan in account.plans if plan.layout and plan.layout.grid}:
        for size in sorted({number(value) ** power for value in unused.levels(column)} - {cells}):
            if math.isfinite(size):
                account.statements.caution(f"By {column} the grid had {size:g} cells, but --cells is {cells}.")
