"""What a PyMC user does with `fit.pymc_model()`."""

from unittest.mock import patch

import numpy as np
import pymc as pm
import pytensor
import pytest
import xarray as xr
from scipy import special, stats

import numerosity
from numerosity.inference.hierarchy import Hierarchy
from numerosity.simulation.replies import Replier

STORED = ["two_tasks", "effect", "one_participant"]
UNCOMPILED = pytensor.compile.mode.Mode(linker="py", optimizer=None)
QUICKLY = {"progressbar": False, "compile_kwargs": {"mode": UNCOMPILED}}


@pytest.fixture
def stored(tests_folder):
    return lambda name: numerosity.load(tests_folder / "saved/format_1" / name)


def assert_has_the_fits_log_likelihood(fit, trace):
    trace = trace.isel(chain=[0, -1], draw=[0, -1])
    with fit.pymc_model():
        found = pm.stats.compute_log_likelihood(trace, extend_inferencedata=False, **QUICKLY)
    np.testing.assert_allclose(found.answer.sum("trial"), trace.sample_stats.total_log_likelihood, rtol=1e-5)


@pytest.mark.parametrize("name", STORED)
def test_the_log_likelihood_is_the_stored_one(name, stored, tests_folder):
    trace = xr.load_datatree(tests_folder / "saved/format_1" / name / "trace.nc")
    assert_has_the_fits_log_likelihood(stored(name), trace)


@pytest.mark.slow
@pytest.mark.parametrize("name", STORED)
def test_predictions_come_from_the_fitted_participants(name, stored):
    fit = stored(name)
    with fit.pymc_model():
        trace = fit.trace.isel(chain=[0], draw=[0, -1])
        with patch.object(Replier, "draw", autospec=True, side_effect=Replier.draw) as drawing:
            predicted = pm.sample_posterior_predictive(trace, random_seed=0, **QUICKLY).posterior_predictive
    used = np.concatenate([call.args[1] for call in drawing.call_args_list])
    np.testing.assert_allclose(used, fit.theta[0, [0, -1]])
    expected = fit.predict(10)
    errors = predicted.answer.values[0] - np.repeat(expected.expected, expected["count"]).to_numpy()
    who = np.repeat(expected.participant, expected["count"]).to_numpy()
    for person in set(who):
        own = errors[:, who == person].ravel()
        assert abs(own.mean()) < 5 * stats.sem(own)


@pytest.mark.slow
def test_compiled_predictions_give_no_warning_and_follow_the_seed(stored, recwarn):
    fit = stored("one_participant")
    with fit.pymc_model():
        first, again = (
            pm.sample_posterior_predictive(fit.trace.isel(draw=[0, 0]), random_seed=0, progressbar=False)
            for _ in range(2)
        )
    answers = first.posterior_predictive.answer.values
    np.testing.assert_array_equal(answers, again.posterior_predictive.answer)
    assert (answers[0, 0] != answers[0, 1]).any()
    assert np.corrcoef(answers[0, 0], fit.trace.observed_data.answer)[0, 1] > 0.5
    assert not [each for each in recwarn if "object mode" in str(each.message)]


@pytest.mark.slow
def test_one_participant_with_an_effect_and_two_tasks():
    trials = numerosity.simulate("exp3", participants=1, within="load=a,b")
    fit = numerosity.fit(trials, effect="alpha ~ load", prior={"mu_a": "StudentT(4, 25, 2)"})
    assert_has_the_fits_log_likelihood(fit, fit.trace)
    with fit.pymc_model():
        step = numerosity.BlockedMetropolis()
        trace = pm.sample(300, step=step, chains=2, cores=1, random_seed=0, progressbar=False)
    for name in ("a", "alpha", "slope_logit_alpha"):
        ours, theirs = fit.trace.posterior[name], trace.posterior[name]
        gap = ours.mean(("chain", "draw")) - theirs.mean(("chain", "draw"))
        assert (abs(gap) < 0.3 * ours.std(("chain", "draw"))).all()


@pytest.mark.parametrize("name", ["two_tasks", "effect", "one_participant"])
def test_samplers_see_the_density_that_fit_samples(name, stored):
    fit = stored(name)
    public, inner = fit.pymc_model(), Hierarchy(fit.problem)
    point = public.initial_point(0)
    group, scores = public.values_at(point)
    same = {inner.rvs_to_values[inner[name]].name: group[places] for name, places in inner.group_places.items()}
    if fit.problem.population.has_group:
        same["z"] = scores
    assert public.compile_logp(mode=UNCOMPILED)(point) == pytest.approx(inner.compile_logp(mode=UNCOMPILED)(same))


def test_participants_have_the_populations_density(stored):
    fit = stored("two_tasks")
    trace = fit.trace.isel(chain=[0], draw=[0])
    with fit.pymc_model():
        found = pm.stats.compute_log_prior(trace, var_names=["alpha"], extend_inferencedata=False, **QUICKLY)
    draw = {name: values.values[0, 0] for name, values in trace.posterior.data_vars.items()}
    alpha, sigma, rho = draw["alpha"], draw["sigma_logit_alpha"], draw["rho_logit_alpha"]
    normal = stats.multivariate_normal(draw["mu_logit_alpha"], np.outer(sigma, sigma) * [[1, rho], [rho, 1]])
    expected = normal.logpdf(special.logit(alpha)).sum() - np.log(alpha * (1 - alpha)).sum()
    assert float(found.alpha.sum()) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "given"), [("two_tasks", "mu_logit_pg"), ("two_tasks", "pg"), ("one_participant", "pg")]
)
def test_chains_start_apart_except_where_told(name, given, stored):
    class Still(numerosity.BlockedMetropolis):
        def step(self, point):
            return point, [{"log_likelihood": 0.0}]

    fit = stored(name)
    initvals = {given: np.full(fit.trace.posterior[given].shape[2:], 0.5)}
    with fit.pymc_model():
        options = {"chains": 3, "cores": 1, "random_seed": 0, "compute_convergence_checks": False}
        starts = pm.sample(1, tune=0, step=Still(), initvals=initvals, **options, **QUICKLY).posterior
    np.testing.assert_allclose(starts[given], 0.5)
    for other in set(starts.data_vars) - {given}:
        assert (starts[other].std("chain") > 0).all()


def test_the_step_takes_all_variables_or_refuses(stored):
    with stored("two_tasks").pymc_model() as model:
        assert numerosity.BlockedMetropolis(vars=model.free_RVs).vars == model.value_vars
        for options in ({"vars": [model["mu_logit_alpha"]]}, {"vars": model["alpha"]}, {"blocked": False}):
            with pytest.raises(ValueError, match="moves all of the model's variables"):
                numerosity.BlockedMetropolis(**options)
