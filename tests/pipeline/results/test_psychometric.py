"""The point of subjective equality and the just-noticeable difference, against the curves that they summarise."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

import numerosity
from numerosity.problem.options import ModelOptions
from numerosity.problem.problem import Problem
from numerosity.reading.trials import Trials
from numerosity.results.psychometric import FARTHEST_RATIO, JND, PSE, psychometric_measures

STIMULI = Trials.of(pd.DataFrame({"numerosity": range(1, 21), "numerosity_2": 10, "chose": 1}))


def measures(values, **options):
    problem = Problem.of(STIMULI, ModelOptions.of(**options))
    found = psychometric_measures(problem, "discrimination", {name: np.array([x]) for name, x in values.items()}, 1.0)
    return found[PSE].item(), found[JND].item()


@given(st.sampled_from(["weber", "log-normal"]), st.floats(0.03, 0.4), st.floats(-1, 1), st.booleans())
def test_the_textbook_curve_passes_through_both(model, w, bias, known):
    pse, jnd = measures({"w": w, "bias": bias}, model=model, known_standard=known)
    ratios, second = np.array([pse, pse * (1 + jnd)]), w * (not known)
    z = (ratios - 1) / np.hypot(w * ratios, second) if model == "weber" else np.log(ratios) / np.hypot(w, second)
    np.testing.assert_allclose(norm.cdf(z + bias), [0.5, 0.75])


def test_a_step_that_is_never_reached_is_only_a_bound():
    assert measures({"w": 2.0, "bias": 0.0}, model="weber") == (1, FARTHEST_RATIO)


def test_the_scene_models_curve_passes_through_both():
    values = {"bits": 26.0, "alpha": 0.3, "bias": 0.4}
    pse, jnd = measures(values | {"pg": 0.3})
    curve = numerosity.discrimination_curves(**values, standards=10, numerosities="1-20").p_first.squeeze()
    np.testing.assert_allclose(curve.interp(numerosity=[10 * pse, 10 * pse * (1 + jnd)]), [0.5, 0.75], atol=0.01)


@pytest.mark.slow
def test_a_display_that_looks_larger_is_reported_as_papers_would(tests_folder):
    def means(name, **options):
        return numerosity.fit(tests_folder / f"cases/{name}.csv", **options).summary.set_index("parameter")["mean"]

    assert 20 * means("first_looks_larger", model="weber")["pse"] == pytest.approx(16.7, abs=0.2)
    by_exposure = means("gain_by_exposure", model="log-normal", effect="gain ~ duration_s")
    assert by_exposure["gain[duration_s=1 vs 0.1]"] == pytest.approx(1.2, abs=0.01)
    assert by_exposure["weight[duration_s=1]"] == pytest.approx(np.log(1.2), abs=0.01)


@pytest.mark.slow
def test_each_condition_has_its_own_row_and_a_contrast(tmp_path):
    options = {"model": "log-normal", "effect": "w ~ load"}
    design = {"participants": 8, "durations_ms": 200, "within": "load=high,low", "truth": {"beta_log_w": -0.5}}
    fit = numerosity.fit(numerosity.simulate("discrimination", **design, **options), tmp_path, **options)
    rows = fit.summary.set_index("parameter")
    for name in ("w", "jnd"):
        difference = rows["mean"][f"{name}[load=low]"] - rows["mean"][f"{name}[load=high]"]
        assert rows["mean"][f"{name}[load=low vs high]"] == pytest.approx(difference)
        assert rows.upper[f"{name}[load=low vs high]"] < 0
    w = fit.trace.posterior.w.stack(all=["chain", "draw"])
    between = w.mean("all").var(ddof=1)
    assert rows["mean"]["reliability[w]"] == pytest.approx(float(between / (between + w.var("all").mean())), rel=1e-3)
    assert "w is that of the log-ratio model" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "figures/discrimination_participants.svg").exists()
