"""Covariates that would turn an effect into a wrong number. Each can be read, but not as it was meant."""

import re
from collections.abc import Collection
from difflib import get_close_matches

import numpy as np
import pandas as pd

from ..support.wording import as_written, counted, option, some
from .account import Account
from .cells import number
from .cues import twin
from .names import extra_role, key
from .request import Request
from .values import read

_MOST_CODES = 12
_NAME_OF_CODES = re.compile(r"(.*_)?(cond(ition)?|group|grp|type|category|code|site|school|arm|id|diagnosis|treatment)")
_NAME_OF_AMOUNTS = re.compile(r"(.*_)?(age|years|months|area|hull|ms|deg)(_.*)?")
_NAME_OF_YEARS = re.compile(r"(.*_)?(age|alter|edad|leeftijd)(_(in_)?(y|yrs?|years))?")
_MISSING_CODE = re.compile(r"-?(99|([6-9])\2{2,}|9{2,}[0-8])|-(1|9|[6-9]{2})")
_OLDEST = 120
# How far beyond the other values, in their ranges, a usual code and any value at all must lie.
_APART, _FAR_APART = 2, 20
_FEWEST_VALUES_OF_A_RANGE = 5
_RARE_SHARE, _STRAY_SHARE = 0.02, 0.2


def refuse_misleading(trials: pd.DataFrame, request: Request, plain_terms: Collection[str], account: Account) -> None:
    """`plain_terms` are the covariates that a formula names without C(), slope() or log()."""
    for name in request.covariates:
        if key(name) not in request.extra_roles or extra_role(name) not in account.cells:
            continue
        for column in (column for column in (name, twin(name)) if column in trials):
            role = extra_role(name) if column == name else twin(extra_role(name))
            predictor = _Predictor(trials, column, role, account)
            are_numbers = pd.api.types.is_numeric_dtype(trials[column])
            if are_numbers and not request.codes_are_values:
                predictor.refuse_impossible_values()
            if not are_numbers and name in plain_terms:
                predictor.refuse_text_among_numbers()
                predictor.refuse_misspelt_levels()
            predictor.refuse_stray_cells()
            if are_numbers and column in plain_terms:
                predictor.refuse_codes()


