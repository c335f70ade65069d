"""Participants whose counts ignore the displays.

The rule uses no model, so every model of a comparison keeps the same people. It asks for positive evidence: no sign
that the answers follow the displays, in trials that would have shown it even for a poor performer.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..support.errors import InputError
from ..support.wording import some
from .account import Account
from .statements import participants_were

# A sign of following the displays, in standard errors above shuffled answers, and the sum of two weaker ones.
_SIGN, _TWO_SIGNS = 2.3, 3.2
# How near an answer is to be a hit, on the log scale.
_NEAR = 0.3
# A poor performer: this noise on the log scale, this share of guesses, and this share of the others' correlation.
_POOR_NOISE, _POOR_GUESSING, _POOR_SHARE = 0.8, 0.15, 0.7
# By how many standard errors a correlation must fall short of the poor performer's.
_SHORTFALL = 3.7
# The standard deviation of log displays that is needed to judge varied answers, and one repeated answer.
_WIDE, _WIDE_FOR_ONE_ANSWER = 0.35, 0.2
_FEWEST_TRIALS, _FEWEST_FOR_ONE_ANSWER = 25, 15
_SHARE_OF_ONE_ANSWER, _FEWEST_DISPLAYS = 0.9, 3


def leave_out_ignorers(trials: pd.DataFrame, responses: Sequence[int] | None, account: Account) -> pd.DataFrame:
    ignorers = who_ignores_the_displays(trials, responses)
    if not ignorers:
        return trials
    theirs = trials["participant"].isin(ignorers)
    if trials.loc[~theirs, "response"].isna().all():
        raise InputError(
            f"The estimates of {some(ignorers)} do not rise with the number of items shown, and there is nobody "
            "else's to analyse. See that numerosity and response are the right columns. To analyse these trials "
            "anyway, give --keep-everyone."
        )
    account.leave_out(trials.index[theirs], "the participant's estimates ignore the displays")
    account.statements.exclude(
        trials[theirs],
        lambda rows: (
            f"{participants_were(rows)} left out, because their estimates did not rise with the number of items shown."
        ),
        "To keep them, give --keep-everyone.",
    )
    return trials[~theirs]


def who_ignores_the_displays(trials: pd.DataFrame, responses: Sequence[int] | None = None) -> list[str]:
    """Judges the trials whose answer is a count."""
    tally = trials.groupby(["participant", "numerosity", "response"], sort=False)["count"].sum().reset_index()
    if tally.empty:
        return []
    if responses:  # Displays that call for the same answer are one display.
        possible = np.sort([answer for answer in responses if answer > 0])
        tally["numerosity"] = possible[np.searchsorted((possible[1:] + possible[:-1]) / 2, tally["numerosity"])]
    people = _describe(tally)
    rise = people["correlation"] * np.sqrt(people["trials"] - 1)
    follows = rise > _SIGN
    poor = (1 - _POOR_GUESSING) * people["spread"] / np.hypot(people["spread"], _POOR_NOISE)
    if follows.any():
        poor = poor.clip(upper=_POOR_SHARE * people.loc[follows, "correlation"].median())
    gap = np.arctanh(poor) - np.arctanh(people["correlation"].clip(-0.99, 0.99))
    shortfall = gap * np.sqrt((people["trials"] - 3).clip(lower=0))
    falls_short = (shortfall > _SHORTFALL) & (people["spread"] >= _WIDE) & (people["trials"] >= _FEWEST_TRIALS)
    has_one_answer = (
        (people["commonest"] >= _SHARE_OF_ONE_ANSWER * people["trials"])
        & (people["spread"] >= _WIDE_FOR_ONE_ANSWER)
        & (people["displays"] >= _FEWEST_DISPLAYS)
        & (people["trials"] >= _FEWEST_FOR_ONE_ANSWER)
    )
    suspects = tally[tally["participant"].isin(people.index[~follows & (falls_short | has_one_answer)])]
    hits = {str(name): _excess_of_hits(own) for name, own in suspects.groupby("participant", sort=False)}
    return [name for name, excess in hits.items() if excess <= _SIGN and excess + rise[name] <= _TWO_SIGNS]


def _describe(tally: pd.DataFrame) -> pd.DataFrame:
    """Each person's trials, spread of displays, rank correlation, and trials with their commonest answer."""
    person, names = pd.factorize(tally["participant"])
    count = tally["count"].to_numpy(float)
    trials = np.bincount(person, count)

    def covariance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        first, second = (each - (np.bincount(person, count * each) / trials)[person] for each in (first, second))
        return np.bincount(person, count * first * second) / trials

    def ranks_and_ties(column: str) -> tuple[np.ndarray, pd.Series]:
        groups = pd.Series(count).groupby([person, tally[column].to_numpy()])
        ties = groups.sum()
        return (ties.groupby(level=0).cumsum() - ties / 2).to_numpy()[groups.ngroup()], ties

    (shown, displays), (said, ties) = ranks_and_ties("numerosity"), ranks_and_ties("response")
    scale = np.sqrt(covariance(shown, shown) * covariance(said, said))
    logs = np.log(tally["numerosity"].to_numpy(float))
    columns = {
        "trials": trials,
        "displays": displays.groupby(level=0).size().to_numpy(),
        "spread": np.sqrt(covariance(logs, logs)),
        "correlation": np.divide(covariance(shown, said), scale, out=np.zeros(len(names)), where=scale > 0),
        "commonest": ties.groupby(level=0).max().to_numpy(),
    }
    return pd.DataFrame(columns, names)


def _excess_of_hits(own: pd.DataFrame) -> float:
    """Answers near the display, in standard errors above shuffled answers. It shows the skill of a frequent guesser."""
    table = own.pivot_table("count", "numerosity", "response", "sum", fill_value=0)
    counts = table.to_numpy(float)
    trials = counts.sum()
    shown, said = counts.sum(axis=1) / trials, counts.sum(axis=0) / trials
    distance = np.log(table.index.to_numpy(float)[:, None] / table.columns.to_numpy(float))
    hit = np.exp(-((distance / _NEAR) ** 2) / 2)
    hit = hit - shown @ hit - (hit @ said)[:, None] + shown @ hit @ said
    # Hoeffding's variance of a sum over all pairings.
    variance = trials**2 / (trials - 1) * (shown @ hit**2 @ said)
    return float((counts * hit).sum() / np.sqrt(variance)) if variance > 1e-12 else 0.0
