"""Answers so far from all others that only a lapse or a typo explains them."""

import numpy as np

from .curves import CurveDesign, fit_free_curve

_LEAST_CERTAINTY = 0.95
_FARTHEST_SDS = 5
_NEAR_MISS = 2.5


def find_strays(design: CurveDesign) -> np.ndarray:
    """Mark the stray entries of the design's tally."""
    curve, answers, response = fit_free_curve(design), design.habits.answers, design.tally.response
    lapsed = curve.shares[0] / answers.size / curve.probabilities.ravel()[design.place] > _LEAST_CERTAINTY
    # The outer answers are open-ended, so the fit itself cannot see how far beyond them a response lies.
    cell = design.place // answers.size
    mean = np.clip(design.terms @ curve.values, answers[0], answers[-1])[cell]
    beyond = np.abs(response - np.clip(response, answers[0], answers[-1])) > 1
    miss = np.abs(response - mean)
    return (miss > _NEAR_MISS) & (lapsed | (beyond & (miss - 0.5 > _FARTHEST_SDS * curve.sd[cell])))
