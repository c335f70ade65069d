"""The layouts of Cheyette and colleagues' own files, all of which have many rows a trial."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from .cells import each, number, plain
from .names import key

type Columns = Callable[[str], np.ndarray]


@dataclass(frozen=True)
class Derived:
    """A tidy column that is worked out from a file's own."""

    description: str
    compute: Callable[[Columns], np.ndarray]


@dataclass(frozen=True)
class PublishedLayout:
    name: str
    columns: dict[str, str]
    trial: tuple[str, ...]
    details: tuple[str, ...]
    """Further columns that mark the layout, and are not conditions."""
    keep: dict[str, str] = field(default_factory=dict)
    derived: dict[str, Derived] = field(default_factory=dict)
    grid: tuple[str, int] | None = None
    """The column that gives the grid's size, and the power that turns it into cells."""

    @property
    def header(self) -> set[str]:
        return {*self.columns.values(), *self.trial, *self.details, *self.keep}


def _task(columns: Columns) -> np.ndarray:
    return np.where(each(columns("trial_type"), plain, object) == "estimation", "estimation", "localization")


def _found_the_change(columns: Columns) -> np.ndarray:
    changed, guessed = (
        np.array([each(columns(f"{cell}_{axis}"), number) for axis in ("row", "col")]) for cell in ("change", "guess")
    )
    answered = np.isfinite(changed + guessed).all(axis=0)
    return np.where(answered, np.where((changed == guessed).all(axis=0), "1", "0"), "")


_ESTIMATES = {"participant": "pid", "numerosity": "n_shown", "response": "n_guess"}
LAYOUTS = (
    PublishedLayout(
        "Experiment 3 of Cheyette, Wu & Piantadosi (2024), one row for each filled cell",
        {**_ESTIMATES, "numerosity": "n", "duration_ms": "exp_dur", "change": "direction"},
        trial=("trial_type", "trial_id"),
        details=("cell_row", "cell_col", "change_row", "change_col", "guess_row", "guess_col"),
        keep={"phase": "TEST"},
        derived={
            "task": Derived("from trial_type", _task),
            "correct": Derived("whether the guessed cell is the changed cell", _found_the_change),
        },
        grid=("n_cells", 1),
    ),
    PublishedLayout(
        "Experiment 2 of Cheyette, Wu & Piantadosi (2024), one row for each cell",
        {**_ESTIMATES, "duration_ms": "dur"},
        trial=("trial_id",),
        details=("row", "col", "in_array"),
        grid=("n_cell", 2),
    ),
    PublishedLayout(
        "Cheyette & Piantadosi (2020), one row for each dot",
        {**_ESTIMATES, "duration_ms": "exp_dur"},
        trial=("trial_id",),
        details=("prez_num", "loc_x", "loc_y"),
        keep={"cond": "DURATION"},
    ),
)


def recognise(titles: Iterable[str]) -> PublishedLayout | None:
    keys = set(map(key, titles))
    return next((layout for layout in LAYOUTS if layout.header <= keys), None)
