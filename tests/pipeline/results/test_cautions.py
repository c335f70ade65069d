"""Fits that once gave a confident and wrong number."""

import json

import numpy as np
import pandas as pd
import pymc as pm
import pytest
from pytensor.compile.mode import Mode

import numerosity
from numerosity.inference.convergence import Summary
from numerosity.models import priors
from numerosity.models.prior_distributions import distribution_of
from numerosity.problem.options import ModelOptions
from numerosity.problem.problem import Problem
from numerosity.reading.trials import Trials
from numerosity.results.cautions import bounds, omitted_effects


@pytest.fixture
def case(tests_folder):
    return lambda name, *more, **options: numerosity.fit(tests_folder / f"cases/{name}.csv", *more, **options)


def rows(fit):
    return fit.summary.set_index("parameter")


def texts(fit, code):
    return " ".join(caution["text"] for caution in fit.cautions if caution["code"] == code)


@pytest.mark.slow
def test_an_omitted_effect_is_named_everywhere_with_its_remedy(case, tmp_path, capsys):
    fit = case("load_changes_alpha", tmp_path, effect="a ~ load")
    text = texts(fit, "omitted_effect")
    assert "load also moves alpha" in text
    assert "--effect 'all ~ load'" in text
    assert "worst in estimation, load = " in texts(fit, "misfit")
    assert text in capsys.readouterr().err
    assert (
        json.loads((tmp_path / "run.json").read_text())["cautions"]
        == numerosity.load(tmp_path).cautions
        == fit.cautions
    )
    page = (tmp_path / "report.html").read_text()
    assert page.index("load also moves alpha") < page.index("<h2>")
    mended = case("load_changes_alpha", effect="all ~ load")
    assert rows(mended).lower["a[load=low vs high]"] < 0 < rows(mended).upper["a[load=low vs high]"]
    assert not texts(mended, "omitted_effect") + texts(mended, "misfit")


@pytest.mark.slow
def test_a_miss_at_one_numerosity_is_located_and_measured():
    trials = numerosity.simulate("estimation", model="weber", participants=8, durations_ms=100, repeats=8)
    assert not texts(numerosity.fit(trials, model="weber"), "misfit")
    trials.loc[trials.numerosity == 9, "response"] += 2
    text = texts(numerosity.fit(trials, model="weber"), "misfit")
    assert f"at 9 items (estimation). Mean estimate is {trials.response[trials.numerosity == 9].mean():.3g} " in text


@pytest.mark.slow
def test_no_measure_is_reported_beyond_the_displays(case, tmp_path):
    fit = case("displays_1_to_6", tmp_path)
    limit = rows(fit).loc["subitizing_limit"]
    assert (np.isnan(limit["mean"]), limit.lower, np.isnan(limit.upper)) == (True, 6, True)
    assert fit.participants.query("parameter == 'subitizing_limit'")["mean"].isna().all()
    assert "6 or more" in (tmp_path / "report.html").read_text()
    assert "1 to 6 items" in texts(fit, "extrapolated")
    whole = rows(case("no_small_displays")).loc["subitizing_range"]
    assert (np.isnan(whole["mean"]), whole.upper) == (True, 11)


@pytest.mark.slow
def test_few_or_faultless_people_get_possible_intervals(case):
    perfect = case("all_perfect")
    assert perfect.participants.query("parameter.str.startswith('subitizing')").lower.min() == 4
    assert rows(perfect).lower["bits[50 ms]"] == pytest.approx(22.393, abs=0.001)
    assert "8 of 8 participants" in texts(perfect, "saturated")
    bits = rows(case("two_people")).loc["bits[150 ms]"]
    assert 12 < bits.lower < bits.upper < 49


