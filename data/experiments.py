"""The designs and estimates of the three experiments of Cheyette, Wu & Piantadosi (2024)."""

from typing import NamedTuple


class Estimate(NamedTuple):
    value: float
    lower: float | None = None
    upper: float | None = None


class Experiment(NamedTuple):
    title: str
    repeats: dict[str, int]  # of each numerosity and duration, and in localization of each direction
    estimates: dict[str, dict[str, Estimate]]  # by task and parameter
    kind_of_estimate: str


NUMEROSITIES = tuple(range(1, 16))
DURATIONS_MS = (50, 150, 450)
PARTICIPANTS = 100
EXPERIMENTS = {
    "exp1": Experiment(
        "Experiment 1",
        {"localization": 1},
        {
            "localization": {
                "a": Estimate(33.5, 32.2, 34.6),
                "k": Estimate(0.21, 0.20, 0.22),
                "alpha": Estimate(0.35, 0.33, 0.37),
                "pg": Estimate(0.16, 0.12, 0.19),
            }
        },
        "group-level posterior modes",
    ),
    "exp2": Experiment(
        "Experiment 2",
        {"estimation": 2},
        {
            "estimation": {
                "a": Estimate(32.9, 30.9, 33.8),
                "k": Estimate(0.18, 0.17, 0.20),
                "alpha": Estimate(0.31, 0.29, 0.32),
                "pg": Estimate(0.03, 0.02, 0.03),
            }
        },
        "group-level posterior modes",
    ),
    "exp3": Experiment(
        "Experiment 3",
        {"estimation": 1, "localization": 1},
        {
            "estimation": {"a": Estimate(33.4), "k": Estimate(0.16), "alpha": Estimate(0.26), "pg": Estimate(0.03)},
            "localization": {"a": Estimate(33.5), "k": Estimate(0.17), "alpha": Estimate(0.33), "pg": Estimate(0.15)},
        },
        "means of participants' maximum-likelihood estimates",
    ),
}
# Of Experiment 3's maximum-likelihood estimates, across tasks.
CORRELATIONS = {"a": 0.45, "k": 0.49, "alpha": 0.44, "pg": -0.05}
# The paper gives no population correlations or spreads. These, and the parameters' typical spreads, are assumptions.
ASSUMED_CORRELATIONS = {"a": 0.6, "k": 0.6, "alpha": 0.6, "pg": 0.0}


def with_tasks(tasks: list[str]) -> Experiment | None:
    """The experiment that had exactly these tasks."""
    return next((experiment for experiment in EXPERIMENTS.values() if list(experiment.repeats) == tasks), None)