class _Predictor:
    def __init__(self, trials: pd.DataFrame, name: str, role: str, account: Account) -> None:
        self._name, self._role, self._account = name, role, account
        self._values, self._people, self._counts = trials[name], trials["participant"], trials["count"]

    def refuse_impossible_values(self) -> None:
        for value in _impossible(np.unique(self._values), bool(_NAME_OF_YEARS.fullmatch(key(self._name)))):
            wrong, others = self._values == value, self._values[self._values != value]
            self._account.refuse(
                wrong,
                self._role,
                f"cannot be the {self._name} of {some(self._people[wrong].unique())}, as the other values run from "
                f"{others.min():g} to {others.max():g}. Correct it, or leave those trials out with "
                f"{option('--keep', f'{self._name}!={as_written(value)}')}. If it is real, give --missing none.",
            )

    def refuse_text_among_numbers(self) -> None:
        is_text = ~np.isfinite(read(self._values, number))
        if is_text.mean() < 0.5:
            self._account.refuse(
                is_text,
                self._role,
                f"is not a number, though most values of {self._name} are. Correct it, or translate it with --recode. "
                f"If the values are levels, write C({self._name}) in the formula.",
            )

    def refuse_misspelt_levels(self) -> None:
        people = self._people.groupby(self._values).nunique()
        common = people.index[people > 1].tolist()
        for level in people.index[people == 1] if len(people) > 2 else []:
            for usual in get_close_matches(level, common, n=1, cutoff=0.85):
                if level.split()[:-1] != usual.split()[:-1] or " " not in level:
                    self._refuse_as_misspelt(level, usual)

    def _refuse_as_misspelt(self, level: str, usual: str) -> None:
        if re.findall(r"\d+", level) == re.findall(r"\d+", usual):
            self._account.refuse(
                self._values == level,
                self._role,
                f"is one participant's level, and looks like {usual!r}. If it is, give "
                f"{option('--recode', f'{self._name}={level}:{usual}')}. If it is a level of its own, write "
                f"C({self._name}) in the formula.",
            )

    def refuse_stray_cells(self) -> None:
        """A few cells must not make a property of people into a term within them, nor make a level of their own."""
        values, counts = self._values, self._counts
        alike = counts.groupby([self._people, values]).transform("sum")
        people = alike.groupby(self._people).max() / counts.groupby(self._people).sum()
        varying = people[people < 1]
        are_slips = 2 * len(varying) <= len(people) and (varying >= 1 - _STRAY_SHARE).all()
        if len(varying) and (are_slips or len(varying) <= max(len(people) // 10, len(people) > 3)):
            own = alike[self._people == varying.index[0]]
            usual = values[own.idxmax()]
            self._account.refuse(
                values[own.index] != usual,
                self._role,
                f"differs from {as_written(usual)!r} in the other trials of {varying.index[0]}, while "
                f"{counted(len(people) - len(varying), 'participant')} of {len(people):,} have one {self._name} "
                "throughout. Correct it, or leave such rows out with --keep.",
            )
        sizes = counts.groupby(values).sum()
        if len(sizes) <= _MOST_CODES and (len(sizes) == 2 or not pd.api.types.is_numeric_dtype(values)):
            for level in sizes.index[(sizes <= 2) & (sizes <= _RARE_SHARE * sizes.max())]:
                self._account.refuse(
                    values == level,
                    self._role,
                    f"is a level of {self._name} with only {counted(sizes[level], 'trial')}. Correct it, or leave it "
                    f"out with {option('--keep', f'{self._name}!={as_written(level)}')}.",
                )

    def refuse_codes(self) -> None:
        distinct, name = np.unique(self._values), self._name
        if not 2 < len(distinct) <= _MOST_CODES or (distinct % 1).any() or _NAME_OF_AMOUNTS.fullmatch(key(name)):
            return
        gaps = distinct[-1] - distinct[0] + 1 - len(distinct)
        count_off = gaps <= (len(distinct) > 3) and (distinct[0] <= 1 or distinct[0] % 10 == 1)
        if count_off or _NAME_OF_CODES.fullmatch(key(name)):
            self._account.refuse(
                self._values.head(1).notna(),
                self._role,
                f"is one of {some(map(as_written, distinct), _MOST_CODES)}, which may be codes or amounts. In the "
                f"formula, write C({name}) to compare them as conditions, or slope({name}) for a straight line.",
            )


def _impossible(distinct: np.ndarray, are_years: bool) -> list[float]:
    found = []
    middle = np.median(distinct)
    if are_years and 0 < distinct[0 if len(distinct) < 3 else len(distinct) // 2] < _OLDEST:
        are_centred = (distinct < 0).mean() > 1 / 3
        lived = distinct[distinct <= _OLDEST]
        found += [age for age in distinct if age > max(_OLDEST, 1.5 * lived.max())]
        found += [age for age in distinct if age <= 0 and middle > 10 and not are_centred]
    is_code = np.array([bool(_MISSING_CODE.fullmatch(as_written(value))) for value in distinct.tolist()])
    real = distinct[~is_code]
    if len(real) > 1:
        for code in distinct[is_code]:
            is_the_only_negative = code < 0 <= real[0] and (code < -real[-1] or (real[0] > 0 and len(real) > 2))
            found += [code] if _distance(code, real) > _APART or is_the_only_negative else []
    if len(distinct) > _FEWEST_VALUES_OF_A_RANGE:
        found += [distinct[0]] if _distance(distinct[0], distinct[1:]) > _FAR_APART else []
        found += [distinct[-1]] if _distance(distinct[-1], distinct[:-1]) > _FAR_APART else []
    return [float(value) for value in found]


def _distance(value: float, others: np.ndarray) -> float:
    """How far a value lies beyond sorted others, in their ranges."""
    return float(max(others[0] - value, value - others[-1]) / (others[-1] - others[0]))
