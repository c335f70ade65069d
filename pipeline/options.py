"""The base of every group of options, whether they come from the command line, Python or a settings file."""

import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from numerosity.errors import InputError, unknown

MOST_CELLS = 400
DEFAULT_CELLS = 49
_LONGEST_RANGE = 10_000


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Check options, treating None as not given. Raises InputError."""
        for name in given.keys() - cls.model_fields.keys():
            raise unknown("option", name, cls.model_fields)
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            place = " ".join(str(part) for part in first["loc"] if isinstance(part, str))
            cause = first["msg"].removeprefix("Value error, ").rstrip(".")
            raise InputError(f"Option {place} = {first['input']!r}: {cause}." if place else f"{cause}.") from None


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _pairs(value: Any) -> Any:
    if not isinstance(value, str | list | tuple):
        return value
    if not all("=" in str(pair) for pair in _listed(value)):
        raise ValueError("write it as NAME=VALUE")
    # A name may hold = in brackets, as in beta_a[load=high]=4.
    pairs = [[side.strip() for side in re.split(r"=(?![^\[]*\])", pair, maxsplit=1)] for pair in _listed(value)]
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a name is given twice")
    return dict(pairs)


def _whole_numbers(value: Any) -> Any:
    if not isinstance(value, str):
        return [value] if isinstance(value, int) else list(value)
    numbers: list[int] = []
    for part in value.split(","):
        ends = [end.strip() for end in part.split("-")]
        if len(ends) > 2 or not all(map(str.isdecimal, ends)) or not 0 <= int(ends[-1]) - int(ends[0]) < _LONGEST_RANGE:
            raise ValueError("write whole numbers as a range (1-15) or a list (10,20,30)")
        numbers += range(int(ends[0]), int(ends[-1]) + 1)
    return numbers


type Texts = Annotated[tuple[str, ...], BeforeValidator(_listed)]
type Pairs[Value] = Annotated[dict[str, Value], BeforeValidator(_pairs)]
type WholeNumbers = Annotated[tuple[int, ...], BeforeValidator(_whole_numbers)]
