"""How often the rule for people who ignore the displays takes a real performer, and how often it finds such people."""

import argparse
import itertools

import numpy as np
import pandas as pd
from common import conclude

import numerosity
from numerosity.reading.tracking import who_ignores_the_displays

# The displays, and how often each is shown.
DESIGNS = {
    "1-15, 15 trials": (range(1, 16), 1),
    "1-15, 45 trials": (range(1, 16), 3),
    "1-15, 90 trials": (range(1, 16), 6),
    "1-15, 360 trials": (range(1, 16), 24),
    "1-4, 36 trials": (range(1, 5), 9),
    "5-9, 60 trials": (range(5, 10), 12),
    "12-24, 78 trials": (range(12, 25), 6),
    "10-40, 93 trials": (range(10, 41), 3),
    "8 only, 60 trials": ([8], 60),
}
OBSERVERS = ["scene", "number-line", "log-normal", "weber", "weber-time", "power", "two-process"]
IGNORERS = {
    "always 7": lambda shown, rng: np.full(shown.shape, 7),
    "random": lambda shown, rng: rng.integers(shown.min(), shown.max() + 1, shown.shape),
    "around 7": lambda shown, rng: rng.integers(5, 10, shown.shape),
}
MOST_TAKEN = 0.001


def as_trials(shown, said):
    people = np.repeat(np.arange(len(shown)), shown.shape[1]).astype(str)
    return pd.DataFrame({"participant": people, "numerosity": shown.ravel(), "response": said.ravel(), "count": 1})


def taken(trials):
    """Among a majority of flawless people, which is the hardest company: poor company lowers the bar."""
    flawless = np.tile([1, 15], (trials["participant"].nunique() + 1, 1))
    company = as_trials(flawless, flawless).assign(count=50, participant=lambda table: "flawless " + table.participant)
    return len(who_ignores_the_displays(pd.concat([trials.assign(count=1), company])))


def from_observers(displays, repeats, people, seed):
    design = {"numerosities": displays, "durations_ms": [50, 150, 450], "repeats": -(-repeats // 3)}
    # The scene model's default grid is for displays of up to 24.
    for model in OBSERVERS if max(displays) <= 24 else OBSERVERS[1:]:
        trials = numerosity.simulate("estimation", model=model, participants=people, seed=seed, **design)
        yield trials.groupby(["participant", "numerosity"]).head(repeats)


def poor_performers(shown, rng):
    """Weber fractions to 0.5, compression to a power of 0.6, and up to 40% guesses of either kind."""
    for guess in ("even", "small"):
        noise, power, guessing = (rng.uniform(*ends, (len(shown), 1)) for ends in [(0.15, 0.5), (0.6, 1), (0, 0.4)])
        counts = np.arange(1, shown.max() + 1)
        weights = counts ** (0.0 if guess == "even" else -2.0)
        guesses = rng.choice(counts, shown.shape, p=weights / weights.sum())
        estimates = np.rint(shown**power * 4 ** (1 - power) * rng.lognormal(0, noise, shown.shape)).clip(1)
        yield as_trials(shown, np.where(rng.random(shown.shape) < guessing, guesses, estimates))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=500, help="for each observer and design")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, rows = np.random.default_rng(options.seed), []
    for name, (displays, repeats) in DESIGNS.items():
        shown = np.tile(displays, (options.people, repeats))
        observers = [taken(each) for each in from_observers(displays, repeats, options.people, options.seed)]
        poor = [taken(each) for each in itertools.chain(*(poor_performers(shown, rng) for _ in range(3)))]
        people = options.people * (len(observers) + len(poor))
        found = {kind: taken(as_trials(shown, say(shown, rng))) / options.people for kind, say in IGNORERS.items()}
        counts = {"real people": people, "taken of observers": sum(observers), "taken of poor": sum(poor)}
        rows.append({"design": name, **counts, **found, "met": sum(observers + poor) < MOST_TAKEN * people})
    conclude(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
