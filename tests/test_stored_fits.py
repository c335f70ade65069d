"""Fits that earlier releases stored. `seeded.json` beside each holds what that release computed from it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from arviz_stats import mcse

import numerosity
from numerosity.results.leave_one_out import leave_one_out

FORMAT_1 = Path(__file__).parent / "saved/format_1"
FORMAT_2 = Path(__file__).parent / "saved/format_2"
SEEDED = sorted(path.parent.name for path in FORMAT_1.glob("*/seeded.json"))
# Comparisons now have another likelihood than the one that these were fitted with.
SAME_LIKELIHOOD = [name for name in SEEDED if not name.startswith("discrimination")]


def stored(name):
    return numerosity.load(FORMAT_1 / name), json.loads((FORMAT_1 / name / "seeded.json").read_text())


def simulated_again(seeded):
    return numerosity.simulate(published=True, **seeded["simulate"])


def assert_same_distribution(new, old):
    """The shares of draws below the stored 10th, 50th and 90th percentiles agree within Monte Carlo error."""
    for cut in np.quantile(old, [0.1, 0.5, 0.9], axis=(0, 1)):
        below = [(draws < cut).reshape(*draws.shape[:2], -1).astype(float) for draws in (new, old)]
        errors = [mcse(np.moveaxis(part, -1, 0), method="mean", chain_axis=1, draw_axis=2) for part in below]
        difference = below[0].mean(axis=(0, 1)) - below[1].mean(axis=(0, 1))
        np.testing.assert_array_less(np.abs(difference), 4.5 * np.hypot(*errors))


@pytest.mark.parametrize("name", [*SEEDED, "unconverged"])
def test_it_opens_whole(name):
    fit, run = numerosity.load(FORMAT_1 / name), json.loads((FORMAT_1 / name / "run.json").read_text())
    assert fit.run.items() <= run.items()
    assert (fit.run["format_version"], fit.trials.digest) == (1, run["data_hash"])


@pytest.mark.parametrize("name", [*SAME_LIKELIHOOD, "unconverged"])
def test_it_keeps_its_likelihood(name):
    fit = numerosity.load(FORMAT_1 / name)
    total = fit.problem.likelihood.by_participant(fit.theta).sum(axis=-1)
    np.testing.assert_allclose(total, fit.trace.sample_stats.total_log_likelihood, rtol=1e-5)


@pytest.mark.parametrize("name", ["rounded_estimates", "comparisons_with_cue"])
def test_format_2_opens_whole_and_keeps_its_likelihood(name):
    fit, run = numerosity.load(FORMAT_2 / name), json.loads((FORMAT_2 / name / "run.json").read_text())
    assert (fit.run["format_version"], fit.trials.digest) == (2, run["data_hash"])
    total = fit.problem.likelihood.by_participant(fit.theta).sum(axis=-1)
    np.testing.assert_allclose(total, fit.trace.sample_stats.total_log_likelihood, rtol=1e-5)


@pytest.mark.parametrize("name", SAME_LIKELIHOOD)
def test_it_predicts_as_it_did(name):
    fit, seeded = stored(name)
    predicted = fit.predict()[:12]
    np.testing.assert_allclose(predicted.expected, seeded["expected"], rtol=1e-5)
    np.testing.assert_allclose(predicted.probability, seeded["probability"], rtol=1e-5)
    assert leave_one_out(fit).elpd.sum() == pytest.approx(seeded["elpd"], rel=1e-6)
    assert fit.to_arviz(thin=100).posterior_predictive.answer[0, 0, :40].values.tolist() == seeded["predicted_answers"]


@pytest.mark.slow
@pytest.mark.parametrize("name", SAME_LIKELIHOOD)
def test_its_seeds_give_the_same_trials_posterior_and_maxima(name):
    fit, seeded = stored(name)
    trials = simulated_again(seeded)
    again = numerosity.fit(trials, published=True, **seeded["fit"] | {"seed": 13})
    assert again.trials.digest == fit.trials.digest
    assert set(again.summary.parameter) >= set(fit.summary.parameter)
    for new, old in [(again.group, fit.group), (again.theta, fit.theta)]:
        assert_same_distribution(new, old)
    found = numerosity.mle(trials, model=fit.run["model"], fix=fit.settings.model.fix, published=True)
    np.testing.assert_allclose(found.participants.log_likelihood, seeded["maximum_log_likelihoods"], atol=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("name", SAME_LIKELIHOOD)
def test_it_is_reported_from_its_trace_alone(name, tmp_path):
    shutil.copy(FORMAT_1 / name / "trace.nc", tmp_path)
    page = numerosity.report(tmp_path).read_text()
    assert page.index("Simulated data") < page.index("The fit converged") < page.index("We fitted")


@pytest.mark.slow
def test_an_unconverged_fit_still_says_so(tmp_path):
    shutil.copy(FORMAT_1 / "unconverged/trace.nc", tmp_path)
    page = numerosity.report(tmp_path).read_text()
    assert page.index("Simulated data") < page.index("did not converge") < page.index("rho_a")


@pytest.mark.parametrize("name", sorted({*SEEDED} - {*SAME_LIKELIHOOD}))
def test_an_old_comparison_keeps_its_tables_and_says_how_to_refit(name, tmp_path):
    shutil.copy(FORMAT_1 / name / "trace.nc", tmp_path)
    fit, page = numerosity.load(tmp_path), numerosity.report(tmp_path).read_text()
    mean = fit.summary.set_index("parameter")["mean"]["mu_bias"]
    assert mean == pytest.approx(float(fit.trace.posterior.mu_bias.mean()))
    assert f"<td>mu_bias</td><td>{mean:#.3g}</td>" in page
    assert "numerosity fit --settings settings.toml" in page
    assert (fit.cautions, len(fit.trials.table)) == ([], 300)
    for needs_likelihood in (fit.predict, fit.to_arviz, fit.pymc_model, lambda: numerosity.compare([fit, fit])):
        with pytest.raises(numerosity.InputError, match=r"numerosity fit --settings settings\.toml"):
            needs_likelihood()
