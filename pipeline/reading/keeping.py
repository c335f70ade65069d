"""The tests of --keep."""

import math
import operator
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..support.errors import InputError
from ..support.wording import option
from .cells import UNREADABLE, each, meaning, number

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_IN_WORDS = {"=": "", "==": "", "!=": "not ", "<": "below ", "<=": "at most ", ">": "above ", ">=": "at least "}
_TEST = re.compile(r"([^<>=!]+)(<=|>=|!=|==|=|<|>)(?![<>=])(.*)", re.DOTALL)


@dataclass(frozen=True)
class Keep:
    name: str
    relation: str
    value: str

    @classmethod
    def parse(cls, written: str) -> Self:
        parts = _TEST.fullmatch(written)
        if not parts:
            raise InputError(
                f"{option('--keep', written)} is not a test. Write it like block=main or 'numerosity<=15', "
                "with quotes around a test that holds < or >."
            )
        test = cls(parts[1].strip(), parts[2], parts[3].strip())
        if test.orders and not math.isfinite(number(test.value)):
            raise InputError(f"{test}: {test.relation} needs a number after it.")
        return test

    def __str__(self) -> str:
        return option("--keep", f"{self.name}{self.relation}{self.value}")

    @property
    def sentence(self) -> str:
        values = " or ".join(value.strip() or "blank" for value in self.value.split("|"))
        return f"Only trials in which {self.name} was {_IN_WORDS[self.relation]}{values} were analysed."

    @property
    def orders(self) -> bool:
        return self.relation in _ORDERINGS

    def cannot_judge(self, cells: np.ndarray) -> np.ndarray:
        return each(cells, lambda cell: self.orders and number(cell) == UNREADABLE, bool)

    def passes(self, cells: np.ndarray, exact: bool = False) -> np.ndarray:
        """Which cells pass. `exact` is for participants' labels, where 007 is not 7."""
        if self.orders:
            return _ORDERINGS[self.relation](each(cells, number), number(self.value))
        reading = str if exact else meaning
        wanted = {reading(value.strip()) for value in self.value.split("|")}
        return each(cells, lambda cell: reading(cell) in wanted, bool) != (self.relation == "!=")
