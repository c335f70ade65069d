"""The flags of a command, made from its record of options."""

from collections.abc import Callable
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import click
from pydantic.fields import FieldInfo

from ..support.options import Options, given_as

data_argument = click.argument("data", nargs=-1, required=True, type=click.Path())
out_option = click.option("--out", required=True, type=click.Path(), metavar="DIR", help="The folder for the results.")


def flags_of(kind: type[Options]) -> Callable[[Any], Any]:
    """Add a flag for each option. One that is not typed arrives as None, so that a settings file's value stands."""

    def add(command: Any) -> Any:
        for name, field in reversed(kind.model_fields.items()):
            command = (click.argument(name) if name == "experiment" else _flag(name, field))(command)
        return command

    return add


def flag_name(name: str, field: FieldInfo) -> str:
    """A switch that the trials settle unless it is given has both forms."""
    word = name.replace("_", "-")
    if field.annotation == bool | None:
        return f"--{word}/--no-{word}"
    return f"--{'no-' if field.default is True else ''}{word}"


def flag_help(name: str, field: FieldInfo) -> str:
    return f"Leave out the {name}." if field.default is True else str(field.description)


def typed_default(field: FieldInfo) -> str:
    """A default as it would be typed, or nothing if it goes without saying."""
    default = field.default
    if field.is_required() or isinstance(default, bool) or default in (None, (), {}):
        return ""
    values = default if isinstance(default, tuple) else [default]
    return ",".join(f"{value:g}" if isinstance(value, float) else str(value) for value in values)


def _flag(name: str, field: FieldInfo) -> Callable[[Any], Any]:
    flag, meaning = flag_name(name, field), flag_help(name, field)
    if field.annotation is bool:
        return click.option(flag, name, flag_value=not field.default, default=None, help=meaning)
    if field.annotation == bool | None:
        return click.option(flag, name, default=None, help=meaning)
    repeats = given_as(field).repeats
    return click.option(
        flag,
        name,
        type=_click_type(field.annotation, repeats),
        multiple=repeats,
        required=field.is_required(),
        metavar=field.examples[0] if field.examples else None,
        callback=lambda context, option, value: None if value == () else value,
        help=f"{meaning}  [default: {typed_default(field)}]" if typed_default(field) else meaning,
    )


def _click_type(kept_as: Any, repeats: bool) -> Any:
    if get_origin(kept_as) in (Union, UnionType) or (repeats and get_origin(kept_as) is tuple):
        kept_as = next(part for part in get_args(kept_as) if part is not NoneType)
    if get_origin(kept_as) is Literal:
        return click.Choice(get_args(kept_as))
    return kept_as if kept_as in (int, float) else str
