import numpy as np
import pandas as pd
import pytest

import numerosity
from numerosity import InputError
from numerosity.problem.effects import Effect
from numerosity.problem.options import ModelOptions
from numerosity.problem.problem import Problem
from numerosity.reading.trials import Trials

DESIGN = {
    "within": "load=high,low",
    "between": ["group=control,patient", "age=20,40,70"],
    "repeats": 1,
    "effect": "a ~ load + group + age",
}
TRUTH = {"beta_a[load=low]": 4, "beta_a[group=patient]": -8, "sigma_a": 3}


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    out = tmp_path_factory.mktemp("effects")
    numerosity.fit(
        numerosity.simulate("exp2", participants=30, truth=TRUTH, **DESIGN), out, effect=DESIGN["effect"], report=False
    )
    return numerosity.load(out)


@pytest.mark.slow
def test_effects_are_recovered_in_natural_units(fit):
    rows = fit.summary.set_index("parameter")
    assert fit.converged
    for name, truth in (("a[load=low vs high]", 4), ("a[group=patient vs control]", -8), ("beta_a[age]", 0)):
        assert abs(rows["mean"][name] - truth) < 3 * rows.sd[name] < 4.5
    assert rows.lower["subitizing_limit[150 ms, load=low vs high]"] > 0
    posterior = fit.trace.posterior
    bits = posterior.beta_a.sel(a_term="load=low") * 0.05**posterior.mu_k
    assert rows["mean"]["bits[50 ms, load=low vs high]"] == pytest.approx(float(bits.mean()))


def test_only_within_participant_terms_vary_by_participant(fit):
    assert fit.trace.posterior.slope_a.a_slope.values.tolist() == ["load=low"]


@pytest.mark.slow
def test_a_simulated_effect_is_what_separate_fits_find():
    trials = numerosity.simulate(
        "exp2",
        participants=1,
        within="load=high,low",
        effect="bits ~ load",
        durations_ms=100,
        repeats=60,
        truth={"beta_bits": 4},
    )
    high, low = (numerosity.fit(trials, keep=f"load={level}").summary["mean"][0] for level in ("high", "low"))
    assert (low - high, (low + high) / 2) == pytest.approx((4, 23), abs=0.4)


@pytest.mark.slow
def test_a_person_is_placed_among_peers_with_the_same_covariates(fit):
    person = numerosity.simulate("exp2", participants=1, within="load=high,low", truth={"mu_a": 29}, repeats=4)
    person = person.assign(participant="new", age=40)
    control, patient = (
        numerosity.place(fit, person.assign(group=group)).set_index("parameter") for group in ("control", "patient")
    )
    assert control.percentile["bits[150 ms]"] < 8
    assert 25 < patient.percentile["bits[150 ms]"] < 75
    with pytest.raises(InputError, match="several durations"):
        numerosity.place(fit, person.assign(group="control").query("duration_s == 0.05"))


@pytest.mark.slow
def test_guessing_can_depend_on_duration():
    options = {"model": "weber", "guess_by_duration": True}
    trials = numerosity.simulate("exp2", participants=12, truth={"beta_logit_pg": -1, "mu_logit_pg": -2}, **options)
    slope = numerosity.fit(trials, **options).trace.posterior.beta_logit_pg
    assert slope.quantile(0.002) < -1 < slope.quantile(0.998) < 0
    errors = (np.abs(trials.response - trials.numerosity) > trials.numerosity / 2).groupby(trials.duration_s).mean()
    assert errors.is_monotonic_decreasing


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("a ~ load + copy", "cannot tell the terms"),
        ("a ~ load:group", "main effects"),
        ("a ~ load + (1|participant)", "found from the trials"),
        ("a ~ exit(1)", "none of those"),
        ("capacity ~ load", "Unknown free parameter"),
        ("a ~ lode", "lode"),
    ],
)
def test_formulas_that_cannot_work_are_explained(formula, message):
    trials = numerosity.simulate("exp2", participants=2, within="load=a,b", between="group=x,y")
    with pytest.raises(InputError, match=message):
        numerosity.fit(trials.assign(copy=trials.load), effect=formula)


def test_a_term_is_traced_to_its_own_columns_only():
    table = pd.DataFrame({"participant": list("abc"), "age": [20, 40, 70], "language": ["de", "en", "en"], "count": 1})
    effect = Effect("a ~ age * language + log(age)", table)
    assert effect.columns_behind("language=en") == ["language"]
    assert effect.columns_behind("log(age)") == ["age"]
    assert effect.columns_behind("age:language=en") == ["age", "language"]


def test_one_participants_prior_goes_by_the_name_that_the_report_shows():
    trials = Trials.of(pd.DataFrame({"numerosity": [3, 4], "response": [3, 5]}))
    problem = Problem.of(trials, ModelOptions(model="weber", prior={"logit_pg": "Normal(-4, 1)"}))
    assert str(problem.priors["mu_logit_pg"]) == "Normal(-4, 1)"
