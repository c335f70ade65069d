"""Answers that are no percepts: strays, which only a guess or a typo explains, and the guesses that hide nearer by."""

from typing import NamedTuple

import numpy as np

from .curves import CurveDesign, fit_free_curve

_LEAST_CERTAINTY = 0.95
_FARTHEST_SDS = 5
_NEAR_MISS = 2.5
# Fewer strays may be typos, and tell nothing of where guesses land.
_FEWEST_TO_SHOW_GUESSING = 3


class Doubts(NamedTuple):
    """Both have one value for each entry of the tally."""

    strays: np.ndarray
    guessed: np.ndarray  # The probability that the answer is no percept; 1 for a stray.


def find_doubts(design: CurveDesign, counts: np.ndarray) -> Doubts:
    """Judge the entries of the design's tally, whose counts before any discount are given."""
    curve, answers, response = fit_free_curve(design), design.habits.answers, design.tally.response
    as_guess = design.habits.guessed(curve.shares)
    as_percept = np.maximum(curve.probabilities - as_guess, 0).ravel()[design.place]
    cell, answer = np.divmod(design.place, answers.size)
    # The outer answers are open-ended, so the fit itself cannot see how far beyond them a response lies.
    mean = np.clip(design.terms @ curve.values, answers[0], answers[-1])[cell]
    beyond = np.abs(response - np.clip(response, answers[0], answers[-1])) > 1
    miss = np.abs(response - mean)
    far_beyond = beyond & (miss - 0.5 > _FARTHEST_SDS * curve.sd[cell])

    def judge(guesses: np.ndarray) -> Doubts:
        guessed = guesses[answer] / (guesses[answer] + as_percept)
        certain = guessed > _LEAST_CERTAINTY
        strays = (miss > _NEAR_MISS) & (certain | far_beyond)
        return Doubts(strays, np.where(strays | certain, 1, guessed))

    strays, guessed = judge(as_guess)
    if counts[strays].sum() < _FEWEST_TO_SHOW_GUESSING:
        # The shape of the guesses may then have been fitted to an odd percept or two.
        strays = judge(np.minimum(as_guess, as_guess.mean())).strays
        guessed = strays.astype(float)
    # A numerosity with nothing but such answers keeps them, or it would vanish from the results.
    others = np.isin(design.tally.numerosity, design.tally.numerosity[guessed < 1])
    return Doubts(strays & others, guessed * others)
