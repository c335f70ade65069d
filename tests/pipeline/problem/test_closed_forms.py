"""Closed forms, the gain and each display's own covariates, against the formulas written out plainly."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from numerosity import InputError
from numerosity.problem import runs
from numerosity.problem.options import ModelOptions
from numerosity.problem.problem import Problem
from numerosity.reading.trials import Trials
from numerosity.registry.observers import find_observer

CUES = "gain ~ log(hull) + log(area)"


def comparisons(size=300, largest=10_000, seed=0):
    rng = np.random.default_rng(seed)
    first = np.exp(rng.uniform(0, np.log(largest), size))
    table = pd.DataFrame({"numerosity": first.round(), "chose": rng.integers(1, 3, size)})
    table["numerosity_2"] = np.clip(first * rng.lognormal(0, 0.5, size), 1, largest).round()
    table[["hull", "hull_2", "area", "area_2"]] = rng.lognormal(9, 0.5, (size, 4))
    table[["duration_s", "duration_2_s"]] = rng.choice([0.1, 1.0], (size, 2))
    return table.assign(participant="p", load=rng.choice(["high", "low"], size), count=rng.choice([1, 1, 2, 700], size))


def problem_of(table, model="log-normal", **options):
    return Problem.of(Trials.of(table), ModelOptions.of(model=model, **options))


def theta_of(problem, **values):
    """Natural values by name, with a list for a parameter's slopes."""
    slopes = {name: iter(value) for name, value in values.items() if isinstance(value, list)}
    return np.array(
        [
            [next(slopes[f"{c.parameter.name}_slopes"]) if c.slope else c.parameter.to_link(values[c.parameter.name])]
            for c in problem.population.columns
        ]
    )


def of_answers(table, z, bias=0.0, pg=0.0):
    return (1 - pg) * special.ndtr(np.where(table.chose == 1, 1, -1) * (z + bias)) + pg / 2


@pytest.mark.parametrize("known", [False, True])
@pytest.mark.parametrize("model", ["weber", "weber-time", "log-normal"])
def test_closed_forms_with_cues(model, known):
    table = comparisons()
    problem = problem_of(table, model, effect=CUES, known_standard=known)
    theta = theta_of(problem, w=0.2, w0=-1.2, wt=-0.7, pg=0.06, bias=0.3, gain_slopes=[0.25, -0.1])
    x1 = table.numerosity * table.hull**0.25 * table.area**-0.1
    x2 = table.numerosity_2 * table.hull_2**0.25 * table.area_2**-0.1
    w1, w2 = (np.exp(-1.2 - 0.7 * t) if model == "weber-time" else 0.2 for t in (table.duration_s, table.duration_2_s))
    w2 = w2 * (not known)
    z = np.log(x1 / x2) / np.hypot(w1, w2) if model == "log-normal" else (x1 - x2) / np.hypot(w1 * x1, w2 * x2)
    expected = of_answers(table, z, 0.3, 0.06)
    np.testing.assert_allclose(problem.likelihood.by_trial(theta), expected, rtol=1e-9)
    assert problem.likelihood.by_participant(theta).item() == pytest.approx(table["count"] @ np.log(expected))
    assert problem.participant_weights(theta)["discrimination", "log(hull)"] == 0.25


@pytest.mark.parametrize("count", [1, 3])
def test_far_tails_are_exact_without_guessing(count):
    table = comparisons().assign(count=count)
    problem = problem_of(table, fix="pg=0")
    theta = theta_of(problem, w=0.055, bias=0)
    expected = of_answers(table, np.log(table.numerosity / table.numerosity_2) / (0.055 * np.sqrt(2)))
    assert 1e-140 < expected.min() < 1e-50
    np.testing.assert_allclose(problem.likelihood.by_trial(theta), expected, rtol=1e-7)
    assert problem.likelihood.by_participant(theta).item() == pytest.approx(count * np.log(expected).sum())


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, 1e300])
@pytest.mark.parametrize("model", ["weber", "log-normal"])
def test_wild_parameters_give_a_probability_or_nan(model, bad):
    problem = problem_of(comparisons(), model, effect=CUES)
    found = problem.likelihood.by_row(np.where(np.eye(5, dtype=bool)[:, :, None], bad, 0.1))
    assert np.all(np.isnan(found) | ((found > 0) & (found <= 1)))


