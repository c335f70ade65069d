import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

import numerosity
from numerosity import discrimination_curves, psychophysics
from numerosity.models.count_prior import count_prior
from numerosity.support.errors import InputError


@pytest.fixture(scope="module")
def fit():
    return numerosity.fit(numerosity.simulate("exp3", participants=8))


def test_given_parameters_match_an_independent_solution(tests_folder):
    for row in pd.read_csv(tests_folder / "reference/channel_values.csv").to_dict("records"):
        options = {name: row[name] for name in ("bits", "alpha", "loss", "prior_exponent") if name in row}
        found = psychophysics(numerosities=row["numerosity"], **options).rename(mean_estimate="mean")
        for name in ("mean", "sd", "p_exact", "p_appear", "p_disappear", "miss_rate", "false_alarm_rate"):
            assert found[name].item() == pytest.approx(row[name], abs=1e-7)


def test_lists_become_labelled_dimensions_and_arrays_keep_theirs():
    ages = xr.DataArray([20.0, 30.0], {"age": ["child", "adult"]})
    found = psychophysics(a=ages, k=0.2, alpha=[0.3, 0.4, 0.5], durations_ms=[100, 400])
    assert dict(found["cv"].sizes) == {"age": 2, "alpha": 3, "duration_ms": 2, "numerosity": 15}
    one = psychophysics(bits=30 * 0.1**0.2, alpha=0.4)
    for name in ("cv", "estimate_bias", "subitizing_limit", "acuity"):
        assert np.allclose(found[name].sel(age="adult", alpha=0.4, duration_ms=100), one[name])


@pytest.mark.slow
@settings(max_examples=6)
@given(st.floats(3, 45), st.floats(0.05, 0.95), st.floats(0.01, 1))
def test_guessing_mixes_in_the_prior_and_leaves_the_acuity(bits, alpha, pg):
    exact, mixed = (psychophysics(bits=bits, alpha=alpha, pg=rate) for rate in (0, pg))
    assert np.allclose(mixed["p_response"], (1 - pg) * exact["p_response"] + pg * count_prior(49), atol=0.005)
    assert mixed["acuity"] == exact["acuity"]


def test_the_range_follows_saturation_and_acuity_averages_what_lies_above_it():
    found = psychophysics(bits=[7, 13, 18.1, 22.4], alpha=1 / 3, numerosities="1-8")
    assert found["subitizing_range"].values.tolist() == [1, 2, 3, 4]
    assert found["acuity"].sel(bits=22.4) == pytest.approx(found["cv"].sel(bits=22.4).values[4:].mean())


def test_another_model_matches_its_formula():
    found = psychophysics(model="weber", w=0.2, numerosities=10)["p_response"].squeeze()
    assert found.sel(response=12) == pytest.approx(stats.norm.cdf(12.5, 10, 2) - stats.norm.cdf(11.5, 10, 2))


def test_discrimination_against_a_known_standard_matches_its_formula():
    found = discrimination_curves(model="weber", w=0.2, bias=0.7, pg=0.1, standards=8, known_standard=True).squeeze()
    first = 0.9 * stats.norm.cdf((6 - 8) / (0.2 * 6) + 0.7) + 0.05
    assert found["p_first"].sel(numerosity=6) == pytest.approx(first)
    assert found["p_correct"].sel(numerosity=6) == pytest.approx(1 - first)
    assert found["p_correct"].sel(numerosity=8).isnull()


def test_a_standard_seen_for_longer_is_compared_at_its_own_duration():
    person = {"a": 33, "k": 0.2, "alpha": 0.3}
    estimates = psychophysics(**person, durations_ms=[50, 900])["p_response"]
    first, second = (
        estimates.sel(duration_ms=50, numerosity=9).values,
        estimates.sel(duration_ms=900, numerosity=7).values,
    )
    found = discrimination_curves(**person, numerosities=9, standards=7, durations_ms=50, standard_ms=900)
    assert found["p_first"].item() == pytest.approx(first @ (second.cumsum() - second / 2), abs=0.002)


@pytest.mark.slow
@pytest.mark.parametrize("level", ["group", "participant"])
def test_each_draw_of_a_posterior_has_the_curves_of_its_own_parameters(fit, level):
    found = psychophysics(fit, level=level, draws=8, pg=0, rounding=False)
    at = {"chain": 1, "draw": found["draw"][-1].item(), "task": "localization"}
    at |= {"participant": "sim005"} if level == "participant" else {}
    draw = fit.trace["posterior"].to_dataset().sel(at)
    own = (
        [draw.a, draw.k, draw.alpha]
        if level == "participant"
        else [draw.mu_a, draw.mu_k, special.expit(draw.mu_logit_alpha)]
    )
    exact = psychophysics(**dict(zip(("a", "k", "alpha"), map(float, own), strict=True)))
    for name in ("p_response", "p_appear", "bits", "subitizing_limit", "acuity"):
        assert np.allclose(found[name].sel(at), exact[name], atol=0.003)
    assert found.attrs["simulated"]


def test_a_posterior_predicts_discrimination_with_its_own_guessing(fit):
    found = discrimination_curves(fit, draws=8, numerosities=1, standards=2, durations_ms=450)["p_correct"]
    pg = special.expit(fit.trace["posterior"]["mu_logit_pg"].sel(draw=found["draw"]))
    assert abs(found - (1 - pg / 2)).max() < 1e-5


def test_a_fit_of_one_person_gives_that_persons_curves():
    alone = numerosity.fit(numerosity.simulate("exp2", participants=1, durations_ms=100), fix={"alpha": 0.3})
    found = psychophysics(alone, draws=4, numerosities=9, pg=0, rounding=False)["cv"].isel(chain=0, draw=0)
    exact = psychophysics(bits=alone.trace["posterior"]["bits"].values.flat[0], alpha=0.3, numerosities=9)
    assert found.item() == pytest.approx(exact["cv"].item(), abs=0.001)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"alpha": 0.3}, "also needs a, k"),
        ({"bits": 20, "alfa": 0.3}, "Did you mean 'alpha'"),
        ({"bits": 20, "alpha": 1.5}, "from 0.01 to 0.99"),
        ({"bits": np.nan, "alpha": 0.3}, "finite"),
        ({"bits": "many", "alpha": 0.3}, "must be a number"),
        ({"bits": 20, "alpha": 0.3, "durations_ms": 50}, "nothing about exposure"),
        ({"a": 30, "k": 0.2, "alpha": 0.3, "durations_ms": -5}, "greater than 0"),
        ({"bits": 20, "alpha": 0.3, "numerosities": "1-60"}, "number of cells"),
        ({"bits": np.arange(10_000), "alpha": np.linspace(0.1, 0.9, 100)}, "the limit is"),
    ],
)
def test_bad_requests_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        psychophysics(**given)
