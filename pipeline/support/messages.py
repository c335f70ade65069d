"""Messages and progress, on standard error."""

import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console

_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_silent = ContextVar("silent", default=False)
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_LOG_LINES = 5


def say(message: str) -> None:
    if not _silent.get():
        # Messages quote users' files, whose bytes must not steer the terminal.
        _console.print(_CONTROL_CHARACTERS.sub("?", message))


@contextmanager
def silence() -> Iterator[None]:
    """Hide the messages of inner steps, such as each of a study's fits."""
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)


@contextmanager
def progress(title: str) -> Iterator[Callable[[str], None]]:
    """Announce a long step, and yield a function that says how far it has got."""
    say(f"{title} ...")
    if _console.is_terminal and not _silent.get():
        from rich.text import Text

        with _console.status("") as status:
            yield lambda state: status.update(Text(state))
        return
    # Read now, because threads that report progress do not inherit it.
    last_line = math.inf if _silent.get() else time.monotonic()

    def log(state: str) -> None:
        nonlocal last_line
        if time.monotonic() - last_line > _SECONDS_BETWEEN_LOG_LINES:
            last_line = time.monotonic()
            say(f"  {state}")

    yield log
