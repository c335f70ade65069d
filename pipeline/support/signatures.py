"""Public functions, whose keywords and help come from their record of options."""

import inspect
import textwrap
from collections.abc import Callable
from functools import wraps
from inspect import Parameter
from typing import Any

from .options import Options, given_as

_ANY_KEYWORD = Parameter("unknown", Parameter.VAR_KEYWORD)


def takes_options[Result](*first: str) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Replace a function's parameter `options` by a keyword for each of its fields.

    The options named in `first` can also be given by position, before the function's own parameters.
    """

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        own = inspect.signature(function)
        kind = own.parameters["options"].annotation
        shown = _spelt_out(own, kind, first)
        # An unknown keyword must reach the record of options, whose refusal suggests the nearest.
        is_open = any(parameter.kind == Parameter.VAR_KEYWORD for parameter in own.parameters.values())
        lenient = shown if is_open else shown.replace(parameters=[*shown.parameters.values(), _ANY_KEYWORD])

        @wraps(function)
        def public(*arguments: Any, **keywords: Any) -> Result:
            given = lenient.bind(*arguments, **keywords).arguments
            chosen = {name: given.pop(name) for name in kind.model_fields if name in given}
            given["options"] = kind.of(**chosen, **given.pop(_ANY_KEYWORD.name, {}))
            call = inspect.BoundArguments(own, given)
            return function(*call.args, **call.kwargs)

        public.__signature__ = shown  # type: ignore[attr-defined]
        public.__annotations__ = {name: parameter.annotation for name, parameter in shown.parameters.items()}
        public.__annotations__["return"] = shown.return_annotation
        public.__doc__ = f"{inspect.getdoc(function)}\n\nArgs:\n{_meanings(kind)}"
        return public

    return decorate


def _spelt_out(own: inspect.Signature, kind: type[Options], first: tuple[str, ...]) -> inspect.Signature:
    options = {
        name: Parameter(
            name,
            Parameter.POSITIONAL_OR_KEYWORD if name in first else Parameter.KEYWORD_ONLY,
            default=Parameter.empty if field.is_required() else field.default,
            annotation=given_as(field).type,
        )
        for name, field in kind.model_fields.items()
    }
    leading = [options.pop(name) for name in first]
    others = [parameter for name, parameter in own.parameters.items() if name != "options"]
    in_order = sorted([*leading, *others, *options.values()], key=lambda parameter: parameter.kind)
    return own.replace(parameters=in_order)


def _meanings(kind: type[Options]) -> str:
    lines = (f"{name}: {field.description}" for name, field in kind.model_fields.items())
    return "\n".join(textwrap.fill(line, 112, initial_indent=" " * 4, subsequent_indent=" " * 8) for line in lines)
