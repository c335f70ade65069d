"""How often the test for one process says "several", on simulated observers with one process and with two.

Prints CSV, and exits with 1 if a scenario misses its target.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

import click
import numpy as np
from threadpoolctl import threadpool_limits

from numerosity import simulate
from numerosity.models.enumeration.analysis import LinkSettings, analyse, verdicts
from numerosity.models.enumeration.percepts import Rule, draw_percepts, nearest_answer
from numerosity.models.enumeration.tally import Tally

MOST_FALSE_ALARMS = 0.08
LEAST_POWER = 0.9
LARGEST = 12
CROSSING = 4
VAST = 1_000_000  # Trials. Scenarios of this size get a tenth of the data sets.

# From percepts, their nearest answers, and the answers that a second look would give.
type Liking = Callable[[np.ndarray, np.ndarray, np.ndarray, np.random.Generator], np.ndarray]
# From the numerosities shown, a guess for each trial.
type Guess = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def counted(*columns: np.ndarray) -> Tally:
    """Count like trials, given their participants, numerosities and answers."""
    shape = [column.max() + 1 for column in columns]
    counts = np.bincount(np.ravel_multi_index(columns, shape))
    return Tally(*np.unravel_index(np.flatnonzero(counts), shape), counts[counts > 0])


def wider_evens(percepts, answers, again, rng):
    """Each even answer takes 0.15 from both its neighbours' spans."""
    moved = (answers % 2 == 1) & (np.abs(percepts - answers) > 0.35)
    return answers + moved * np.sign(percepts - answers).astype(int)


def either_even(percepts, answers, again, rng):
    return answers + (answers % 2) * rng.choice([-1, 0, 1], answers.size, p=[0.15, 0.7, 0.15])


def up_to_even_from_7(percepts, answers, again, rng):
    return answers + (answers % 2) * (answers >= 7) * (rng.random(answers.size) < 0.3)


def fives(percepts, answers, again, rng):
    return np.where((answers > 2) & (rng.random(answers.size) < 0.3), 5 * np.rint(answers / 5), answers).astype(int)


def second_thoughts(percepts, answers, again, rng):
    """40% of odd answers give way to a second look. None of the fitted habits has this form."""
    return np.where((answers % 2 == 1) & (rng.random(answers.size) < 0.4), again, answers)


def count_prior(shown, rng):
    counts = np.arange(1, 50)
    return rng.choice(counts, shown.size, p=counts**-2.0 / np.sum(counts**-2.0))


def evenly(first, last):
    return lambda shown, rng: rng.integers(first, last + 1, shown.size)


evenly_to_15 = evenly(1, 15)


def among_those_shown(shown, rng):
    blurred = nearest_answer(rng.permutation(shown) * rng.lognormal(0, 0.35, shown.size))
    return np.where(rng.random(shown.size) < 0.9, blurred, count_prior(shown, rng))


