"""What a cumulative link fit says: percepts on the scale of the answers, and coefficients as R's ordinal has them."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, stdtrit

from .link import LinkFit
from .tally import Tally, midpoints

_TAIL = 0.025


class Perceived(NamedTuple):
    """One entry a numerosity. Where the answers only bound the percept, all but `lower` and `upper` are NaN."""

    perceived: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    se: np.ndarray  # The one behind the interval.
    se_trials: np.ndarray
    sd: np.ndarray
    sd_se: np.ndarray


class Coefficients(NamedTuple):
    """Rows of estimates and of standard errors. Beta and zeta are 0 at the lowest regular numerosity."""

    beta: np.ndarray
    zeta: np.ndarray
    thresholds: np.ndarray
    spacing: np.ndarray  # Of the first two thresholds.


def percepts(
    fit: LinkFit, tally: Tally, *, between_participants: bool, possible: np.ndarray | None = None
) -> Perceived:
    """The percepts, with 95% intervals that reflect trial-to-trial noise or also differences between participants."""
    found = np.full((3, 2, fit.numerosities.size), np.nan)
    found[:, :, fit.regular] = np.reshape(fit.estimate(lambda *parts: _on_answer_scale(fit, *parts)), (3, 2, -1))
    left = fit.information_left.reshape(2, -1)
    found[1:, :, fit.regular] /= [np.sqrt(left), left]
    (perceived, _), errors, clustered = found
    freedom = np.maximum(fit.counts.sum(axis=1) - 1, 1)
    se_trials = errors[0]
    if between_participants:
        people = np.array([tally.where(tally.numerosity == x).n_participants for x in fit.numerosities])
        errors = np.maximum(errors, clustered * np.sqrt(people / np.maximum(people - 1, 1)))
        freedom = np.where(people > 1, people - 1, freedom)
    margin = stdtrit(freedom, 1 - _TAIL) * errors[0]
    # Beyond an open-ended answer, a few errors are all that places the percept.
    lowest, highest = fit.answers[fit.modelled][[0, -1]]
    adrift = ((perceived < lowest - 0.5) | (perceived > highest + 0.5)) & (margin > 0.5)
    # So they do within the lowest answer, and in people who guess, those errors may be guesses.
    adrift |= fit.has_doubts & (perceived < lowest + 0.5)
    bounded = np.isnan(perceived) | adrift
    lower, upper = np.where(bounded, _median_bounds(fit, possible), [perceived - margin, perceived + margin])
    blank = np.where(bounded, np.nan, 1)
    return Perceived(perceived * blank, lower, upper, *blank * [errors[0], se_trials, found[0, 1], errors[1]])


def coefficients(fit: LinkFit) -> Coefficients:
    def relative(location: np.ndarray, log_scale: np.ndarray, cuts: np.ndarray) -> np.ndarray:
        origin, unit = (location[0], np.exp(log_scale[0])) if location.size else (np.nan, np.nan)
        spacing = cuts[1] - cuts[0] if cuts.size > 1 else np.nan
        return np.r_[(location - origin) / unit, log_scale - np.log(unit), (cuts - origin) / unit, spacing / unit]

    found = np.array(fit.estimate(relative)[:2])
    n_regular = fit.regular.sum()
    beta, zeta = np.full((2, 2, fit.numerosities.size), np.nan)
    beta[:, fit.regular], zeta[:, fit.regular], thresholds = np.split(found[:, :-1], [n_regular, 2 * n_regular], axis=1)
    return Coefficients(beta, zeta, thresholds, found[:, -1])


def _on_answer_scale(fit: LinkFit, location: np.ndarray, log_scale: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """Locations, then scales, read off a ruler on which each threshold lies midway between its two answers."""
    if fit.thresholds == "fixed":
        return np.concatenate([location, np.exp(log_scale)])
    marks = midpoints(fit.answers[fit.modelled])
    given = fit.counts[np.ix_(fit.regular, fit.modelled)] > 0
    points = location + np.outer([-1, 0, 1], np.exp(log_scale))
    # Only the thresholds among a numerosity's own answers are surely determined relative to it.
    first, last = given.argmax(axis=1), marks.size - 2 - given[:, ::-1].argmax(axis=1)
    left = np.clip((cuts + fit.reach[:, 1:-1] < points[:, :, None]).sum(axis=2) - 1, first, last)
    low, middle, high = marks[left] + (points - cuts[left]) * np.diff(marks)[left] / np.diff(cuts)[left]
    return np.concatenate([middle, (high - low) / 2])


def _median_bounds(fit: LinkFit, possible: np.ndarray | None) -> np.ndarray:
    """The span of the given answers that a sign test accepts as the median, and so as holding the mean percept."""
    up_to, onwards = fit.counts.cumsum(axis=1), fit.counts[:, ::-1].cumsum(axis=1)[:, ::-1]
    # Answers that may be guesses count in part.
    trials, fewer = np.ceil(up_to[:, -1:]).astype(int), np.ceil(np.minimum(up_to, onwards))
    accepted = (fit.counts > 0) & (bdtr(np.minimum(fewer, trials), trials, 0.5) > _TAIL)
    lowest, highest = fit.answers[accepted.argmax(axis=1)], fit.answers[::-1][accepted[:, ::-1].argmax(axis=1)]
    if possible is None:
        return np.array([lowest - 0.5, highest + 0.5])
    edges = midpoints(np.pad(possible, 1, "reflect", reflect_type="odd"))
    return np.array([edges[np.searchsorted(possible, lowest)], edges[np.searchsorted(possible, highest) + 1]])
