"""The options that name users' own code. Checking one runs its file, so they import the registry only then."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from ..support.errors import InputError
from ..support.options import Given, Options, listed, option


def _model_name(model: Any) -> str:
    if isinstance(model, str | Path):
        return str(model)
    from .observers import register_observer

    if not hasattr(model, "parameters"):
        raise ValueError("give a model's name, a file or an Observer")
    return register_observer(model).name


def _registered(given: Any) -> list[str]:
    for file in (each for each in listed(given) if isinstance(each, str | Path)):
        if not str(file).endswith(".py"):
            raise InputError(
                f"--task and --observer name a Python file of your own, and {file} is none. "
                "To choose among those built in, give --set task=NAME or --model NAME."
            )
    from .own import register

    return [register(each).name for each in listed(given)]


_MODEL, _OWN_CODE = BeforeValidator(_model_name), BeforeValidator(_registered)
ModelName = Annotated[str, _MODEL, Given("str | Path | Observer")]
ModelNames = Annotated[
    tuple[Annotated[str, _MODEL], ...],
    BeforeValidator(listed),
    Given("str | Path | Observer | Sequence[str | Path | Observer]", repeats=True),
]


class OwnTasks(Options):
    task: Annotated[tuple[str, ...], _OWN_CODE, Given("str | Path | Task | Sequence[str | Path | Task]", True)] = (
        option((), "A file that defines a task of your own.", "FILE.py")
    )


class OwnCode(OwnTasks):
    observer: Annotated[
        tuple[str, ...], _OWN_CODE, Given("str | Path | Observer | Sequence[str | Path | Observer]", True)
    ] = option((), "A file that defines an observer of your own.", "FILE.py")
