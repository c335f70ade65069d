"""Formulas such as `a ~ load + group + age`, as terms within and between participants.

Every term is centred, so a parameter's mean stays the average over conditions and a level's coefficient is its
difference from the first level. Numbers are also scaled, so their coefficients are per standard deviation.
The gain's terms keep their own units instead, unless those are far too large or small for its priors.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..support.errors import InputError
from ..support.wording import as_written
from .formulas import parse_formula, split_factor
from .twins import each_display, second_display

_MOST_LEVELS = 12
_ORDINARY_SDS = (0.03, 3)


@dataclass(frozen=True)
class Factor:
    """A predictor in a formula, and how the trials code it."""

    name: str
    column: str
    logged: bool
    levels: tuple[str, ...]  # none for a number
    mean: float
    sd: float
    within: bool

    @property
    def level_terms(self) -> list[str]:
        """As in load=low. The first is the reference, which has no coefficient."""
        return [f"{self.column}={level}" for level in self.levels]

    def coded(self, table: pd.DataFrame) -> Any:
        values = table[self.column]
        if self.levels:
            if unseen := {as_written(value) for value in values.unique()} - set(self.levels):
                raise InputError(f"Column {self.column} holds {min(unseen)!r}, which the fitted trials did not.")
            return pd.Categorical(values.map({value: as_written(value) for value in values.unique()}), self.levels)
        return ((np.log(values.to_numpy(float)) if self.logged else values.to_numpy(float)) - self.mean) / self.sd


class Effect:
    """The terms of one parameter's formula, learnt from the trials.

    `twins` names, for each column that has one, the column with the second display's own value.
    """

    def __init__(
        self, formula: str, table: pd.DataFrame, twins: dict[str, str] | None = None, *, in_own_units: bool = False
    ) -> None:
        self.formula, self.twins = formula, twins or {}
        table = each_display(table, self.twins)
        _, self.terms = parse_formula(formula)
        names = dict.fromkeys(name for term in self.terms for name in term)
        self.factors = {name: _learn_factor(name, table) for name in names}
        if in_own_units:
            self.factors = {name: _in_own_units(factor) for name, factor in self.factors.items()}
        # Each within-participant part of a term is a slope, and the rest of the term predicts that slope.
        self._predictors: dict[tuple[str, ...], list[tuple[str, ...]]] = {(): []}
        for term in self.terms:
            within = tuple(sorted(name for name in term if self.factors[name].within))
            between = tuple(name for name in term if name not in within)
            self._predictors.setdefault(within, []).extend([between] if between else [])
        self._centres: dict[str, float] = {}
        for factor in self.factors.values():
            rows = table if factor.within else table.drop_duplicates("participant")
            for name, values in self._main_columns(factor, rows).items():
                self._centres[name] = np.average(values, weights=rows["count"] if factor.within else None)

    @property
    def main_terms(self) -> list[str]:
        """The columns that are no interactions."""
        return list(self._centres)

    @property
    def within_parts(self) -> set[tuple[str, ...]]:
        """The within-participant parts of the terms, of which () is the intercept."""
        return set(self._predictors)

    def slopes(self, table: pd.DataFrame) -> dict[str, np.ndarray]:
        """Each within-participant column's value in each trial, after the constant column, whose name is empty."""
        return {name: x for within in self._predictors for name, x in self._columns(within, table).items()}

    def twinned_slopes(self, table: pd.DataFrame) -> set[str]:
        """The slopes in which the second display has a value of its own."""
        parts = (part for part in self._predictors if any(self.factors[name].column in self.twins for name in part))
        return {slope for part in parts for slope in self._columns(part, table.iloc[:1])}

    def cancelling(self, table: pd.DataFrame) -> set[tuple[str, ...]]:
        """The within-participant parts of terms that are the same for both displays of every trial."""
        tables = table, second_display(table, self.twins)
        both = {within: [list(self._columns(within, each).values()) for each in tables] for within in self._predictors}
        return {within for within, (first, second) in both.items() if np.array_equal(first, second)}

    def leave_out(self, parts: set[tuple[str, ...]]) -> list[Factor]:
        """Drop these within-participant parts, and return the factors now in no term."""
        self._predictors = {within: terms for within, terms in self._predictors.items() if within not in parts}
        used = {name for within, terms in self._predictors.items() for term in (within, *terms) for name in term}
        return [factor for name, factor in self.factors.items() if name not in used]

    def per_unit(self, term: str) -> float:
        """What multiplies a column's coefficient, to give the change for each unit of its term."""
        sds = {factor.name: factor.sd for factor in self.factors.values()}
        return self.term_value(term, {name: 1 / sds.get(name, 1.0) for name in self.main_terms})

    def predictors(self, people: pd.DataFrame) -> dict[str, dict[str, np.ndarray]]:
        """For each slope, each between-participant column's value for each person, after the constant column."""
        return {
            slope: {name: x for term in [(), *terms] for name, x in self._columns(term, people).items()}
            for within, terms in self._predictors.items()
            for slope in self._columns(within, people)
        }

    def at_exposure(self, seconds: float) -> dict[str, float]:
        """The values of the main-effect columns that code the exposure. Levels take the nearest one."""
        found: dict[str, float] = {}
        for factor in (factor for factor in self.factors.values() if factor.column == "duration_s"):
            value = min(map(float, factor.levels), key=lambda level: abs(level - seconds), default=seconds)
            columns = self._main_columns(factor, pd.DataFrame({factor.column: [value]}))
            found |= {name: float(values[0]) - self._centres[name] for name, values in columns.items()}
        return found

    def term_value(self, term: str, mains: dict[str, float]) -> float:
        """A column's value where the main-effect columns have these values, and the others their average of 0."""
        if term in mains:
            return mains[term]
        starts = (name for name in mains if term.startswith(f"{name}:"))
        return next((mains[name] * self.term_value(term.removeprefix(f"{name}:"), mains) for name in starts), 0.0)

    def columns_behind(self, term: str) -> list[str]:
        """The columns of the trials from which a term such as load=low:log(age) is made."""
        return [
            factor.column
            for factor in self.factors.values()
            if any(f":{name}:" in f":{term}:" for name in factor.level_terms or [factor.name])
        ]

    def conditions(self) -> dict[str, dict[str, float]]:
        """For each level of each categorical factor, the values of its main-effect columns."""
        found: dict[str, dict[str, float]] = {}
        for factor in self.factors.values():
            names = factor.level_terms
            found |= {side: {name: (name == side) - self._centres[name] for name in names[1:]} for side in names}
        return found

    def contrasts(self) -> dict[str, tuple[dict[str, float], dict[str, float]]]:
        """For each comparison, the values of the main-effect columns on its two sides. Other columns are 0 there."""
        found: dict[str, tuple[dict[str, float], dict[str, float]]] = {}
        at = self.conditions()
        for factor in self.factors.values():
            names = factor.level_terms
            found |= {f"{name} vs {factor.levels[0]}": (at[name], at[names[0]]) for name in names[1:]}
            if not names:
                found[f"{factor.name} +{factor.sd:.3g} (1 sd)"] = ({factor.name: 1.0}, {})
        return found

    def _columns(self, term: tuple[str, ...], table: pd.DataFrame) -> dict[str, np.ndarray]:
        columns = {"": np.ones(len(table))}
        for factor in term:
            main = self._main_columns(self.factors[factor], table)
            columns = {
                f"{so_far}:{name}".removeprefix(":"): product * (values - self._centres[name])
                for so_far, product in columns.items()
                for name, values in main.items()
            }
        return columns

    @staticmethod
    def _main_columns(factor: Factor, table: pd.DataFrame) -> dict[str, np.ndarray]:
        coded = factor.coded(table)
        if not factor.levels:
            return {factor.name: coded}
        return {f"{factor.column}={level}": np.asarray(coded == level, float) for level in factor.levels[1:]}