def test_cells_change_nothing():
    found = [problem_of(comparisons(), "weber", cells=cells).likelihood for cells in (None, 2, 400)]
    assert len({each.by_participant(np.full((3, 1), -1.0)).item() for each in found}) == 1


def test_each_display_has_its_own_covariates():
    table = comparisons()
    problem = problem_of(table, effect=["w ~ log(hull)", "bias ~ load"])
    theta = theta_of(problem, w=0.2, w_slopes=[0.3], pg=0.1, bias=0.1, bias_slopes=[0.5])
    logs, weights = np.log(table[["hull", "hull_2"]].to_numpy()), np.tile(table["count"], (2, 1)).T
    logs = logs - np.average(logs, weights=weights)
    w = 0.2 * np.exp(0.3 * logs / np.average(logs**2, weights=weights) ** 0.5)
    bias = 0.1 + 0.5 * (table.load.eq("low") - np.average(table.load == "low", weights=table["count"]))
    expected = of_answers(table, np.log(table.numerosity / table.numerosity_2) / np.hypot(*w.T), bias, 0.1)
    np.testing.assert_allclose(problem.likelihood.by_trial(theta), expected, rtol=1e-9)


def test_a_tabulated_observer_has_each_displays_covariates():
    table = comparisons(40, 15).assign(count=1)
    timed = problem_of(table, "scene")
    untimed = table.drop(columns=["duration_s", "duration_2_s"]).assign(t=table.duration_s, t_2=table.duration_2_s)
    problem = problem_of(untimed, "scene", effect="bits ~ t")
    short, long = 30 * 0.1**0.3, 30
    mean = short + (long - short) * np.mean(table[["duration_s", "duration_2_s"]].to_numpy() == 1)
    shared = {"alpha": 0.3, "pg": 0.1, "bias": 0.2}
    found = problem.likelihood.by_trial(theta_of(problem, bits=mean, bits_slopes=[long - short], **shared))
    np.testing.assert_allclose(found, timed.likelihood.by_trial(theta_of(timed, a=30, k=0.3, **shared)), rtol=1e-9)


def test_the_gain_on_the_general_path():
    table = comparisons(30, 20)
    problem = problem_of(table, "power", effect="gain ~ log(hull)")
    theta = theta_of(problem, k=1.1, a=0.3, pg=0.1, bias=-0.4, gain_slopes=[0.3], **{"lambda": 0.9})
    centre = np.average(np.log(table[["hull", "hull_2"]]).mean(axis=1), weights=table["count"])
    edges = np.r_[-np.inf, np.arange(1.5, 49), np.inf][:, None]
    seen = (table[f"numerosity{d}"] * (table[f"hull{d}"] / np.exp(centre)) ** 0.3 for d in ("", "_2"))
    first, second = (np.diff(stats.norm.cdf(edges, 1.1 * x**0.9, np.sqrt(0.3 * x)), axis=0) for x in seen)
    z = special.ndtri((first * (second.cumsum(axis=0) - second / 2)).sum(axis=0))
    np.testing.assert_allclose(problem.likelihood.by_trial(theta), of_answers(table, z, -0.4, 0.1), rtol=1e-6)


def estimates(size=50):
    table = comparisons(size, 20, seed=1).assign(count=1)
    return table.drop(columns=["numerosity_2", "duration_2_s", "hull_2", "area_2", "chose"]).assign(response=9)


