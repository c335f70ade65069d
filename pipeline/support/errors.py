"""What can go wrong that a user can put right."""

import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """Bad input or usage. The message gives the place, the cause and the remedy; the command exits with 2."""


class ConvergenceWarning(UserWarning):
    """A fit's chains did not converge; the command exits with 3."""


def warn_unconverged(message: str) -> None:
    """Give a ConvergenceWarning that points at the user's own line."""
    warnings.warn(message, ConvergenceWarning, stacklevel=2, skip_file_prefixes=(str(Path(__file__).parent.parent),))


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices, with the nearest one suggested."""
    choices = list(choices)
    nearest = get_close_matches(name, choices, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} The choices are: {', '.join(choices)}.")
