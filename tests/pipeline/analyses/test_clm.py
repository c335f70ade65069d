import json
import os

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from numerosity import clm, simulate_enumeration
from numerosity.cli.main import main
from numerosity.data import JEVONS
from numerosity.support.errors import InputError


def variance(x):
    return 0.1 * x


ONE = simulate_enumeration("1-12", (lambda x: x**0.9, variance))
TWO = simulate_enumeration(
    "1-12", (lambda x: 1.6 * x**0.5, variance), (lambda x: 0.8 * x, variance), reading="larger-mean"
)


@pytest.mark.slow
def test_the_command_analyses_jevons_without_pymc(command, tmp_path):
    run = command("clm", JEVONS, "--out", tmp_path, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert run.returncode == 0, run.stderr
    assert "pymc" not in run.stderr
    record, table = json.loads((tmp_path / "clm.json").read_text()), pd.read_csv(tmp_path / "percepts.csv")
    assert record["domains"] == [[3, 15]]
    assert record["p_value"] == clm(JEVONS).p_value > 0.05
    assert table.trials.sum() == 1027
    assert list(table.estimate[:3]) == ["bounds only", "bounds only", "point"]
    assert table.one_process.between(table.lower, table.upper).all()
    assert "simulated" not in table
    assert "No evidence of more than one process" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_each_duration_has_its_own_curve_and_the_strongest_gives_the_verdict(tmp_path):
    few = ONE[ONE.numerosity < 3].assign(duration_ms=450)
    data = pd.concat([ONE.assign(duration_ms=50), TWO.assign(duration_ms=150), few])
    result, alone = clm(data, tmp_path), [clm(each) for each in (ONE, TWO, few)]
    record = json.loads((tmp_path / "clm.json").read_text())
    assert record["log_likelihood"] == pytest.approx(sum(each.log_likelihood for each in alone))
    assert record["p_value"] == pytest.approx(2 * alone[1].p_value)
    assert (record["domains"], record["domains_duration_s"]) == (alone[1].domains, 0.15)
    assert [len(curve["domains"]) for curve in record["curves"]] == [1, 2, 0]
    assert alone[2].p_value is None
    assert result.percepts.groupby("duration_s").size().to_dict() == {0.05: 12, 0.15: 12, 0.45: 2}
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("Several processes", "grows steeper", "Simulated data", "Too few"))
    assert pd.read_csv(tmp_path / "percepts.csv").simulated.all()
    pooled = clm(data, pool="durations")
    assert len(pooled.curves) == 1 and any("pooled" in note for note in pooled.notes)


def test_a_chosen_range_is_tested_and_all_numerosities_are_estimated():
    result = clm(TWO, numerosities="5-12")
    assert (result.several_processes, result.domains) == (False, [[5, 12]])
    assert list(result.percepts.domain.isna()) == [True] * 4 + [False] * 8


def test_participants_are_a_sample_unless_pooled_on_request(tests_folder):
    path = tests_folder / "reference/clm/i_wellbehaved.csv"
    records = [clm(path, **options).record()["curves"][0] for options in ({}, {"pool": "participants"})]
    assert [record["chance"] for record in records] == ["participants", "trials"]


def test_the_order_of_rows_changes_nothing(tests_folder):
    trials = pd.read_csv(tests_folder / "reference/clm/i_wellbehaved.csv")
    assert clm(trials).p_value == clm(trials.sample(frac=1, random_state=1)).p_value


def test_by_gives_separate_analyses():
    results = clm(pd.concat([ONE.assign(group="a"), TWO.assign(group="b")]), by="group")
    assert {name: result.several_processes for name, result in results.items()} == {"a": False, "b": True}


def test_listed_answers_set_the_thresholds():
    x = np.repeat([10, 20, 30, 40, 50], 500)
    percepts = np.random.default_rng(0).normal(0.9 * x, np.where(x == 10, 0.1, 0.2 * x))
    trials = pd.DataFrame({"numerosity": x, "response": 10 * np.rint(percepts / 10).clip(1, 6).astype(int)})
    table = clm(trials, responses="10,20,30,40,50,60").percepts
    assert (table.lower[0], table.upper[0]) == (5, 15)
    assert not table.stray_answers.any()
    assert list(table.sd[1:]) == pytest.approx([4, 6, 8, 10], rel=0.08)


def test_strays_and_other_tasks_are_accounted_for():
    trials = ONE.assign(task="estimation")
    trials.loc[400, "response"] = 555_555
    other = pd.DataFrame({"task": "localization", "numerosity": [3, 4], "change": "appear", "correct": 1})
    result = clm(pd.concat([trials, other.assign(simulated=True)]))
    assert result.converged
    assert list(result.percepts.stray_answers) == [0] * 4 + [1] + [0] * 7
    assert all(text in " ".join(result.notes) for text in ("Left out 2 trials", "Stray answers", "count as 100,000"))


def test_a_model_that_does_not_converge_exits_with_3_and_gives_no_estimates(monkeypatch, tmp_path):
    monkeypatch.setattr("numerosity.models.enumeration.link._MOST_STEPS", 1)
    assert CliRunner().invoke(main, ["clm", str(JEVONS), "--out", str(tmp_path)]).exit_code == 3
    assert json.loads((tmp_path / "clm.json").read_text())["log_likelihood"] is None
    assert pd.read_csv(tmp_path / "percepts.csv").perceived.isna().all()


@pytest.mark.parametrize(
    ("trials", "options", "complaint"),
    [
        (ONE, {"threshold": "fixed"}, "Did you mean 'thresholds'"),
        (ONE, {"thresholds": "loose"}, "flexible"),
        (ONE, {"pool": "tasks"}, "'participants' or 'durations'"),
        (ONE, {"numerosities": "11-20"}, "at least 3"),
        (ONE.assign(duration_ms=100 + np.arange(1200) % 21), {}, "21 different durations"),
        (ONE.assign(numerosity=1 + np.arange(1200) % 121), {"keep_everyone": True}, "121 different numerosities"),
        (ONE.drop(columns="response").assign(change="appear", correct=1), {}, "report a count"),
    ],
)
def test_what_cannot_be_analysed_is_refused_and_writes_nothing(tmp_path, trials, options, complaint):
    with pytest.raises(InputError, match=complaint):
        clm(trials, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_real_typos_do_not_spoil_the_percepts(real_data):
    table = clm(real_data / "dots_100ms.csv").percepts
    assert table.stray_answers.sum() > 15
    assert list(table.perceived[1:]) == pytest.approx([2, 3, 4, 5, 6], abs=0.3)