def test_the_gain_in_estimation():
    table = estimates()
    problem = problem_of(table, "weber", effect="gain ~ area", fix="pg=0", rounding=False, guess="prior")
    theta = theta_of(problem, w=0.5, gain_slopes=[0.2])
    (weight,) = problem.participant_weights(theta).values()
    assert weight == 0.2 / 10_000
    seen = table.numerosity * np.exp(weight * (table.area - table.area.mean()))
    expected = stats.norm.sf(8.5, seen, 0.5 * seen) - stats.norm.sf(9.5, seen, 0.5 * seen)
    np.testing.assert_allclose(problem.likelihood.by_trial(theta), expected, rtol=1e-8)


def test_what_cancels_belongs_to_estimation_alone():
    pairs = comparisons()
    assert list(problem_of(pairs).population.column_labels) == ["w", "pg", "bias"]
    joint = problem_of(pd.concat([estimates(), pairs]), effect=["gain ~ load", "c ~ log(hull)"])
    tasks = {parameter.name: tasks for parameter, tasks in joint.free.items()}
    assert tasks["c"] == tasks["gamma"] == tasks["gain"] == ["estimation"]
    theta = np.random.default_rng(0).normal(-1, 0.3, joint.likelihood.shape)
    own = [column.task == "discrimination" for column in joint.population.columns]
    np.testing.assert_allclose(joint.likelihood.by_trial(theta)[50:], problem_of(pairs).likelihood.by_trial(theta[own]))


def two_groups():
    table = comparisons()
    return table.assign(participant=np.arange(len(table)) % 4, group=np.where(np.arange(len(table)) % 2, "b", "a"))


def test_what_both_displays_share_can_change_a_weight():
    problem = problem_of(two_groups(), effect="gain ~ log(hull) * (group + load)")
    terms = [term for _, term in problem.group_weights(problem.population.typical_group())]
    assert terms == ["log(hull)", "log(hull):group=b", "load=low:log(hull)"]
    priors = [str(problem.priors[name]) for name in ("beta_log_gain", "sigma_slope_log_gain", "mu_bias", "sigma_bias")]
    assert priors == ["Normal(0, 0.5)", "HalfNormal(0.25)", "Normal(0, 1)", "HalfNormal(0.5)"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"effect": "gain ~ log(hull) + load"}, "load is the same for both displays"),
        ({"effect": "gain ~ group"}, "group differs only between participants"),
        ({"effect": "gain ~ log(numerosity)"}, "from number itself"),
        ({"effect": "gain ~ side"}, "from the bias"),
        ({"effect": "c ~ duration_s"}, "c cancels.*gain ~ duration_s"),
        ({"fix": "gamma=0.8"}, "gamma cancels"),
        ({"model": "number-line", "cells": 100, "effect": CUES}, "has no gain"),
        ({"model": "scene", "cells": 49}, "covers 49. Give a larger --cells"),
    ],
)
def test_refusals(options, message):
    table = two_groups().assign(side="left", side_2="right")
    with pytest.raises(InputError, match=message):
        problem_of(table[table[["numerosity", "numerosity_2"]].max(axis=1) < 100], **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "model"),
    [("comparison", "weber-time"), *(("estimation", name) for name in ("power", "scene", "scene-variable"))],
)
def test_runs_that_vary_give_what_separate_conditions_do(task, model, monkeypatch):
    table = estimates(200) if task == "estimation" else comparisons(200, 15)
    first, *_, last = (parameter.name for parameter in find_observer(model).parameters)
    effects = [f"{first} ~ log(hull) + load", f"{last} ~ load", "pg ~ log(area)"]
    problem = problem_of(table, model, effect=effects + ["bias ~ load"] * (task == "comparison"))
    theta = problem.population.draw(problem.population.typical_group(), np.random.default_rng(0)) + 0.1
    varying = problem.likelihood
    monkeypatch.setattr(runs, "_FEWEST_ROWS_TO_SHARE", 0)
    monkeypatch.setattr(runs, "LARGEST_BLOCK", 1)
    separate = problem.likelihood_of(problem.trials.table)
    assert len(varying.packed.runs) < len(separate.packed.runs)
    np.testing.assert_allclose(varying.by_trial(theta), separate.by_trial(theta), rtol=1e-9)
    np.testing.assert_allclose(varying.by_participant(theta), separate.by_participant(theta))
