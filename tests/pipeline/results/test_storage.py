"""A trace opens as it was written, or not at all."""

import shutil

import h5py
import numpy as np
import pandas as pd
import pytest

import numerosity
from numerosity import InputError
from numerosity.results import storage

pytestmark = pytest.mark.filterwarnings("ignore::numerosity.ConvergenceWarning")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    trials = numerosity.simulate("exp2", participants=4, between="site=con,b")
    numerosity.fit(trials, folder, by="site", budget=100, report=False)
    return folder / "b/trace.nc"


def test_the_stored_trials_have_the_stored_hash(saved):
    fit = numerosity.load(saved)
    assert (fit.trials.digest, set(fit.trials.table.site)) == (fit.run["data_hash"], {"b"})


def test_damage_anywhere_is_refused(saved, tmp_path):
    whole, copy = saved.read_bytes(), tmp_path / "trace.nc"
    flipped = [
        whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for place in np.random.default_rng(0).integers(len(whole), size=100)
    ]
    for content in [*flipped, b"", whole[: len(whole) // 2]]:
        copy.write_bytes(content)
        with pytest.raises(InputError, match="is damaged"):
            numerosity.load(copy)


@pytest.mark.parametrize("part", ["posterior/a", "posterior/draw", "trials/response", "summary/mean", "record"])
def test_a_copy_by_xarray_opens_unless_it_was_changed(saved, tmp_path, part):
    numerosity.load(saved).trace.to_netcdf(tmp_path / "trace.nc", engine="h5netcdf")
    assert numerosity.load(tmp_path).run["seed"] == 1
    with h5py.File(tmp_path / "trace.nc", "r+") as file:
        if part == "record":
            file.attrs["run"] = file.attrs["run"].replace('"converged": false', '"converged": true')
        else:
            file[part][1] += 1
    with pytest.raises(InputError, match=rf"changed after the fit \({part.split('/')[0]}\)"):
        numerosity.load(tmp_path)


@pytest.mark.parametrize(
    "part",
    ["posterior/mu_logit_pg", "posterior/alpha", "summary/mean", "sample_stats/total_log_likelihood", "trials/count"],
)
def test_format_1_is_held_to_what_it_says_twice(tests_folder, tmp_path, part):
    shutil.copy(tests_folder / "saved/format_1/two_tasks/trace.nc", tmp_path)
    with h5py.File(tmp_path / "trace.nc", "r+") as file:
        file[part][(0,) * file[part].ndim] = 0
    with pytest.raises(InputError, match="is damaged"):
        numerosity.load(tmp_path)


def test_any_name_of_a_column_is_stored(saved, tmp_path):
    names = ["index", "chain", "draw", "trial", "a/b", "column_0", ".", "Größe (cm)", "_x", "x" * 300]
    table, trace = pd.DataFrame({name: [place, 1] for place, name in enumerate(names)}), numerosity.load(saved).trace
    trace["trials"] = storage._as_dataset(table)
    storage.write_trace(trace, tmp_path / "trace.nc")
    pd.testing.assert_frame_equal(storage.table_of(storage.read_trace(tmp_path / "trace.nc")["trials"]), table)


@pytest.mark.slow
def test_awkward_covariates_and_levels_go_through_to_a_comparison(tests_folder, tmp_path):
    trials = pd.read_csv(tests_folder / "cases/level_with_slash.csv").rename(columns={"group": "index"})
    trials["condition"] = np.where(trials.participant.factorize()[0] % 3 == 0, "x", "y")
    plain = numerosity.fit(trials, model="weber")
    numerosity.fit(trials, tmp_path / "fit", effect=["a ~ index", "k ~ condition"])
    assert "index=" in (tmp_path / "fit/figures/trace.svg").read_text()
    assert len(numerosity.compare([plain, tmp_path / "fit"]).table) == 2


def test_a_report_that_fails_does_not_cost_the_fit(tests_folder, tmp_path, monkeypatch, capsys):
    def page(fit, folder, *others):
        (folder / "figures").mkdir()
        (folder / "figures/half.svg").touch()
        (folder / "report.html").touch()
        assert fit.run["seed"] == 1

    monkeypatch.setattr("numerosity.reports.fit_page.write_fit_page", page)
    for seed in (1, 2):
        numerosity.fit(tests_folder / "cases/level_with_slash.csv", tmp_path, budget=100, seed=seed)
        assert (tmp_path / "report.html").exists() == (tmp_path / "figures").exists() == (seed == 1)
    assert numerosity.load(tmp_path).run["seed"] == 2
    assert "The fit is saved without it" in capsys.readouterr().err
