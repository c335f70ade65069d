"""The record that describes an observer: what it takes, what it can do, and what is reported of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from ..kernels.compiling import CAPACITY, LOCATE, MASS, callback
from ..kernels.packing import BY_MASS, LOG_LOGISTIC, LOG_NORMAL, NORMAL
from ..kernels.percepts import accuracy_limits
from ..parameters import GUESSING, Parameter
from .scene_nodes import STANDARD_NUMEROSITIES
from .scene_solver import Scene

# Each parameter's natural values, by name.
type Values = dict[str, np.ndarray]


class Predictions(NamedTuple):
    """An observer's probabilities for one numerosity, on a grid."""

    spreads: np.ndarray
    alphas: np.ndarray
    bits: np.ndarray
    values: np.ndarray  # along (spread, alpha, bits, outcome): the counts 1..cells, then the table's events


class Axes(NamedTuple):
    """The nodes of a table."""

    spreads: np.ndarray
    alphas: np.ndarray
    bits: np.ndarray


class Wanted(NamedTuple):
    """What a table is to hold. `read(numerosity, values)` turns counts and events into that numerosity's outcomes."""

    scene: Scene
    numerosities: Sequence[int]
    axes: Axes
    read: Callable[[int, np.ndarray], np.ndarray]


class Displays(NamedTuple):
    """Displays whose counts are to be drawn, each with its own values. The quantiles lie between 0 and 1."""

    numerosities: np.ndarray
    bits: np.ndarray
    values: Values
    quantiles: np.ndarray  # of the count
    other_quantiles: np.ndarray  # of whatever else is random


class ScenePredictions(Protocol):
    """A source of the scene model's predictions, such as the cache."""

    def __call__(self, scene: Scene, numerosities: Sequence[int]) -> Iterator[Predictions]: ...

    def __hash__(self) -> int: ...


class Measure(NamedTuple):
    """Something that is reported of a participant."""

    name: str
    description: str
    is_whole: bool = False  # whether it jumps between whole numbers
    counts_items: bool = False  # whether it is a number of items, which only displays of about that size can show


CAPACITY_MEASURE = Measure("bits", "capacity at this exposure, in bits")


@dataclass(frozen=True)
class Tabulated:
    """Probabilities that are interpolated on a grid of capacity and up to two parameters.

    `capacity(parameters, duration)` gives it, in `unit`. Every node of an axis is a multiple of its step.

    The last four fields spare work on large grids. `axes` gives the nodes before anything is solved. `extend` makes
    the wanted outcomes, along the spread axis, from `predictions` that lack that axis. `draw` gives counts directly.
    """

    capacity: Callable[..., float]
    predictions: Callable[[ScenePredictions, Scene, Sequence[int]], Iterator[Predictions]]
    bits_step: float = 0.1
    alpha_axis: Parameter | None = None
    spread_axis: Parameter | None = None
    events: tuple[str, ...] = ()  # what it gives the probabilities of, besides counts
    axes: Callable[[Scene, Sequence[int]], Axes] | None = None
    extend: Callable[[Iterator[Predictions], Wanted], Iterator[Predictions]] | None = None
    draw: Callable[[Scene, Displays], np.ndarray] | None = None
    is_smooth: bool = False  # whether every other node of the spread axis will do
    gives_counts: bool = True  # or else only events, and the counts' values are never read
    measure: Measure = CAPACITY_MEASURE  # under which capacity is reported
    unit: str = "bits"


class Percept(NamedTuple):
    """A percept of a common family, which is quicker than a mass function: a display is worked out only once.

    `locate(parameters, numerosity, duration, is_new, percept)` sets `percept[0]` to the mean and `percept[1]` to the
    sd, of the logarithm where the family says so. Unless `is_new`, only the numerosity differs from the last call, so
    notes that it left in `percept[3:8]` still hold.
    """

    family: Literal["normal", "log-normal", "log-logistic"]
    locate: Callable[..., None]


_FAMILIES = {"normal": NORMAL, "log-normal": LOG_NORMAL, "log-logistic": LOG_LOGISTIC}


class ClosedForm(NamedTuple):
    """Percepts that are Normal on some scale, so that two of them are compared with no grid.

    `fraction(parameters, duration)` gives w: the sd over the numerosity on the linear scale, or the sd on the log one.
    """

    scale: Literal["linear", "log"]
    fraction: Callable[..., float]
    cancels: tuple[Parameter, ...] = ()  # what a comparison cannot measure, and takes to be 1

    @property
    def definition(self) -> str:
        """Which of the literature's Weber fractions this is."""
        if self.scale == "linear":
            return (
                "the linear model (Halberda, Mazzocco & Feigenson, 2008), in which n items give a Normal percept "
                "with sd w * n, so that z = (n1 - n2) / (w * sqrt(n1^2 + n2^2))"
            )
        return (
            "the log-ratio model, in which the log of a percept is Normal with sd w, "
            "so that z = log(n1 / n2) / (w * sqrt(2))"
        )


class Viewing(NamedTuple):
    """The circumstances for which measures are wanted."""

    duration: float
    largest_display: int
    scene: Scene
    source: ScenePredictions


