"""The samplers, against posteriors that are known by other means."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import numerosity
from numerosity.inference.blocked import warm_up
from numerosity.inference.blocked.hops import fit_hops
from numerosity.inference.blocked.ridges import curvature, fit_ridges
from numerosity.inference.blocked.rounds import Chains, _few_are_slow
from numerosity.inference.hierarchy import Hierarchy
from numerosity.models.population import Draws
from numerosity.problem.options import ModelOptions
from numerosity.problem.problem import Problem
from numerosity.problem.settings import Settings
from numerosity.reading.trials import Trials
from numerosity.results.fitting import sample_posterior
from numerosity.support.parallel import one_core

pytestmark = pytest.mark.slow

REAL_POSTERIORS = {
    "dots_100ms": [(22.22, 0.52), (2.16, 0.45), (-1.352, 0.097), (0.395, 0.091), (-4.69, 0.52), (1.77, 0.53)],
    "bars_150ms": [(17.66, 0.54), (2.33, 0.42), (-2.107, 0.124), (0.528, 0.106), (-6.51, 1.04), (4.22, 1.65)],
}


@pytest.mark.parametrize("few_columns", [7, 0], ids=["usual", "means_move_together"])
def test_every_move_keeps_the_prior_when_trials_say_nothing(monkeypatch, few_columns):
    """Proposals are given wrong surrogates, ridges and hops on purpose: only exact Hastings ratios survive that."""
    monkeypatch.setattr(warm_up, "_FEW_COLUMNS", few_columns)
    parameters = tuple(numerosity.Parameter(name, "", "identity", (1, 1), (1, 1)) for name in ("x", "y"))
    blind = numerosity.Observer("blind", "", "", parameters, mass=lambda p, n, t, low, high: 1 / 49)
    table = pd.DataFrame({"participant": list("aabbcc"), "numerosity": 3, "response": [3, np.nan] * 3})
    table = table.assign(numerosity_2=[np.nan, 4] * 3, chose=[np.nan, 1] * 3)
    priors = {"sigma_x": "HalfNormal(1)", "sigma_y": "Gamma(3, 3)"}
    options = ModelOptions.of(fix={"pg": 0.1, "bias": 0}, guess="prior", prior=priors)
    problem = Problem.of(Trials.of(table), options, blind)
    chains, rng = Chains(Hierarchy(problem), 2, 0), np.random.default_rng(0)
    chains.warm_up(280, print)
    bent = rng.normal(1, 1.3, (4000, 4, 3))
    bent[:, 2] += np.tanh(bent[:, 0])
    assert curvature(bent, 0) > 3 * curvature(bent, 1)
    ridges = fit_ridges(bent, [0])
    wrong = {"precision": np.eye(4)[..., None] * np.full(3, 0.2) + 0.1, "shift": rng.normal(0, 0.3, (4, 3))}
    apart = rng.random((4000, 1, 3)) < 0.3
    wrong["hops"] = fit_hops(np.where(apart, rng.normal(3, 0.2, bent.shape), rng.normal(0, 0.6, bent.shape)))
    assert (wrong["hops"].counts > 1).all()
    rates = chains.steps[0].tuning.block_rate
    wrong["block_rate"] = rates * 8 / rates.sum()  # so that a sweep has two passes
    for step in chains.steps:
        step.tuning = step.tuning._replace(
            ridges=ridges._replace(widths=ridges.widths * np.linspace(1, 2, 24)[:, None, None]), **wrong
        )
    draws = chains.advance(3000, 8, print)
    group = draws.group.reshape(-1, 10)
    expected = (
        [stats.norm(1, 1)] * 4 + [stats.halfnorm()] * 2 + [stats.gamma(3, scale=1 / 3)] * 2 + [stats.uniform(-1, 2)] * 2
    )
    for values, prior in zip(group.T, expected, strict=True):
        assert stats.kstest(values, prior.cdf).statistic < 0.03
    scores = problem.population.standard_scores(draws.group, draws.theta)
    for column in range(4):
        assert stats.kstest(scores[:, :, column].ravel(), "norm").statistic < 0.02


def test_hops_are_learnt_only_for_people_with_two_modes():
    rng = np.random.default_rng(0)
    theta = rng.normal(size=(600, 5, 40))
    theta[:150, 2, 7] = rng.normal(8, 0.3, 150)
    hops = fit_hops(theta)
    assert hops.counts.tolist() == [0] * 7 + [1] + [0] * 32
    assert hops.columns[7, 0] == 2
    assert 2.5 < hops.cuts[7, 0] < 7.3
    assert np.diff(hops.centres[7, 0], axis=0)[0] == pytest.approx([0, 0, 8, 0, 0], abs=0.15)
    assert hops.widths[7, 0, 1] / hops.widths[7, 0, 0] == pytest.approx([1, 1, 0.35, 1, 1], abs=0.06)


@pytest.mark.parametrize(("stuck", "expected"), [(1, True), (20, False), (0, False)])
def test_a_slow_group_is_blamed_on_participants_only_if_a_few_are_slower(stuck, expected):
    rng = np.random.default_rng(0)
    group, theta = rng.normal(size=(4, 1000, 4)), rng.normal(size=(4, 1000, 2, 20))
    group[0, 600:, 2] += 1.5
    theta[0, 600:, 0, :stuck] += 10
    assert _few_are_slow(Draws(group, theta, np.zeros((4, 1000, 20))), 400) == expected


@pytest.mark.parametrize(("many_rounds", "sweeps"), [(20, 280), (0, 580)], ids=["usual", "further_warm_up"])
def test_one_participant_matches_quadrature(monkeypatch, many_rounds, sweeps):
    monkeypatch.setattr(warm_up, "_MANY_ROUNDS", many_rounds)
    trials = numerosity.simulate("exp2", participants=1, durations_ms=100, repeats=3, published=True)
    fit = numerosity.fit(trials, published=True)
    grid = (
        np.array(np.meshgrid(np.linspace(10, 35, 250), np.linspace(-3, 1, 60), np.linspace(-10, 1, 50)))
        .reshape(3, -1)
        .T
    )
    density = fit.problem.likelihood.by_participant(grid[..., None])[:, 0] + stats.norm.logpdf(
        grid, [30, 0, -2], [20, 1.5, 2]
    ).sum(1)
    weights = special.softmax(density)
    mean = weights @ grid
    sd = np.sqrt(weights @ (grid - mean) ** 2)
    assert np.all(np.abs(fit.theta[..., 0].mean((0, 1)) - mean) < 0.1 * sd)
    np.testing.assert_allclose(fit.theta[..., 0].std((0, 1)), sd, rtol=0.08)
    assert "mu_bits" not in fit.trace.posterior
    assert fit.run["warm_up"] == sweeps


def test_a_sharp_posterior_of_many_parameters_needs_few_moves_a_sweep():
    """As with counts that are pooled over many people."""
    trials = numerosity.simulate("exp2", model="two-regime", participants=1, repeats=400)
    fit = numerosity.fit(trials, model="two-regime", effect="pg ~ log(duration_s)", report=False)
    chains = Chains(Hierarchy(fit.problem), 4, 1)
    chains.warm_up(fit.run["warm_up"], print)
    assert fit.converged
    assert chains.steps[0].tuning.round_sizes.sum() < 10


def test_further_warm_up_stays_within_the_budget(monkeypatch):
    monkeypatch.setattr(warm_up, "_MANY_ROUNDS", 0)
    trials = numerosity.simulate("exp2", participants=1, durations_ms=100, repeats=3, published=True)
    run = numerosity.fit(trials, published=True, budget=800).run
    assert (run["warm_up"], run["draws"] * run["thinning"]) == (380, 420)


def test_blocked_agrees_with_nuts_under_a_changed_prior():
    trials = numerosity.simulate("exp1", participants=8, seed=3)
    priors = {
        "mu_a": "Normal(25, 1)",
        "sigma_k": "HalfNormal(0.05)",
        "sigma_logit_pg": "HalfNormal(0.7)",
        "sigma_logit_alpha": "HalfNormal(0.4)",
    }
    ours, theirs = (
        numerosity.fit(trials, prior=priors, sampler=name, budget=budget).summary[:8]
        for name, budget in (("blocked", None), ("nuts", 1600))
    )
    error = np.hypot(ours.sd / np.sqrt(ours.ess_bulk), theirs.sd / np.sqrt(theirs.ess_bulk))
    assert np.all(np.abs(ours["mean"] - theirs["mean"]) < 4 * error)
    np.testing.assert_allclose(ours.sd, theirs.sd, rtol=0.2)
    assert ours["mean"][0] < 28


def test_the_papers_recipe():
    fit = numerosity.fit(numerosity.simulate("exp1", participants=6), sampler="metropolis")
    assert fit.converged
    assert [fit.run[name] for name in ("chains", "warm_up", "draws", "thinning")] == [2, 10_000, 4000, 10]


def test_the_seed_alone_decides_the_draws():
    trials = numerosity.simulate("exp2", participants=5)
    first, other = (numerosity.fit(trials, seed=seed) for seed in (4, 5))
    with one_core():
        on_one_core = sample_posterior(first.problem, Settings.of(seed=4), in_study=True)
    np.testing.assert_array_equal(first.theta, on_one_core.theta)
    assert not np.array_equal(first.theta, other.theta)


@pytest.mark.parametrize("experiment", ["exp1", "exp2", "exp3"])
def test_the_experiments_converge_on_the_truth(experiment):
    fit = numerosity.fit(numerosity.simulate(experiment))
    rows = fit.summary.set_index("parameter").loc[list(fit.truth["group"])]
    assert fit.converged
    assert np.all(np.abs(rows["mean"] - list(fit.truth["group"].values())) < 3.5 * rows.sd)


@pytest.mark.parametrize(
    ("experiment", "model"),
    [
        ("estimation", name)
        for name in ("scene-variable", "number-line", "weber", "weber-time", "log-normal", "power", "two-process")
    ]
    + [("discrimination", "weber"), ("localization", "scene-variable")],
)
def test_each_observer_recovers_its_parameters(experiment, model):
    fit = numerosity.fit(
        numerosity.simulate(experiment, model=model, participants=10, numerosities="1-10", seed=2), model=model
    )
    truth = {name: value for name, value in fit.truth["group"].items() if name.startswith("mu_")}
    rows = fit.summary.set_index("parameter").loc[list(truth)]
    assert fit.converged
    assert np.all(np.abs(rows["mean"] - list(truth.values())) < 3.5 * rows.sd)


@pytest.mark.parametrize("name", REAL_POSTERIORS)
@pytest.mark.parametrize("seed", range(1, 6))
def test_real_people_converge_on_an_independent_samplers_posterior(real_data, name, seed):
    fit = numerosity.fit(real_data / f"{name}.csv", seed=seed, published=True)
    mean, sd = np.transpose(REAL_POSTERIORS[name])
    assert fit.converged
    assert np.all(np.abs(fit.summary["mean"][:6] - mean) < 0.25 * sd)


def test_the_power_observer_converges_on_real_dots(real_data):
    assert numerosity.fit(real_data / "dots_100ms.csv", model="power").converged
