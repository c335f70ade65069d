"""A task from outside the package is read, simulated, fitted, compared and reported like any other."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import numerosity
from numerosity import Choice, InputError, Plot, Ranges, Task, TaskColumn
from numerosity.problem.options import ModelOptions
from numerosity.problem.problem import Problem
from numerosity.reading.trials import Trials
from numerosity.registry import tasks as registry

COUNTS = np.arange(1, 50)
EDGES = np.r_[-np.inf, COUNTS[:-1] + 0.5, np.inf]


@pytest.fixture(autouse=True)
def same_different(tests_folder, monkeypatch):
    monkeypatch.setattr(registry, "_own", {})
    return numerosity.register(tests_folder.parent / "examples/same_different.py")


def probabilities(table, model, **values):
    problem = Problem.of(Trials.of(table), ModelOptions.of(model=model))
    theta = np.array(
        [[column.parameter.to_link(values[column.parameter.name])] for column in problem.population.columns]
    )
    return problem.likelihood.by_trial(theta)


def chance_of_same(first, second, tolerance):
    """By brute force, with the second estimate spread evenly over the percepts that round to it."""
    fine = COUNTS[:, None] + (np.arange(1000) + 0.5) / 1000 - 0.5
    within = np.abs(np.log(fine / COUNTS[:, None, None])) < np.log(1 + tolerance)
    return first @ within.mean(axis=2) @ second


def test_a_file_as_typed_is_told_from_a_comparison(tmp_path):
    (tmp_path / "ann.csv").write_text("Numerosity;Numerosity 2;Same;Correct\n4;4;yes;1\n5;4;NO;1\n6;6;no;0\n")
    trials = numerosity.check(tmp_path / "ann.csv").trials
    assert (trials.tasks, trials.table["same"].tolist()) == (["same-different"], [1, 0, 0])
    (tmp_path / "ann.csv").write_text("numerosity,numerosity_2,same\n4,4,perhaps\n")
    with pytest.raises(InputError, match="row 2, column same: 'perhaps'"):
        numerosity.check(tmp_path / "ann.csv")


def test_registering_a_task_changes_no_other_trials():
    comparisons = pd.DataFrame({"numerosity": [4, 9], "numerosity_2": 6, "correct": [1, 0]})
    registered = numerosity.check(comparisons).trials
    registry._own.clear()
    assert registered.digest == numerosity.check(comparisons).trials.digest


@pytest.mark.slow
def test_its_likelihood_matches_brute_force_beside_another_choice():
    table = pd.DataFrame({"numerosity": [6, 8, 11, 11, 6], "numerosity_2": 8, "same": [1, 1, 1, 0, np.nan]})
    table["chose"] = [np.nan] * 4 + [1]
    found = probabilities(table, "weber", w=0.2, pg=0.1, tolerance=0.3, bias=0)
    seen = {n: np.diff(stats.norm.cdf(EDGES, n, 0.2 * n)) for n in (6, 8, 11)}
    same = [chance_of_same(seen[n], seen[8], 0.3) for n in (6, 8, 11)]
    expected = [*same, 1 - same[2], stats.norm.cdf((6 - 8) / (0.2 * np.hypot(6, 8)))]
    np.testing.assert_allclose(found, 0.9 * np.array(expected) + 0.05, atol=1e-3)


def test_a_task_of_one_display_reads_the_scene_models_table():
    def plots(trials):
        return [Plot("Proportion answering many", lambda answers: answers)]

    numerosity.register(Task("bisection", TaskColumn("many", "truth"), Ranges(lambda assumptions: [8.5]), plots))
    trials = numerosity.check(pd.DataFrame({"numerosity": [7, 10], "many": ["yes", "no"]})).trials
    found = probabilities(trials.table, "scene", bits=22, alpha=0.3, pg=0.2)
    estimates = numerosity.psychophysics(bits=22, alpha=0.3, numerosities=[7, 10]).p_response.values
    np.testing.assert_allclose(found, 0.8 * np.r_[estimates[0, 8:].sum(), estimates[1, :8].sum()] + 0.1, atol=1e-4)


def test_chances_that_do_not_sum_to_1_are_refused(same_different):
    def forgets_one(parameters, cells, second, yes, no):
        yes[:] = second

    with pytest.raises(InputError, match="sum to 1"):
        numerosity.register(Task("leaky", same_different.answer, Choice(forgets_one), same_different.plots))


@pytest.mark.slow
def test_it_is_simulated_fitted_compared_and_reported(tmp_path, tests_folder, command):
    file, example = tmp_path / "trials.csv", tests_folder.parent / "examples/same_different.py"
    numerosity.simulate("same-different", file, participants=1, durations_ms=200, repeats=300, fix="alpha=0.32")
    scene = numerosity.fit(file, tmp_path / "scene", fix="alpha=0.32")
    numerosity.fit(file, tmp_path / "weber", model="weber", report=False)
    rows = scene.participants.set_index("parameter")
    for name in ("bits", "tolerance"):
        assert abs(rows["mean"][name] - scene.truth["participants"][name][0]) < 3 * rows.sd[name]
    assert "within a factor of 1 + tolerance" in (tmp_path / "scene/report.html").read_text()
    assert "Proportion answering" in (tmp_path / "scene/figures/same-different.svg").read_text()
    folders = (tmp_path / "scene", tmp_path / "weber")
    assert "--task FILE.py" in command("compare", *folders).stderr
    assert command("compare", *folders, "--task", example, "--out", tmp_path / "both").returncode == 0
    assert (tmp_path / "both/figures/misses_same-different.svg").exists()
    (tmp_path / "edited.py").write_text(example.read_text().replace("1 + parameters[0]", "1 + 2 * parameters[0]"))
    assert "has changed" in command("compare", *folders, "--task", tmp_path / "edited.py").stderr
