"""What one cell says, however it was typed or saved."""

import json
import math
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..support.wording import as_written

UNREADABLE = math.inf
NOT_AVAILABLE = {"", "na", "n/a", "#n/a", "<na>", "nan", "null"}
_BLANKS = NOT_AVAILABLE | {"none", "undefined", ".", "[]"}
_TRUTHS = {
    **dict.fromkeys(["true", "t", "yes", "y", "correct", "wahr", "vrai", "verdadero", "vero", "waar"], 1.0),
    **dict.fromkeys(["false", "f", "no", "n", "incorrect", "wrong", "falsch", "faux", "falso", "onwaar"], 0.0),
}
_NO_ANSWER = re.compile(r"timed?[ _-]?out|no[ _-]?(response|resp|answer|key)|too[ _-]?(slow|late)|miss(ed|ing)")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_KEYPAD = re.compile(r"(num|numpad|kp|digit)_?(?=\d$)")
# PsychoPy's list of one key, ['5'], and jsPsych's form with one field, {"Q0":"5"}.
_WRAPPED = re.compile(r"""\[['"]?([^,'"]*)['"]?\]|\{['"][^'"]*['"]: ?['"]?([^,'"]*)['"]?\}""")
_GUARDED_FORMULA = re.compile(r"^'(?=[=+\-@])")


def text(value: Any) -> str:
    if isinstance(value, str):
        return _GUARDED_FORMULA.sub("", value.strip())
    if isinstance(value, dict | list | np.ndarray):
        return json.dumps(value, default=lambda inner: inner.tolist() if isinstance(inner, np.ndarray) else str(inner))
    return "" if pd.isna(value) else as_written(value)


def texts(values: np.ndarray) -> np.ndarray:
    try:
        return each(values, text, object)
    except TypeError:  # Lists and forms cannot be hashed.
        return np.array([text(value) for value in values], dtype=object)


def each(values: np.ndarray | pd.Series, read: Callable[[Any], Any], dtype: type = float) -> np.ndarray:
    """Read a column, visiting each distinct value once."""
    codes, distinct = pd.factorize(np.asarray(values))
    # A missing value has the code -1, and so takes the last entry.
    return np.array([*map(read, distinct), read("")], dtype=dtype)[codes]


def plain(cell: str) -> str:
    """A cell without its letter case and its experiment software's wrapping."""
    cell = unicodedata.normalize("NFKC", cell).casefold()
    if wrapped := _WRAPPED.fullmatch(cell):
        cell = wrapped[1] or wrapped[2] or ""
    return cell.removesuffix("\\n").strip()


def is_blank(cell: str) -> bool:
    return plain(cell) in _BLANKS


def says_no_answer(cell: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(plain(cell)))


def number(cell: str) -> float:
    """NaN for a blank, and UNREADABLE for anything else that is not a number."""
    cell = _KEYPAD.sub("", plain(cell))
    if _NUMBER.fullmatch(cell):
        return value if math.isfinite(value := float(cell.replace(",", "."))) else UNREADABLE
    return math.nan if cell in _BLANKS else UNREADABLE


def truth(cell: str) -> float:
    return _TRUTHS.get(plain(cell), number(cell))


def meaning(cell: str) -> float | str:
    """What an option's value is matched by: 1, 1.0 and True are one, as are Left and left."""
    value = truth(cell) if plain(cell) in ("true", "false") else number(cell)
    return value if math.isfinite(value) else plain(cell)
