"""Answers that were recorded as a button's position, from 0, and not as its label."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from .account import Account, file_numbers
from .cells import each, is_blank, number, plain
from .columns import Plan
from .names import key
from .request import Request
from .values import cells_of, read

# A working column, which no role's name can equal. It goes with the answer when a trial's rows are merged.
BY_POSITION = "by position"
_POSITION_COLUMN = re.compile(r"(.*_)?(button_?pressed|(button|response|resp|choice|option)_?(index|idx|position|pos))")
_PLUGINS_OWN_COLUMN = re.compile(r"responses?(_q\d+)?|q\d+|button")
_PLUGIN = re.compile(r"button.?response|likert")
_SMALL, _FEWEST_SMALL_TRIALS, _SHARE_ONE_BELOW = 4, 10, 0.8
_REMEDY = (
    "Give the buttons' labels in order, as in --buttons 1-20. If the file already holds the labels, give "
    "--buttons 0-99, which changes nothing."
)


def mark_positions(plan: Plan, column: Callable[[int], np.ndarray]) -> np.ndarray | None:
    """Which rows of a block say that their answer is a position, as the cells of the working column."""
    at, plugin = plan.origins.get("response"), plan.find("trial_type")
    if not isinstance(at, int):
        return None
    name = key(plan.titles[at])
    if _POSITION_COLUMN.fullmatch(name):
        marked = np.ones(len(column(at)), bool)
    elif plugin is not None and _PLUGINS_OWN_COLUMN.fullmatch(name):
        marked = each(column(plugin), lambda cell: bool(_PLUGIN.search(plain(cell))), bool)
    else:
        return None
    return np.where(marked & ~each(column(at), is_blank, bool), "yes", "").astype(object)


def label_positions(rows: pd.DataFrame, request: Request, account: Account) -> pd.DataFrame:
    """Put the labels of --buttons in the place of positions, or refuse positions that have no labels."""
    labels, marked = request.options.buttons, cells_of(rows, BY_POSITION) == "yes"
    if not labels:
        if "response" not in account.recoded and "numerosity_2" not in rows:
            account.refuse(marked, "response", f"is a button's position, counted from 0, and not its label. {_REMEDY}")
            _refuse_answers_one_below(rows, account)
        return rows
    role = "chose" if "chose" in rows else "response"
    positions = read(cells_of(rows, role), number)
    applies = positions.notna() & (marked | ~marked.groupby(file_numbers(rows)).transform("any"))
    account.refuse(
        applies & ~positions.isin(range(len(labels))),
        role,
        f"is not the position of one of the {len(labels)} --buttons, which are counted from 0 to {len(labels) - 1}.",
    )
    if applies.any() and labels != tuple(range(len(labels))):
        account.prepare(f"The recorded positions of buttons were read as their labels, {_listed(labels)}.")
    named = positions.map({position: str(label) for position, label in enumerate(labels)})
    return rows.assign(**{role: cells_of(rows, role).mask(applies, named)})


def offer_responses(trials: pd.DataFrame, labels: Sequence[int], account: Account) -> None:
    """Buttons limit the answers, which matters if they have gaps or people reach the last."""
    labels = sorted(label for label in set(labels) if label)
    if (
        trials["response"].notna().any()
        and labels
        and (labels[-1] > len(labels) or trials["response"].max() == labels[-1])
    ):
        account.statements.caution(
            f"Only the buttons' answers were possible. Tell the model so, with --responses {_listed(labels)}."
        )


def _refuse_answers_one_below(rows: pd.DataFrame, account: Account) -> None:
    """People hardly err on a few items, so there positions give themselves away."""
    shown, said = read(rows["numerosity"], number), read(cells_of(rows, "response"), number)
    small = (shown <= _SMALL) & said.notna()
    one_below = (said == shown - 1)[small]
    shares = one_below.groupby(shown[small]).mean()
    if len(one_below) >= _FEWEST_SMALL_TRIALS and len(shares) > 1 and shares.min() >= _SHARE_ONE_BELOW:
        account.refuse(
            one_below[one_below].head(1),
            "response",
            f"is 1 below the display, as nearly all answers to {_SMALL} items or fewer are, so these look like the "
            f"positions of buttons, counted from 0. {_REMEDY}",
        )


def _listed(labels: Sequence[int]) -> str:
    is_range = list(labels) == list(range(labels[0], labels[-1] + 1))
    return f"{labels[0]}-{labels[-1]}" if is_range else ",".join(map(str, labels))