def _in_own_units(factor: Factor) -> Factor:
    """An area in pixels, say, is counted in the power of ten that is nearest its sd."""
    is_ordinary = factor.logged or _ORDINARY_SDS[0] <= factor.sd <= _ORDINARY_SDS[1]
    return replace(factor, sd=1.0 if is_ordinary else 10.0 ** round(np.log10(factor.sd)))


def _learn_factor(name: str, table: pd.DataFrame) -> Factor:
    function, column = split_factor(name)
    values = table[column]
    distinct = sorted(values.dropna().unique())
    if values.isna().any() or len(distinct) < 2:
        raise InputError(f"An effect of {column} needs a value in every trial, and at least two different values.")
    within = bool(values.groupby(table["participant"]).nunique().max() > 1)
    numeric = pd.api.types.is_numeric_dtype(values)
    if function == "log" and not (numeric and distinct[0] > 0):
        raise InputError(f"{name} needs numbers above 0, but {column} holds {as_written(distinct[0])!r}.")
    if function == "slope" and not numeric:
        raise InputError(f"{name} needs numbers, but {column} holds text such as {distinct[0]!r}.")
    if function == "C" or not numeric or (len(distinct) == 2 and not function):
        if len(distinct) > _MOST_LEVELS:
            raise InputError(
                f"{column} has {len(distinct)} different values, and a categorical term can have {_MOST_LEVELS}. "
                "If they are meant as numbers, look for text among them."
            )
        return Factor(name, column, False, tuple(map(as_written, distinct)), 0, 1, within)
    rows = table if within else table.drop_duplicates("participant")
    logged = function == "log"
    numbers = np.log(rows[column]) if logged else rows[column]
    weights = rows["count"] if within else None
    mean = np.average(numbers, weights=weights)
    sd = np.average((numbers - mean) ** 2, weights=weights) ** 0.5
    return Factor(name if logged else column, column, logged, (), mean, sd, within)
