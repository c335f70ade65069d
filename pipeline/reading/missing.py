"""Values that stand for no answer."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..support.wording import as_written, counted, option
from .account import Account
from .answers import answer_roles
from .cells import each, meaning, says_no_answer
from .request import Request

_USUAL_CODE = re.compile(r"66|77|88|9[789]|([6-9])\1{2,}|9{2,}[0-8]|255")
# How many times the display an answer must be, to be no estimate of it.
_FAR, _FAR_FOR_ANY_VALUE = 3, 5
_FEWEST_OF_ANY_VALUE = 4


def blank_missing_answers(request: Request, account: Account) -> None:
    codes = {meaning(code) for code in request.missing}
    for role in account.cells.columns.intersection(answer_roles()):
        cells = account.cells[role]
        coded, worded = each(cells, lambda cell: meaning(cell) in codes, bool), each(cells, says_no_answer, bool)
        account.explain_missing(cells.index[coded], f"the answer is coded as missing ({', '.join(request.missing)})")
        account.explain_missing(cells.index[worded], "no answer was given in time")
        if (coded | worded).any():
            account.cells[role] = cells.mask(coded | worded, "")


def refuse_unnamed_codes(
    trials: pd.DataFrame, request: Request, responses: Sequence[int] | None, account: Account
) -> None:
    """Refuse a count that comes back, far from its displays and from other answers. A single one may be a typo."""
    far = trials[trials["response"] > _FAR * trials["numerosity"]]
    times = far.groupby("response")["count"].sum()
    is_usual = np.array([bool(_USUAL_CODE.fullmatch(as_written(value))) for value in times.index], bool)
    is_remote = (times >= _FEWEST_OF_ANY_VALUE) & (times.index >= _FAR_FOR_ANY_VALUE * trials["numerosity"].max())
    others = times[~is_usual]
    codes = []
    for value in times.index[((times > 1) & is_usual) | (is_remote & (times.index >= 100))]:
        neighbours = others[(others.index > value / 2) & (others.index < value * 2) & (others.index != value)].sum()
        shown = far.loc[far["response"] == value, "numerosity"]
        is_double_press = value < 100 and value % 11 == 0 and (shown == value // 11).all()
        if times[value] > neighbours and not is_double_press and value not in (responses or ()):
            codes.append(value)
    if codes:
        named = ",".join([*request.missing, *map(as_written, codes)])
        account.refuse(
            far["response"].isin(codes).loc[lambda coded: coded].head(1),
            "response",
            f"looks like a code for no answer: it is far above the display, in {counted(times[codes].sum(), 'trial')}. "
            f"If it is, give {option('--missing', named)}. If people did answer so, give --missing none.",
        )