@dataclass(frozen=True)
class Scenario:
    """Each process is (k, exponent), for a percept with mean k * x**exponent and variance 0.1 x."""

    processes: tuple[tuple[float, float], ...]
    trials: int = 100  # For each numerosity, participant and duration.
    participants: int = 1
    durations: int = 1
    perfect_up_to: int = 0
    precise_up_to: int = 0  # Without noise, but with each participant's bias.
    lapses: float = 0
    guess: Guess = evenly_to_15
    weber: float = 0  # If given, percepts are log-normal around the curve, with this SD of their logarithm.
    typo: bool = False
    liking: Liking | None = None
    exponent_sd: float = 0
    quirk_sd: float = 0  # Of a participant's own bias at each numerosity.
    reading: Rule = "larger-mean"

    def data_sets(self, rng: np.random.Generator) -> Iterator[list[Tally]]:
        while True:
            yield self.simulate(rng)

    def simulate(self, rng: np.random.Generator) -> list[Tally]:
        x, person = np.meshgrid(
            np.arange(1, LARGEST + 1), np.arange(self.participants).repeat(self.trials), indexing="ij"
        )
        x, person = x.ravel(), person.ravel()
        gain, noise, bend = rng.standard_normal((3, self.participants))[:, person] * (self.participants > 1)
        quirks = rng.normal(0, self.quirk_sd, (self.participants, LARGEST))[person, x - 1]
        means = np.array([k * x ** (power + self.exponent_sd * bend) for k, power in self.processes])
        means, sds = means * np.exp(0.1 * gain) + quirks, np.sqrt(0.1 * x) * np.exp(0.2 * noise)
        if self.weber:
            means, sds = np.log(means), self.weber * np.exp(0.2 * noise)
        sds = np.where(x <= self.precise_up_to, 0.05, sds)
        return [counted(person, x, self._answers(x, means, sds, rng)) for _ in range(self.durations)]

    def _answers(self, x: np.ndarray, means: np.ndarray, sds: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        percepts, again = (draw_percepts(means, sds, rng, self.reading) for _ in range(2))
        if self.weber:
            percepts, again = np.exp(percepts), np.exp(again)
        answers = nearest_answer(percepts)
        if self.liking:
            answers = np.maximum(self.liking(percepts, answers, nearest_answer(again), rng), 1)
        answers = np.where(x <= self.perfect_up_to, x, answers)
        answers = np.where(rng.random(x.size) < self.lapses, self.guess(x, rng), answers)
        if self.typo:
            answers[np.argmax(x == 5)] = 55
        return answers


@dataclass(frozen=True)
class BuiltIn:
    """What `numerosity simulate estimation --model` gives at one duration. Each of these models is one process."""

    model: str
    trials: int = 100
    participants: int = 1

    def data_sets(self, rng: np.random.Generator) -> Iterator[list[Tally]]:
        # Each call has a fixed cost, so one call gives the participants of many sets.
        batch = max(1, 250_000 // (LARGEST * self.participants * self.trials))
        size = {"participants": batch * self.participants, "repeats": self.trials, "numerosities": f"1-{LARGEST}"}
        while True:
            table = simulate("estimation", model=self.model, durations_ms=[150], seed=int(rng.integers(2**31)), **size)
            which, person = np.divmod(table["participant"].factorize()[0], self.participants)
            columns = np.array([person, table["numerosity"], table["response"]], dtype=int)
            yield from ([counted(*columns[:, which == each])] for each in range(batch))


LINE, POWER, TWO = Scenario(((1, 1),)), Scenario(((1.1, 0.9),)), Scenario(((1.6, 0.5), (0.8, 1)))
# Each variation is run on a straight line, the hardest case for false alarms, and on two processes.
VARIATIONS = {
    "one observer": {},
    "2% lapses": {"lapses": 0.02},
    "one 55 for 5": {"typo": True},
    "even answers wider": {"liking": wider_evens},
    "odd to either even": {"liking": either_even},
    "odd up to even from 7": {"liking": up_to_even_from_7},
    "odd answers reconsidered": {"liking": second_thoughts},
    "rounding to fives": {"liking": fives},
    "3 durations": {"durations": 3},
    "2 participants x 50": {"participants": 2, "trials": 50},
    "5 participants x 20": {"participants": 5, "trials": 20},
    "6 participants x 17": {"participants": 6, "trials": 17},
    "20 participants x 5": {"participants": 20, "trials": 5},
    "20 participants x 100": {"participants": 20},
    "20 participants x 5 with quirks": {"participants": 20, "trials": 5, "quirk_sd": 0.2},
    "20 participants x 5 with lapses and wider evens": {
        "participants": 20,
        "trials": 5,
        "lapses": 0.02,
        "liking": wider_evens,
    },
}
DESIGNS = {
    "one observer": {},
    "30 participants x 20": {"participants": 30, "trials": 20},
    "100 participants x 6": {"participants": 100, "trials": 6},
    "1000 participants x 84": {"participants": 1000, "trials": 84},
}
NUISANCES = {
    "4% prior guesses": {"lapses": 0.04, "guess": count_prior},
    "10% prior guesses": {"lapses": 0.1, "guess": count_prior},
    "10% guesses up to 10": {"lapses": 0.1, "guess": evenly(1, 10)},
    "5% guesses up to 49": {"lapses": 0.05, "guess": evenly(1, 49)},
    "10% range guesses": {"lapses": 0.1, "guess": among_those_shown},
    "log-normal percepts": {"weber": 0.15},
    "log-normal percepts and 5% prior guesses": {"weber": 0.15, "lapses": 0.05, "guess": count_prior},
}
VARIATIONS |= {
    f"{design} with {nuisance}": DESIGNS[design] | NUISANCES[nuisance]
    for design, nuisance in product(DESIGNS, NUISANCES)
}
SCENARIOS = {
    **{f"line: {name}": replace(LINE, **changes) for name, changes in VARIATIONS.items()},
    "line: perfect to 4": replace(LINE, perfect_up_to=4),
    "line: perfect to 4 with lapses": replace(LINE, perfect_up_to=4, lapses=0.02),
    "line: 20 participants x 5 perfect to 4": replace(LINE, participants=20, trials=5, perfect_up_to=4),
    "line: 20 participants x 100 perfect to 4": replace(LINE, participants=20, perfect_up_to=4),
    "line: 20 participants x 5 precise to 4": replace(LINE, participants=20, trials=5, precise_up_to=4),
    "line: 20 participants x 100 precise to 4": replace(LINE, participants=20, precise_up_to=4),
    "line: 3 participants x 50 perfect to 4": replace(LINE, participants=3, trials=50, perfect_up_to=4),
    "line: 10 trials": replace(LINE, trials=10),
    "line: 2000 trials": replace(LINE, trials=2000),
    "line: 84000 trials": replace(LINE, trials=84_000),
    "line: 84000 trials with log-normal percepts": replace(LINE, trials=84_000, weber=0.15),
    **{
        f"{model} model: {design}": BuiltIn(model, **changes)
        for (design, changes), model in product(DESIGNS.items(), ("power", "weber", "log-normal"))
    },
    "power law: one observer": POWER,
    "power law: perfect to 4": replace(POWER, perfect_up_to=4),
    "power law: 20 participants x 20 with own exponents": replace(POWER, participants=20, trials=20, exponent_sd=0.05),
    **{f"two: {name}": replace(TWO, **changes) for name, changes in VARIATIONS.items()},
}
# Shown for what they teach, without a target.
HARDER = {"two: 30 trials": replace(TWO, trials=30), "two: larger percept": replace(TWO, reading="larger-percept")}


def says_several(tallies: list[Tally]) -> bool:
    return any(verdict and verdict.several for verdict in verdicts(tallies, LinkSettings()))


def finds_crossing(tallies: list[Tally]) -> bool:
    """Two domains, the second of which may start at the crossing or just after it."""
    domains = analyse(tallies, LinkSettings())[0].domains
    return bool(domains and len(domains.acceptable) == 1 and {CROSSING - 1, CROSSING} & set(domains.acceptable[0]))


def covers_line(tallies: list[Tally]) -> float:
    """The share of the intervals that hold the true percept. That of 1 has bounds only."""
    seen, x = analyse(tallies, LinkSettings())[0].percepts, tallies[0].numerosities
    return np.mean(((seen.lower < x) & (x < seen.upper))[1:])


@click.command(help=__doc__)
@click.option("--sets", type=click.IntRange(1), default=1000, show_default=True, help="Data sets for each scenario.")
@click.option("--only", default="", help="Run the scenarios whose name contains this.")
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
def main(sets: int, only: str, seed: int) -> None:
    runs = [(name, scenario, says_several) for name, scenario in (SCENARIOS | HARDER).items()]
    runs.append(("two: crossing among the breakpoints", TWO, finds_crossing))
    for guesses in ("10% prior guesses", "10% range guesses"):
        runs.append((f"intervals that cover: {guesses}", replace(LINE, **NUISANCES[guesses]), covers_line))
    missed = False
    click.echo("scenario,sets,rate,target,met,simulated")
    for name, scenario, succeeds in (run for run in runs if only in run[0]):
        rng = np.random.default_rng([seed, *name.encode()])
        vast = LARGEST * scenario.participants * scenario.trials >= VAST
        done = max(sets // 10, 1) if vast else sets
        with threadpool_limits(1):
            rate = np.mean([succeeds(tallies) for tallies in islice(scenario.data_sets(rng), done)])
        target, met = "", ""
        if name in SCENARIOS:
            one = not name.startswith("two")
            target = f"<= {MOST_FALSE_ALARMS}" if one else f">= {LEAST_POWER}"
            met = "yes" if (rate <= MOST_FALSE_ALARMS if one else rate >= LEAST_POWER) else "no"
        missed |= met == "no"
        click.echo(f"{name},{done},{rate:.3f},{target},{met},True")
    sys.exit(missed)


if __name__ == "__main__":
    main()
