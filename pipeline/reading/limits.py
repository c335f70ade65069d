"""How much input is accepted."""

from ..support.errors import InputError

MOST_BYTES = 2**30
MOST_TRIALS = 5_000_000
MOST_PARTICIPANTS = 10_000
MOST_CELLS = 400
MOST_ITEMS = 10_000
DEFAULT_CELLS = 49


def limit_bytes(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{what}: {size:,} bytes is above the limit of 1 GB of input. Analyse it in parts.")


def limit_trials(trials: float, remedy: str) -> None:
    if trials > MOST_TRIALS:
        raise InputError(f"The data hold more than the limit of {MOST_TRIALS:,} trials. {remedy}")


def limit_participants(participants: int) -> None:
    if participants > MOST_PARTICIPANTS:
        raise InputError(
            f"The data hold more than the limit of {MOST_PARTICIPANTS:,} participants. "
            "See that --column participant=NAME names the right column, or select some with --keep."
        )