class Seen(NamedTuple):
    """What each participant was shown."""

    shortest: np.ndarray
    longest: np.ndarray
    numerosities: list[np.ndarray]


SUBITIZING_LIMIT = Measure("subitizing_limit", "items at which exact answers fall to 90%", counts_items=True)
SUBITIZING_ACCURACY = 0.9
_HIGHEST_LIMIT = 1000


@dataclass(frozen=True)
class Observer:
    """A model of one participant's percepts. Guessing, tasks, populations and inference are added elsewhere.

    Give `table`, `percept`, or `mass(parameters, numerosity, duration, lower, upper)`: the probability that the
    percept lies between `lower` and `upper`, which may be infinite. `parameters` holds natural values in the order
    listed here, and the function is compiled by numba.
    """

    name: str
    description: str
    citation: str
    parameters: tuple[Parameter, ...]
    mass: Callable[..., float] | None = None
    table: Tabulated | None = None
    needs_durations: bool = False
    with_one_duration: Observer | None = None  # what is fitted when there are not several durations
    has_cells: bool = False  # whether it sees a grid, whose size then gives its parameters their meaning
    largest_count: int | None = None  # of its prior, where that is not the number of cells
    saturation: Callable[[Scene, int], float] | None = (
        None  # the capacity past which more changes nothing for a display
    )
    derived: Callable[[Values, Viewing], dict[Measure, np.ndarray]] | None = None  # further measures to report
    cautions: Callable[[Values, Seen, Scene], dict[str, np.ndarray]] | None = None  # each with the draws that it fits
    methods: Callable[[Scene], str] | None = None  # what the methods paragraph adds to the description
    comparison: ClosedForm | None = None  # what serves in place of `mass` to say which of two displays is larger
    percept: Percept | None = None
    gist: str = ""  # the description without mathematics, for a page that lists several models
    subitizes: bool = False  # whether to report a subitizing limit; an observer with a table gives it in `derived`

    def __post_init__(self) -> None:
        names = [parameter.name for parameter in (*self.parameters, GUESSING)]
        if sum(each is not None for each in (self.mass, self.percept, self.table)) != 1:
            raise ValueError(f"Observer {self.name!r} needs either `mass` or `table` or `percept`.")
        if len(set(names)) < len(names):
            raise ValueError(f"The parameters of {self.name!r} need distinct names, other than {GUESSING.name}.")

    def capacity(self, values: Any, duration: Any) -> Any:
        """The capacity of a tabulated observer, from arrays of any kind by name."""
        assert self.table
        return self.table.capacity([values[parameter.name] for parameter in self.parameters], duration)

    def weber_fraction(self, values: Any, duration: Any) -> Any:
        """The w of a closed form, from arrays by name. The parameters that cancel need not be among them."""
        assert self.comparison
        return self.comparison.fraction([values.get(parameter.name) for parameter in self.parameters], duration)

    def measures(self, values: Values, viewing: Viewing) -> dict[Measure, np.ndarray]:
        """What follows from the parameters."""
        found = self.derived(values, viewing) if self.derived else {}
        if self.subitizes and not self.table:
            found[SUBITIZING_LIMIT] = self._subitizing_limit(values, viewing)
        if self.table and self.needs_durations:
            found[self.table.measure] = self.capacity(values, viewing.duration)
        return found

    @property
    def gives_counts(self) -> bool:
        """Whether it says how many items a display seems to have."""
        return self.table is None or self.table.gives_counts

    @property
    def has_grid(self) -> bool:
        """Whether its percepts end at the number of cells."""
        return self.has_cells or bool(self.table and not self.largest_count)

    @property
    def family(self) -> int:
        return _FAMILIES[self.percept.family] if self.percept else BY_MASS

    def address(self) -> int:
        """That of its compiled function, which holds only in this process."""
        function: Callable[..., Any] | None
        function, signature = self.mass, MASS
        if self.table:
            function, signature = self.table.capacity, CAPACITY
        elif self.percept:
            function, signature = self.percept.locate, LOCATE
        return callback(function, signature, len(self.parameters)).address

    def on_own_scale(self, percepts: np.ndarray) -> np.ndarray:
        """Bounds of percepts, as the kernels take them."""
        if self.family not in (LOG_NORMAL, LOG_LOGISTIC):
            return percepts
        return np.log(percepts, out=np.full(percepts.shape, -np.inf), where=percepts > 0)

    def _subitizing_limit(self, values: Values, viewing: Viewing) -> np.ndarray:
        arrays = np.broadcast_arrays(*(values[parameter.name] for parameter in self.parameters))
        rows = np.stack(arrays, axis=-1, dtype=float).reshape(-1, len(arrays))
        largest = min(max(STANDARD_NUMEROSITIES, viewing.largest_display), _HIGHEST_LIMIT)
        edges = self.on_own_scale(np.r_[-np.inf, np.arange(1, largest + 1) + 0.5])
        found = accuracy_limits(self.family, self.address(), rows, float(viewing.duration), edges, SUBITIZING_ACCURACY)
        return found.reshape(arrays[0].shape)
