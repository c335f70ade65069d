"""The probit cumulative link model, with a location and a scale for each numerosity, by maximum likelihood."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import coo_array
from scipy.special import log_ndtr, xlogy

from .percepts import standard_mass
from .tally import Tally, midpoints

type Thresholds = Literal["fixed", "equidistant", "flexible"]

_LISTED_ANSWERS = 2_000
_MOST_STEPS = 500
_FLAT = 1e-10


class LinkFit(NamedTuple):
    """A fit. Only `regular` numerosities have parameters: the others' answers can be matched exactly, in a limit."""

    thresholds: Thresholds
    numerosities: np.ndarray
    answers: np.ndarray  # The first and last are open-ended.
    counts: np.ndarray  # (numerosity, answer)
    regular: np.ndarray
    modelled: np.ndarray  # The answers that the thresholds lie between.
    reach: np.ndarray  # See _reach.
    parameters: np.ndarray  # Locations, log scales, then thresholds.
    information: np.ndarray  # Observed, of the free parameters, which come first.
    participant_scores: np.ndarray
    log_likelihood: float
    converged: bool
    has_doubts: bool  # Whether some answers count only in part.
    # The share of the information on each location and log scale that is left, not knowing which answers were guesses.
    information_left: np.ndarray

    def unpack(self, parameters: np.ndarray) -> list[np.ndarray]:
        return np.split(parameters, self.regular.sum() * np.array([1, 2]))

    def probabilities(self) -> np.ndarray:
        """The fitted probability of each answer to each numerosity."""
        location, log_scale, cuts = self.unpack(self.parameters)
        z = (np.pad(cuts, 1) + self.reach - location[:, None]) / np.exp(log_scale[:, None])
        fitted = self.counts / self.counts.sum(axis=1, keepdims=True)
        fitted[np.ix_(self.regular, self.modelled)] = standard_mass(z[:, :-1], z[:, 1:])
        return fitted

    def estimate(self, quantities: Callable[..., np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A function of locations, log scales and thresholds, with its standard errors by the delta method.

        The first errors take trials as independent, the second only participants. All three are NaN for a
        quantity that the data do not determine.
        """
        value = quantities(*self.unpack(self.parameters))
        steps = 1e-6 * np.eye(len(self.information), self.parameters.size)
        ends = [[quantities(*self.unpack(self.parameters + way * step)) for step in steps] for way in (1, -1)]
        size, curvature, axes = _principal_axes(self.information)
        slopes = axes.T @ (np.subtract(ends[0], ends[1]).reshape(len(steps), value.size) / 2e-6 / size[:, None])
        variance = (slopes**2 / curvature[:, None]).sum(axis=0)
        influence = self.participant_scores / size @ axes @ (slopes / curvature[:, None])
        undetermined = (variance > 1e6) | ((slopes[curvature <= _FLAT] ** 2).sum(axis=0) / _FLAT > variance / 2)
        blank = np.where(undetermined | (not self.converged), np.nan, 1)
        return value * blank, np.sqrt(variance) * blank, np.linalg.norm(influence, axis=0) * blank


class _Cells(NamedTuple):
    """The pairs of a regular numerosity and an answer that occur."""

    row: np.ndarray
    answer: np.ndarray
    trials: np.ndarray
    n_rows: int
    reach: np.ndarray  # Of the lower and the upper threshold.


def fit_link(
    tally: Tally, thresholds: Thresholds = "fixed", possible: np.ndarray | None = None, guessed: np.ndarray | float = 0
) -> LinkFit:
    """Fit the model. As in R's ordinal, only fixed thresholds know of answers that nobody gave.

    `guessed` is each entry's probability of being a guess, and the entry counts for that much less.
    """
    tally = tally._replace(count=tally.count * (1 - guessed))
    numerosities, row = np.unique(tally.numerosity, return_inverse=True)
    answers = np.unique(tally.response)
    if thresholds == "fixed":
        known = np.r_[:_LISTED_ANSWERS, answers - 1, answers + 1] if possible is None else possible
        answers = np.union1d(answers, known[(known > answers[0]) & (known < answers[-1])])
    column = np.searchsorted(answers, tally.response)
    counts = tally.table(row, column, (numerosities.size, answers.size))
    regular, modelled = _estimable(counts > 0, thresholds == "flexible")
    exact = counts[~regular]
    matched = xlogy(exact, exact / exact.sum(axis=1, keepdims=True)).sum()

    table = counts[np.ix_(regular, modelled)]
    reach = _reach(table > 0, thresholds == "flexible")
    rows, given = np.nonzero(table)
    cells = _Cells(rows, given, table[table > 0], len(table), sliding_window_view(reach, 2, 1)[table > 0].T)
    positions = answers.astype(float) if thresholds == "fixed" else np.arange(modelled.sum(), dtype=float)
    mean = table @ positions / table.sum(axis=1)
    variance = (table * (positions - mean[:, None]) ** 2).sum(axis=1) / table.sum(axis=1)
    start = np.concatenate([mean, np.log(variance + 0.05) / 2, midpoints(positions)])
    n_free = start.size if thresholds == "flexible" else 2 * len(table)
    parameters, converged = _maximise(cells, start, n_free)

    log_likelihood, scores, information = _likelihood(cells, parameters, n_free)
    doubt = tally._replace(count=tally.count * guessed).table(row, column, counts.shape)
    squares = scores[:, : 2 * len(table)] ** 2
    is_cell = (counts > 0) & regular[:, None]
    lost = doubt[is_cell] @ squares / np.maximum(cells.trials @ squares, 1e-300)
    cell_of = np.full(counts.shape, len(scores))
    cell_of[is_cell] = np.arange(len(scores))
    by_participant = tally.sum_by_participant(cell_of[row, column], np.vstack([scores, np.zeros(n_free)]))
    return LinkFit(
        thresholds,
        numerosities,
        answers,
        counts,
        regular,
        modelled,
        reach,
        parameters,
        information,
        by_participant,
        float(log_likelihood + matched),
        converged,
        bool(doubt.any()),
        1 - lost,
    )


def _estimable(given: np.ndarray, flexible: bool) -> tuple[np.ndarray, np.ndarray]:
    """The numerosities whose likelihood has a finite maximum, and the answers to keep for them.

    One answer, or two adjacent ones, send the scale to zero; the two open-ended ones alone send it to infinity.
    """
    regular, modelled = np.ones(len(given), bool), np.ones(given.shape[1], bool)
    while regular.any():
        kept = given[:, modelled]
        adjacent = (kept & np.roll(kept, 1, axis=1)).any(axis=1)
        still = regular & (kept.sum(axis=1) > np.where(adjacent, 2, 1))
        if np.array_equal(still, regular):
            break
        regular = still
        if flexible and regular.any():
            modelled = given[regular].any(axis=0)
    return regular, modelled


def _reach(given: np.ndarray, flexible: bool) -> np.ndarray:
    """What to add to each threshold, the two open ends included, as each numerosity sees it: 0 or an infinity.

    Flexible thresholds push apart without limit any runs of numerosities whose answers do not overlap.
    """
    answered_up_to, answered_from = given.cumsum(axis=1) > 0, given[:, ::-1].cumsum(axis=1)[:, ::-1] > 0
    spanned = np.pad(answered_up_to[:, :-1] & answered_from[:, 1:] | (not flexible), ((0, 0), (1, 1)))
    run = np.r_[0, np.cumsum(~(spanned[:, :-1] & spanned[:, 1:]).any(axis=0))]
    away = run - run[spanned.argmax(axis=1), None]
    return np.where(away == 0, 0, np.copysign(np.inf, away))


def _likelihood(cells: _Cells, parameters: np.ndarray, n_free: int) -> tuple[float, np.ndarray, np.ndarray]:
    """The log-likelihood, the score of one trial in each cell, and the observed information."""
    location, log_scale, cuts = np.split(parameters, [cells.n_rows, 2 * cells.n_rows])
    precision = np.exp(-log_scale)[cells.row]
    bounds = np.pad(cuts, 1)[[cells.answer, cells.answer + 1]] + cells.reach
    z = (bounds - location[cells.row]) * precision
    # In logarithms and from the nearer tail, since a typo can lie hundreds of scales away.
    far, near = log_ndtr(np.where(z[0] > 0, -z[::-1], z))
    log_mass = near + np.log(-np.expm1(far - near))
    pull = np.exp(-0.5 * z * z - log_mass) / np.sqrt(2 * np.pi) * [[-1], [1]]
    z = np.where(np.isfinite(z), z, 0)

    # Derivatives in a cell's own four parameters: location, log scale, lower and upper threshold.
    first = np.zeros((2, z.shape[1], 4))
    first[:, :, 0], first[:, :, 1], first[0, :, 2], first[1, :, 3] = -precision, -z, precision, precision
    score = np.einsum("sc,sci->ci", pull, first)
    local = np.einsum("sc,sci,scj->cij", pull * z, first, first) + score[:, :, None] * score[:, None, :]
    local[:, 1, :] += score
    local[:, [0, 2, 3], 1] += score[:, [0, 2, 3]]

    lower = 2 * cells.n_rows + cells.answer - 1
    # What is not free, an open end included, lands in a spare last place or has no derivative.
    own = np.minimum(np.column_stack([cells.row, cells.n_rows + cells.row, lower, lower + 1]), n_free)
    scores = np.zeros((len(own), n_free + 1))
    np.add.at(scores, (np.arange(len(own))[:, None], own), score)
    pairs = (np.repeat(own, 4, axis=1).ravel(), np.tile(own, 4).ravel())
    information = coo_array(((cells.trials[:, None, None] * local).ravel(), pairs), (n_free + 1,) * 2).toarray()
    return float(cells.trials @ log_mass), scores[:, :-1], information[:-1, :-1]


def _principal_axes(information: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each parameter's unit, and the curvatures and axes in those units. Flexible thresholds leave flat axes."""
    size = np.sqrt(np.maximum(np.abs(np.diag(information)), 1e-30))
    curvature, axes = np.linalg.eigh(information / np.outer(size, size))
    return size, np.maximum(np.abs(curvature), _FLAT), axes


def _maximise(cells: _Cells, parameters: np.ndarray, n_free: int) -> tuple[np.ndarray, bool]:
    """Newton's method, damped whenever a step fails to climb or puts thresholds out of order."""
    # On 50 reference and real tallies, SciPy's trust-exact reached the same heights in 1.3 (fixed thresholds) to 2.9
    # (flexible) times the CPU time. Its Newton-CG failed to converge in 20 of the 150 fits, and this in 1.
    height, scores, information = _likelihood(cells, parameters, n_free)
    damping = 1e-3
    for _ in range(_MOST_STEPS):
        size, curvature, axes = _principal_axes(information)
        slope = cells.trials @ scores / size @ axes
        if np.sum(slope**2 / (curvature + 1e-6)) < 1e-12 * max(1, abs(height) / 1e3):
            return parameters, True
        for _ in range(30):
            trial = parameters.copy()
            trial[:n_free] += axes @ (slope / (curvature + damping)) / size
            with np.errstate(all="ignore"):
                found = _likelihood(cells, trial, n_free)
            if found[0] >= height - 1e-13 * abs(height) and np.isfinite(found[2]).all():
                parameters, (height, scores, information), damping = trial, found, max(damping / 10, 1e-8)
                break
            damping *= 10
    return parameters, False
