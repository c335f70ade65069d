import arviz_stats
import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
import pytest
import xarray as xr
from scipy import stats

import numerosity
from numerosity.inference.answer_variable import TrialLogProbability
from numerosity.inference.blocked.compiled_prior import PRIOR, compiled_prior
from numerosity.inference.blocked.gaussians import population_density
from numerosity.inference.blocked.state import layout_of
from numerosity.inference.stored_hierarchy import StoredHierarchy
from numerosity.problem.options import ModelOptions
from numerosity.problem.problem import Problem
from numerosity.reading.trials import Trials

UNCOMPILED = pytensor.compile.mode.Mode(linker="py", optimizer=None)


def hierarchy(experiment, design=None, **options):
    trials = numerosity.simulate(experiment, participants=4, **(design or {}))
    return StoredHierarchy(
        Problem.of(Trials.of(trials.drop(columns="simulated").astype({"response": float})), ModelOptions.of(**options))
    )


def test_the_gradient_through_the_guessing_mixture_matches_autodiff():
    model = hierarchy("exp2", published=True)
    trials = model.answers.problem.trials.table
    who, n, response = trials.participant.factorize()[0], trials.numerosity.to_numpy(), trials.response.to_numpy(int)
    table = pt.as_tensor(xr.load_dataset(numerosity.precompute()[0]).p_estimate.values[n - 1, :, :, response - 1])
    theta = pt.dmatrix()
    x, y = (theta[0, who] * trials.duration_s.to_numpy() ** theta[1, who]) * 10, pt.sigmoid(theta[2, who]) * 100 - 1
    i, j, row = x.astype("int64"), y.astype("int64"), np.arange(len(n))
    p = sum(
        (1 - abs(x - i - di)) * (1 - abs(y - j - dj)) * table[row, j + dj, i + di] for di in (0, 1) for dj in (0, 1)
    )
    pg = pt.sigmoid(theta[3, who])
    plain = pt.log((1 - pg) * p + pg * response**-2.0 / np.sum(np.arange(1, 50) ** -2.0))
    ours = TrialLogProbability(model.answers)(theta, model.answers.observed)
    rng = np.random.default_rng(0)
    weights = rng.normal(size=len(n))
    totals = (ours @ weights, plain @ weights, ours.sum(), plain.sum())
    outputs = [ours, plain, *(pytensor.grad(total, theta) for total in totals)]
    values = pytensor.function([theta], outputs, mode=UNCOMPILED)(
        rng.normal([33, 0.2, -0.7, -2], [2, 0.02, 0.2, 1], (4, 4)).T
    )
    np.testing.assert_allclose(values[0], values[1], atol=1e-9)
    np.testing.assert_allclose(values[2], values[3], rtol=1e-5, atol=1e-6)
    np.testing.assert_allclose(values[4], values[5], rtol=1e-5, atol=1e-6)


@pytest.mark.slow
def test_the_step_targets_the_density_of_the_pymc_model():
    design = {"within": "load=a,b", "between": "group=x,y"}
    model = hierarchy(
        "exp3",
        design,
        effect="a ~ load * group",
        prior={"sigma_k": "Gamma(2, 30)", "rho_a": "TruncatedNormal(0.3, 0.4)"},
    )
    step = numerosity.BlockedMetropolis(model=model, rng=0)
    prior, density, point = compiled_prior(model), model.compile_logp(mode=UNCOMPILED), model.initial_point(0)
    gaps = []
    for _ in range(4):
        point = step.step(point)[0]
        chain = step.chain
        ours = (
            population_density(layout_of(step.population), chain.now, chain.theta)
            + prior(chain.now.group)[0]
            + chain.log_likelihood.sum()
        )
        # The model's variables are standard scores, whose Jacobian is the population's normalising term.
        jacobian = -2 * np.linalg.slogdet(chain.now.inverse)[1]
        gaps.append(ours + jacobian - density(point))
    assert np.ptp(gaps) < 1e-7
    assert point["mu_a"][0] != model.initial_point(0)["mu_a"][0]


def test_the_compiled_prior_has_the_signature_that_the_sampler_calls():
    prior = compiled_prior(hierarchy("exp2", model="weber", fix="pg=0.1", rounding=False, guess="prior"))
    assert prior.nopython_signatures[0] == PRIOR.signature
    expected = stats.norm.logpdf(0.3, -1.6, 1) + stats.halfnorm.logpdf(np.exp(0.5), 0, 0.7) + 0.5
    assert prior(np.array([0.3, 0.5]))[0] == pytest.approx(expected)


def test_a_model_that_the_step_would_get_wrong_is_refused():
    model = hierarchy("exp2")
    with model:
        pm.Potential("extra", model["a"].sum())
    with pytest.raises(ValueError, match="takes the hierarchy as built"):
        compiled_prior(model)


@pytest.mark.slow
def test_pymc_samples_in_spawned_processes_and_its_own_checks_work():
    model = hierarchy("exp2")
    with model:
        step = numerosity.BlockedMetropolis()
        trace = pm.sample(
            200,
            tune=100,
            step=step,
            chains=2,
            cores=2,
            mp_ctx="spawn",
            random_seed=1,
            progressbar=False,
            compute_convergence_checks=False,
        )
        pm.compute_log_likelihood(trace, progressbar=False)
        predicted = pm.sample_posterior_predictive(trace.isel(draw=[0, 1]), random_seed=1, progressbar=False)
    assert float(arviz_stats.rhat(trace, var_names=["a"])["a"].max()) < 1.1
    np.testing.assert_allclose(trace.log_likelihood.answer.sum("trial"), trace.sample_stats.log_likelihood)
    assert np.corrcoef(predicted.posterior_predictive.answer[0, 0], model.answers.observed)[0, 1] > 0.5
