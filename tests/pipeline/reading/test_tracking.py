import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from numerosity.problem.intake import read_for_model
from numerosity.problem.settings import Settings
from numerosity.reading.tracking import _describe, who_ignores_the_displays

SHOWN = np.tile(np.arange(1, 16), 6)


def person(name, said, shown=SHOWN):
    return pd.DataFrame({"participant": name, "numerosity": shown, "response": said, "count": 1})


def test_someone_who_always_says_7_is_left_out_and_named(read, cases):
    path = cases / "one_person_always_7.csv"
    trials = read(path)
    assert "odd" not in trials.participants
    assert [caution["code"] for caution in trials.cautions] == ["left_out"]
    assert "odd" in trials.cautions[0]["text"] and "odd" in trials.preparation[0]
    assert trials.n_trials + len(trials.left_out) == read(path, keep_everyone=True).n_trials
    assert "odd" in read_for_model(path, Settings.of(published=True)).participants
    assert "odd" in read_for_model(path, Settings.of(), screen=False).participants


def test_random_answers_are_found_and_poor_performers_are_kept():
    rng = np.random.default_rng(1)
    random = [person(f"random{n}", rng.integers(1, 16, 90)) for n in range(100)]
    estimates = np.rint(SHOWN * rng.lognormal(0, 0.4, (300, 90))).clip(1)
    answers = np.where(rng.random((300, 90)) < 0.3, rng.integers(1, 16, (300, 90)), estimates)
    good = [person(f"good{n}", SHOWN) for n in range(301)]
    poor = [person(f"poor{n}", said) for n, said in enumerate(answers)]
    found = who_ignores_the_displays(pd.concat([*random, *good, *poor]))
    assert len(found) >= 85
    assert all(name.startswith("random") for name in found)


@pytest.mark.parametrize("shown", [[1, 5, 9, 13], [7] * 200, [18, 19, 20, 21, 22] * 40])
def test_few_trials_or_a_narrow_range_are_no_evidence(shown):
    assert who_ignores_the_displays(person("p", 20, shown)) == []


def test_displays_that_call_for_one_answer_are_no_evidence():
    assert who_ignores_the_displays(person("p", 4, [4, 6, 9, 12] * 20), responses=[1, 2, 3, 4]) == []


def test_leaving_out_everyone_is_refused_and_chance_in_a_choice_is_data(read, refusal):
    assert "--keep-everyone" in refusal(person("p", 7))
    assert read(pd.DataFrame({"numerosity": SHOWN, "numerosity_2": 8, "chose": 1})).n_trials == 90


def test_the_correlation_is_spearmans_of_the_trials_counted():
    rng = np.random.default_rng(2)
    table = person(rng.choice(["b", "a"], 90), SHOWN + rng.integers(0, 9, 90)).assign(count=rng.integers(1, 5, 90))
    for name, own in table.loc[table.index.repeat(table["count"])].groupby("participant"):
        expected = spearmanr(own["numerosity"], own["response"]).statistic
        assert _describe(table).at[name, "correlation"] == pytest.approx(expected)


def test_each_part_is_told_what_applies_to_it(read):
    first = pd.concat([person("a", SHOWN), person("odd", 7)]).assign(site="North")
    second = person("b", np.where(SHOWN == 15, 60, SHOWN)).assign(site="South")
    parts = read(pd.concat([first, second]), by="site", keep="numerosity>1").split()
    assert [len(part.cautions) for part in parts.values()] == [1, 0]
    assert parts["South"].preparation == [
        "Only trials in which numerosity was above 1 were analysed.",
        "A total of 6 estimates were above 49, the top of the grid, and counted as 49.",
    ]
    assert "Participant odd was left out" in parts["North"].preparation[1]
    assert "odd" in read(first, by="participant").split()["a"].cautions[0]["text"]
