import numpy as np
import pandas as pd
import pytest

from numerosity.analyses.compare.ranking import rank


def ranked(loss_of_each_person):
    """Two models whose difference is spread evenly over each person's 100 trials."""
    loss = np.repeat(loss_of_each_person, 100) / 100
    trials = pd.DataFrame({"participant": np.arange(len(loss)) // 100, "task": "estimation", "numerosity": 5})
    scores = {
        name: pd.DataFrame({"elpd": -1 - x, "p_loo": 0, "pareto_k": 0}) for name, x in (("a", 0 * loss), ("b", loss))
    }
    return rank(scores, trials, simulated=True)


@pytest.mark.parametrize(
    ("losses", "headline"),
    [
        ([90, -3, -4, -2, -6, -5, -4, -4], "No model predicts clearly best: a and b are tied"),
        ([0.4] * 8, "No model predicts clearly best: a and b are tied"),
        ([9, 7, 8, 6, 10, 7, 8, 7], "a predicts best"),
        ([30], "a predicts best"),
    ],
)
def test_a_winner_must_lead_across_people_and_by_4_nats(losses, headline):
    result = ranked(losses)
    assert result.table.elpd_diff[1] < -2 * result.table.dse[1]
    assert result.verdict[0] == headline
