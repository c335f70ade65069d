"""Fits of estimates as people give them."""

import json
import tomllib

import pytest

import numerosity
from numerosity.results.leave_one_out import leave_one_out

pytestmark = pytest.mark.slow

WIDE = {"model": "two-regime", "numerosities": "1,2,3,4,5,6,8,12,20,45,110,300,2500", "durations_ms": 200}


@pytest.fixture(scope="module")
def trials():
    return numerosity.simulate("estimation", participants=6, repeats=8, **WIDE)


@pytest.fixture(scope="module")
def folder(trials, tmp_path_factory):
    out = tmp_path_factory.mktemp("estimates") / "fit"
    numerosity.fit(trials, out, model="two-regime", report=False)
    return out


def test_a_wide_experiment_is_recovered_and_its_assumptions_are_recorded(folder):
    fit = numerosity.load(folder)
    summary = fit.summary.set_index("parameter")
    for name in ("mu_gamma", "mu_log_w", "mu_log_transition", "mu_log_rounding"):
        assert abs(summary.at[name, "mean"] - fit.truth["group"][name]) < 3 * summary.at[name, "sd"] < 1
    assert 3 < summary.at["subitizing_limit", "mean"] < 5
    assert "misfit" not in [caution["code"] for caution in fit.cautions]
    for recorded in (fit.run["settings"], tomllib.loads((folder / "settings.toml").read_text())):
        assert (recorded["model"]["guess"], recorded["model"]["rounding"]) == ("range", True)


def test_predictions_for_other_displays_keep_the_fitted_range_of_guesses(folder):
    guessing = numerosity.psychophysics(numerosity.load(folder), numerosities=2, draws=4, pg=1, prior_share=0)
    above_1000 = guessing.p_response.sel(response=slice(1000, None)).sum("response")
    assert above_1000.mean().item() == pytest.approx(1 / 13, rel=0.02)


def test_the_truth_of_an_earlier_release_belongs_only_to_the_papers_assumptions():
    trials = numerosity.simulate("exp2", participants=2, published=True)
    truth = json.loads(trials.attrs["truth"])
    del truth["model"]["rounding"], truth["model"]["top"]
    trials.attrs["truth"] = json.dumps(truth)
    assert numerosity.fit(trials, published=True).truth
    assert not numerosity.fit(trials, guess="prior").truth


def test_two_regime_predicts_real_dots_as_well_as_its_prototype(real_data):
    fit = numerosity.fit(real_data / "dots_100ms.csv", model="two-regime")
    assert fit.converged
    assert leave_one_out(fit)["elpd"] @ fit.trials.table["count"] > -1199
