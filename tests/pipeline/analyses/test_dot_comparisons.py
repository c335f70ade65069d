"""Comparisons from end to end, against textbook observers, a probit regression and published estimates."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import numerosity
from numerosity.data import GARCIA

CASES = Path(__file__).parents[2] / "cases"
CUES = "gain ~ log(hull) + log(area)"


def probit_regression(predictors, chose_first):
    """By Fisher scoring, as a statistics package would."""
    coefficients = np.zeros(predictors.shape[1])
    for _ in range(50):
        z = predictors @ coefficients
        density, variance = stats.norm.pdf(z), special.ndtr(z) * special.ndtr(-z) + 1e-300
        information = predictors.T @ (predictors * (density**2 / variance)[:, None])
        residuals = np.where(chose_first, special.ndtr(-z), -special.ndtr(z))
        coefficients += np.linalg.solve(information, predictors.T @ (residuals * density / variance))
    return coefficients, special.log_ndtr(np.where(chose_first, z, -z)).sum()


def assert_is_probit_regression(trials, cues):
    effect = [f"gain ~ {' + '.join(f'log({cue})' for cue in cues)}"] * bool(cues)
    found = numerosity.mle(trials, model="log-normal", fix="pg=0", effect=effect).participants
    for (_, rows), (_, ours) in zip(trials.groupby("participant", sort=False), found.iterrows(), strict=True):
        ratios = [np.log(rows[name] / rows[f"{name}_2"]) for name in ("numerosity", *cues)]
        predictors = np.column_stack([np.ones(len(rows)), *ratios])
        (bias, slope, *others), height = probit_regression(predictors, rows.chose.to_numpy(int) == 1)
        names = ["log_likelihood", "bias", "w", *(f"weight[log({cue})]" for cue in cues)]
        expected = [height, bias, 1 / (slope * np.sqrt(2)), *np.divide(others, slope)]
        assert ours[names].tolist() == pytest.approx(expected, abs=1e-5)


def test_without_guessing_the_log_ratio_model_is_a_probit_regression():
    assert_is_probit_regression(pd.read_csv(GARCIA).query("participant <= 8"), ())


def test_with_cues_it_is_one_too():
    options = {"model": "log-normal", "effect": CUES, "truth": {"beta_log_gain": 0.2}}
    trials = numerosity.simulate("discrimination", participants=3, standard=30, numerosities="20-45", **options)
    assert trials.hull.nunique() > 1000
    assert_is_probit_regression(trials, ("hull", "area"))


@pytest.mark.slow
def test_with_real_cues_it_is_one_too(real_data):
    trials = pd.read_csv(real_data / "comparison_cues.csv").query("participant <= 10")
    assert_is_probit_regression(trials, ("hull", "area"))


def test_mle_gives_a_weight_for_each_unit_of_its_term():
    trials = numerosity.simulate("discrimination", participants=1, model="weber", effect="gain ~ area")
    scaled = trials.assign(area=trials.area / 3000, area_2=trials.area_2 / 3000)
    small, large = (
        numerosity.mle(each, model="weber", effect="gain ~ area").participants["weight[area]"].item()
        for each in (trials, scaled)
    )
    assert small * 3000 == pytest.approx(large, rel=1e-3)


@pytest.mark.parametrize(("name", "w"), [("weber_025", 0.25), ("weber_012", 0.12)])
def test_the_textbook_weber_fraction(name, w):
    found = numerosity.mle(CASES / f"{name}.csv", model="weber").participants.iloc[0]
    assert found["w"] == pytest.approx(w, abs=0.002)
    assert found["pg"] < 0.01
    without_lapses = numerosity.mle(CASES / f"{name}.csv", model="weber", fix="pg=0").participants
    assert without_lapses["w"].item() == pytest.approx(w, abs=0.0005)


@pytest.mark.slow
def test_a_first_display_that_looks_larger():
    fit = numerosity.fit(CASES / "first_looks_larger.csv", model="weber")
    curve = numerosity.discrimination_curves(fit, numerosities="160-175", standards=200)["p_first"]
    assert np.interp(0.5, curve.mean(["chain", "draw"]).squeeze(), curve.numerosity / 10) == pytest.approx(
        16.7, abs=0.2
    )


@pytest.mark.slow
def test_a_longer_exposure_that_looks_more_numerous():
    fit = numerosity.fit(CASES / "gain_by_exposure.csv", model="log-normal", effect="gain ~ duration_s")
    (weight,) = fit.problem.group_weights(fit.group).values()
    assert np.exp(weight.mean()) == pytest.approx(1.2, abs=0.01)


def assert_group(fit, expected):
    summary = fit.summary.set_index("parameter")
    assert fit.converged
    for name, (mean, sd) in expected.items():
        assert summary.at[name, "mean"] == pytest.approx(mean, abs=0.25 * sd)
        assert summary.at[name, "sd"] == pytest.approx(sd, rel=0.15)


@pytest.mark.slow
def test_real_people_agree_with_nuts():
    """The group's means and sds are those of benchmarks/baseline_comparison.py."""
    fit = numerosity.fit(GARCIA, model="log-normal")
    names = ["mu_log_w", "mu_logit_pg", "mu_bias", "sigma_log_w"]
    assert_group(fit, dict(zip(names, [(-1.785, 0.042), (-3.37, 0.17), (0.073, 0.043), (0.221, 0.048)], strict=True)))


@pytest.mark.slow
def test_real_cue_weights_agree_with_nuts(real_data):
    fit = numerosity.fit(real_data / "comparison_cues.csv", model="log-normal", effect=CUES, keep_everyone=True)
    expected = {"mu_log_w": (-2.067, 0.039), "mu_logit_pg": (-2.36, 0.16), "mu_bias": (-0.448, 0.026)}
    expected |= {"beta_log_gain[log(hull)]": (0.202, 0.025), "beta_log_gain[log(area)]": (0.001, 0.015)}
    assert_group(fit, expected | {"sigma_log_w": (0.215, 0.036)})


@pytest.mark.slow
def test_real_people_agree_with_the_authors(tests_folder):
    """The authors' model has no guessing."""
    fit = numerosity.fit(GARCIA, model="log-normal", fix="pg=0")
    theirs = pd.read_csv(tests_folder / "reference/garcia_2023_published_w.csv", dtype={"participant": str})
    both = theirs.merge(fit.participants.query("parameter == 'w'"), on="participant")
    assert len(both) == 64
    assert both["mean"].mean() == pytest.approx(both["w"].mean(), abs=0.01)
    assert both["w"].corr(both["mean"]) >= 0.9


@pytest.mark.slow
def test_a_person_is_placed_by_their_cue_weights():
    options = {"model": "weber", "effect": "gain ~ size + spacing"}
    group = numerosity.fit(numerosity.simulate("discrimination", participants=8, **options), **options)
    person = numerosity.simulate("discrimination", participants=1, seed=5, truth={"beta_log_gain": 0.6}, **options)
    placed = numerosity.place(group, person.assign(participant="patient")).set_index("parameter")
    assert placed.at["weight[size]", "percentile"] > 99