@pytest.mark.slow
def test_nothing_is_reported_of_a_task_that_a_person_never_did(case, tmp_path):
    fit = case("tasks_by_different_people", tmp_path)
    did = fit.trials.table.groupby("participant").task.first()
    of_one_task = {"rounding": "estimation", "prior_share": "estimation"}
    rows = fit.participants.itertuples()
    assert all(did[row.participant] in of_one_task.get(row.parameter, row.parameter) for row in rows)
    assert "rho_" not in (tmp_path / "summary.csv").read_text() + (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_capacity_follows_an_effect_of_exposure():
    answers = {"guess": "prior", "rounding": False}
    trials = numerosity.simulate("exp2", participants=6, **answers)
    fit = numerosity.fit(trials, effect="a ~ C(duration_s)", fix="k=0", **answers)
    truth = pd.DataFrame(json.loads(trials.attrs["truth"])["participants"])
    for ms in (50, 150, 450):
        expected = (truth["a"] * (ms / 1000) ** truth["k"]).mean()
        assert rows(fit)["mean"][f"bits[{ms} ms]"] == pytest.approx(expected, abs=1.2)


@pytest.mark.slow
def test_a_contrast_of_the_subitizing_limit_is_the_populations_average():
    options = {"effect": "bits ~ load", "fix": {"alpha": 0.3, "pg": 0.02}}
    trials = numerosity.simulate(
        "estimation", participants=12, durations_ms=100, within="load=a,b", truth={"beta_bits": 3}, **options
    )
    fit, rng = numerosity.fit(trials, **options), np.random.default_rng(0)
    draws = fit.trace.posterior.dataset.stack(all=["chain", "draw"]).squeeze()
    bits = rng.normal(draws.mu_bits, draws.sigma_bits)
    slope = rng.normal(draws.beta_bits, draws.sigma_slope_bits)
    low, high = (numerosity.psychophysics(bits=bits + side * slope, alpha=0.3).subitizing_limit for side in (-0.5, 0.5))
    expected = high.values.mean() - low.values.mean()
    assert rows(fit)["mean"]["subitizing_limit[load=b vs a]"] == pytest.approx(expected, abs=0.03)


@pytest.mark.slow
def test_any_family_of_prior_is_noticed_when_it_decides_the_answer(case):
    text = texts(case("two_people", prior={"sigma_a": "Gamma(50, 10)", "mu_k": "StudentT(5, 0.2, 0.01)"}), "prior")
    assert "sigma_a ~ Gamma(50, 10)" in text
    assert "mu_k ~ StudentT(5, 0.2, 0.01)" in text
    assert "mu_logit_alpha" not in text


@pytest.mark.parametrize(
    ("family", "names"), (priors.MEAN_FAMILIES | priors.SPREAD_FAMILIES | priors.CORRELATION_FAMILIES).items()
)
def test_each_prior_has_pymcs_density(family, names):
    prior = priors.Prior(family, (-1, 1) if family == "Uniform" else (3.0, 0.7, 1.3)[-len(names) :])
    limits = {"lower": -1, "upper": 1} if family in priors.CORRELATION_FAMILIES else {}
    ours = distribution_of(prior)
    values = np.linspace(*ours.quantile(np.array([0.2, 0.7])), 2001)
    density = pm.logp(getattr(pm, family).dist(**prior.arguments | limits), values)
    theirs = density.eval(mode=Mode(linker="py", optimizer=None))
    assert np.ptp(ours.log_density(values) - theirs) < 1e-5
    assert np.trapezoid(np.exp(theirs), values) == pytest.approx(0.5, abs=1e-4)


@pytest.mark.parametrize(
    ("distances", "ess", "is_settled"),
    [((0, 4), (200, 200), True), ((0, 0.5), (200, 20), True), ((0, 2.5), (200, 20), False), ((0, 0), (20, 20), False)],
)
def test_the_check_of_effects_samples_on_only_where_that_could_change_it(distances, ess, is_settled):
    rows = pd.DataFrame({"mean": distances, "sd": 1.0, "ess_bulk": ess, "ess_tail": ess, "r_hat": 1.05})
    assert omitted_effects._is_settled(Summary(rows, rows.iloc[:0])) == is_settled


def test_the_remedy_for_an_omitted_effect_keeps_the_terms_that_were_there():
    trials = Trials.of(numerosity.simulate("exp2", participants=3, within="load=high,low"))
    effects = ["a ~ load", "alpha ~ log(duration_s)", "pg ~ log(duration_s)", "rounding ~ load"]
    problem = Problem.of(trials, ModelOptions.of(effect=effects))
    terms, _ = omitted_effects._shared_terms(problem)
    assert omitted_effects._remedy(problem, terms, False) == ["all ~ load", *effects[1:]]
    assert "pg ~ load + log(duration_s)" in omitted_effects._remedy(problem, terms, True)


def test_the_second_displays_exposure_counts_towards_saturation():
    table = pd.DataFrame({"numerosity": [3, 4], "numerosity_2": 5, "duration_s": [0.1, 0.2], "duration_2_s": 2.0})
    problem = Problem.of(Trials.of(table.assign(chose=1)), ModelOptions())
    seen = bounds._seen(problem, "discrimination")
    assert (seen.shortest.item(), seen.longest.item()) == (0.1, 2.0)
