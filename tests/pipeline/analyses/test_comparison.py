import io
import warnings

import arviz_stats
import pandas as pd
import pytest

import numerosity
from numerosity import InputError
from numerosity.results.leave_one_out import leave_one_out

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def trials():
    return numerosity.simulate("exp2", participants=6, seed=5)


@pytest.fixture(scope="module")
def fits(trials):
    return [numerosity.fit(trials, model=model) for model in ("weber", "scene")]


def test_the_generating_model_wins_by_arvizs_own_numbers(fits, tmp_path):
    result = numerosity.compare(fits, tmp_path)
    with warnings.catch_warnings(action="ignore"):
        weber, scene = (arviz_stats.loo(fit.to_arviz(posterior_predictive=False), pointwise=True) for fit in fits)
    assert result.table.model.tolist() == ["scene", "weber"]
    assert result.table.elpd.tolist() == pytest.approx([scene.elpd, weber.elpd], abs=0.3)
    assert result.table.dse[1] == pytest.approx(float((scene.elpd_i - weber.elpd_i).std()) * 540**0.5, rel=0.02)
    for part in (result.by_participant, result.by_numerosity):
        assert part.groupby("model").elpd_diff.sum()["weber"] == pytest.approx(result.table.elpd_diff[1])
    assert "scene predicts best" in (tmp_path / "report.html").read_text()


def test_a_row_of_counts_is_that_many_trials(trials, fits):
    counted = trials.value_counts(sort=False).reset_index()
    table = numerosity.compare([fits[0], numerosity.fit(counted, model="weber", seed=2)]).table
    assert len(counted) < table.trials[0] == 540
    assert abs(table.elpd_diff[1]) < 0.5


def test_fits_of_different_trials_are_refused(trials, fits):
    changed = trials.assign(response=trials.response + (trials.index == 0))
    with pytest.raises(InputError, match="different trials"):
        numerosity.compare([fits[0], numerosity.fit(changed, model="weber")])


def test_different_tops_are_scored_on_the_same_answers():
    trials = numerosity.simulate("exp2", model="weber", participants=2, fix="pg=0", rounding=False)
    capped = numerosity.fit(trials, model="weber", fix="pg=0", cells=15, published=True)
    open_ended = numerosity.fit(trials, model="weber", fix="pg=0", cells=15, rounding=False)
    assert leave_one_out(open_ended).elpd.sum() < leave_one_out(capped).elpd.sum() - 10
    assert abs(numerosity.compare([capped, open_ended]).table.elpd_diff[1]) < 1.5


def test_a_users_own_observer_is_fitted_saved_and_compared(tests_folder, tmp_path, command):
    file = tests_folder.parent / "examples/missed_items.py"
    trials = numerosity.simulate("estimation", model=file, participants=6)
    own = numerosity.fit(trials, tmp_path / "own", model=file, report=False)
    row = own.summary.set_index("parameter").loc["mu_log_rate"]
    assert abs(row["mean"] - 3.7) < 3 * row.sd < 0.6
    numerosity.fit(trials, tmp_path / "weber", model="weber", report=False)
    folders = (tmp_path / "weber", tmp_path / "own")
    assert "--observer" in command("compare", *folders).stderr
    assert pd.read_csv(io.StringIO(command("compare", *folders, "--observer", file).stdout)).model[0] == "missed-items"
    (tmp_path / "edited.py").write_text(file.read_text().replace("noise * mean", "noise * numerosity"))
    assert "has changed" in command("compare", *folders, "--observer", tmp_path / "edited.py").stderr


def test_an_observer_whose_probabilities_do_not_sum_to_1_is_refused():
    parameter = numerosity.Parameter("w", "", "log", (0, 1), (0, 1))
    with pytest.raises(InputError, match="sum to 1"):
        numerosity.register(numerosity.Observer("leaky", "", "", (parameter,), mass=lambda *_: 0.01))
