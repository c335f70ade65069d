"""Columns that are no part of the trials, but are needed to judge how the trials were read."""

import numpy as np
import pandas as pd

from .cells import texts
from .columns import Plan
from .limits import MOST_PARTICIPANTS


class Aside:
    """Collects them from one sheet. A column is dropped once it has too many values to tell people apart."""

    def __init__(self, plan: Plan) -> None:
        self._needed = {*plan.trial_numbers, *plan.rival_exposures}
        self._parts: dict[int, list[np.ndarray]] = {at: [] for at in sorted({*self._needed, *plan.may_be_people})}
        self._values: dict[int, set[str]] = {at: set() for at in self._parts.keys() - self._needed}
        self._places = [np.zeros(0, np.int64)]

    def add(self, block: np.ndarray, places: np.ndarray, first_place: int) -> None:
        """Take the rows at `places` from a block."""
        self._places.append(places)
        for at in list(self._parts):
            self._parts[at].append(texts(block[places - first_place, at]))
            if at in self._values:
                self._values[at].update(self._parts[at][-1])
                if len(self._values[at]) > MOST_PARTICIPANTS:
                    del self._parts[at], self._values[at]

    def table(self) -> pd.DataFrame:
        """Its columns are positions in the sheet."""
        if not self._parts or len(self._places) == 1:
            return pd.DataFrame()
        columns = {at: np.concatenate(parts) for at, parts in self._parts.items()}
        return pd.DataFrame(columns, np.concatenate(self._places), dtype=object)
