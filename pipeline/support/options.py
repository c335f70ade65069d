"""How an option is described, once, for the command line, settings files, Python and the manual.

Modules of options import nothing heavy, so that --help answers at once.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, ValidationError
from pydantic.fields import FieldInfo

from .errors import InputError, unknown

_LONGEST_RANGE = 10_000


@dataclass(frozen=True)
class Given:
    """The Python type in which users give a value that is kept in another, and whether its flag can be repeated."""

    type: Any
    repeats: bool = False


def option(default: Any, meaning: str, example: str | None = None, **limits: Any) -> Any:
    """Describe a field of `Options`. A default of `...` makes it required, and `example` follows the flag in help."""
    return Field(default, description=meaning, examples=[example] if example else None, **limits)


def given_as(field: FieldInfo) -> Given:
    return next((note for note in reversed(field.metadata) if isinstance(note, Given)), Given(field.annotation))


class Options(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Check options, treating None as not given. Raises InputError."""
        for name in given.keys() - cls.model_fields.keys():
            raise unknown("option", name, cls.model_fields)
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            if isinstance(refusal := first.get("ctx", {}).get("error"), InputError):
                raise refusal from None
            place = " ".join(str(part) for part in first["loc"] if isinstance(part, str))
            cause = first["msg"].removeprefix("Value error, ").rstrip(".")
            raise InputError(f"Option {place} = {first['input']!r}: {cause}." if place else f"{cause}.") from None

    def part[Part: Options](self, kind: type[Part], **changes: Any) -> Part:
        """Those of these options that another group has."""
        shared = {name: value for name, value in self if name in kind.model_fields}
        return kind.of(**shared | changes)


def listed(value: Any) -> Any:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _pairs(value: Any) -> Any:
    if not isinstance(value, str | list | tuple):
        return value
    # A name may hold = in brackets, as in beta_a[load=high]=4.
    pairs = [[side.strip() for side in re.split(r"=(?![^\[]*\])", str(pair), maxsplit=1)] for pair in listed(value)]
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError("write it as NAME=VALUE")
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a name is given twice")
    return dict(pairs)


def _whole_numbers(value: Any) -> Any:
    if not isinstance(value, str):
        return _split_at_commas(value)
    numbers: list[int] = []
    for part in value.split(","):
        ends = [end.strip() for end in part.split("-")]
        if len(ends) > 2 or not all(map(str.isdecimal, ends)) or not 0 <= int(ends[-1]) - int(ends[0]) < _LONGEST_RANGE:
            raise ValueError("write whole numbers as a range (1-15) or a list (10,20,30)")
        numbers += range(int(ends[0]), int(ends[-1]) + 1)
    return numbers


def _split_at_commas(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",")]
    return listed(value.tolist() if hasattr(value, "tolist") else value)


def _pairs_of(values: Any) -> Given:
    return Given(Mapping[str, values] | str | Sequence[str], repeats=True)


_PAIRS, _AT_COMMAS = BeforeValidator(_pairs), BeforeValidator(_split_at_commas)
AS_LIST = BeforeValidator(listed)

Texts = Annotated[tuple[str, ...], AS_LIST, Given(str | Sequence[str], repeats=True)]
TextPairs = Annotated[dict[str, str], _PAIRS, _pairs_of(str | float)]
NumberPairs = Annotated[dict[str, float], _PAIRS, _pairs_of(float)]
ListPairs = Annotated[dict[str, Annotated[tuple[str, ...], _AT_COMMAS]], _PAIRS, _pairs_of(str | Sequence[str | float])]
WholeNumbers = Annotated[tuple[int, ...], BeforeValidator(_whole_numbers), Given(int | str | Iterable[int])]
PositiveNumbers = Annotated[tuple[PositiveFloat, ...], _AT_COMMAS, Given(float | str | Iterable[float])]
OptionalPath = Annotated[Path | None, Given(str | Path | None)]
