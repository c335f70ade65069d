import numpy as np
import pandas as pd
import pytest

from numerosity.models.enumeration.tally import Tally


@pytest.fixture(scope="session")
def tally_of():
    def read(path):
        table = pd.read_csv(path)
        ones = np.ones(len(table), int)
        columns = [table.get(name, ones) for name in Tally._fields]
        return Tally(*map(np.asarray, columns))

    return read


@pytest.fixture(scope="session")
def observe():
    """Simulate answers without the product's simulator. With several people, each has a gain of their own."""

    def simulate(mean, seed, *, shown=range(1, 13), trials=100, people=1, sd=lambda x: np.sqrt(0.1 * x)):
        rng = np.random.default_rng(seed)
        x = np.tile(np.repeat(shown, trials), people)
        person = np.repeat(np.arange(people), trials * len(shown))
        gain = np.exp(rng.normal(0, 0.1, people)) if people > 1 else np.ones(1)
        answers = np.maximum(np.rint(rng.normal(mean(x) * gain[person], sd(x))), 1).astype(int)
        return Tally(person, x, answers, np.ones_like(x))

    return simulate
