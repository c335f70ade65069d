"""What `analyse` decides before and after fitting, which needs no sampling."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import numerosity
from numerosity.analyses.analyse.effect_sentences import sentences_on_effects
from numerosity.analyses.analyse.plan import plan_fits
from numerosity.analyses.analyse.readings import Readings
from numerosity.analyses.analyse.shares import Shares
from numerosity.models.observers.built_in import OBSERVERS
from numerosity.problem.settings import Settings


def estimates(largest=12, exposures=(0.1,)):
    cases = pd.MultiIndex.from_product(
        [["ann", "bo", "cy"], np.linspace(1, largest, 8).round().astype(int), exposures, [0, 1]],
        names=["participant", "numerosity", "duration_s", "load"],
    ).to_frame(index=False)
    noise = np.random.default_rng(0).lognormal(0, 0.1, len(cases))
    return cases.assign(response=(cases["numerosity"] * noise).round())


def plan_for(table, conditions=(), **options):
    settings = Settings.of(**options)
    readings = Readings(table, settings, conditions)
    return plan_fits([*OBSERVERS.values()], readings.trials, settings, conditions, readings.reader_for(readings.trials))


def effects_of(plan, name):
    return dict(formula.split(" ~ ") for formula in plan.suited[name][0].settings.model.effect)


@pytest.mark.parametrize(
    ("largest", "grids"), [(24, [49]), (34, [100, 225]), (90, [225, 400]), (150, [400]), (300, [])]
)
def test_a_grid_has_twice_the_cells_of_the_largest_display(largest, grids):
    plan = plan_for(estimates(largest))
    assert [fit.cells for fit in plan.suited.get("scene", [])] == grids
    assert plan.chooser == ("scene" if len(grids) > 1 else None)
    assert plan.suited.keys() | plan.unsuited.keys() == OBSERVERS.keys()
    assert "two-regime" in plan.suited


def test_a_grid_that_is_given_is_the_only_one():
    assert [fit.cells for fit in plan_for(estimates(34), cells=81).suited["scene-gain"]] == [81]


def test_a_real_grid_is_never_chosen_by_prediction():
    trials = pd.DataFrame({"numerosity": [3, 30] * 4, "change": "appear", "correct": [1, 0, 0, 1] * 2})
    plan = plan_for(trials, rows_are_trials=True)
    assert not plan.suited
    assert "--cells" in plan.unsuited["scene"]


def test_exposures_and_conditions_enter_every_model():
    plan = plan_for(estimates(exposures=(0.1, 0.4)), ["load"])
    both, load = "log(duration_s) + C(load)", "C(load)"
    assert plan.unsuited.keys() == {"slots"}
    assert effects_of(plan, "log-normal") == {"c": both, "gamma": load, "w": both, "pg": both}
    assert effects_of(plan, "scene") == {"a": load, "k": load, "alpha": load, "pg": both}
    assert effects_of(plan, "two-regime") == dict.fromkeys(["scale", "gamma", "w", "transition"], load) | {"pg": both}


def test_a_fixed_value_holds_wherever_its_parameter_is():
    plan = plan_for(estimates(), fix={"alpha": 0.3})
    assert [plan.suited[name][0].settings.model.fix for name in ("scene", "weber")] == [{"alpha": 0.3}, {}]
    with pytest.raises(numerosity.InputError, match="'alhpa'"):
        plan_for(estimates(), fix={"alhpa": 0.3})


def test_with_by_every_fit_has_the_trials_of_its_own_value():
    settings = Settings.of(by="load")
    readings = Readings(estimates(), settings, ())
    for part in readings.trials.split().values():
        plan = plan_fits([OBSERVERS["weber"], OBSERVERS["scene"]], part, settings, (), readings.reader_for(part))
        assert [fits[0].trials.digest for fits in plan.suited.values()] == [part.digest] * 2


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_every_fit_is_sure_of_a_share_and_together_no_more_than_all(uses):
    shares, spent = Shares(100, len(uses), 1), 0
    for use in uses:
        share = shares.take()
        assert share >= 100 / (len(uses) + 2) - 1e-9
        shares.give_back(share, use * share)
        spent += use * share
    assert spent <= 100 + 1e-9


def test_the_last_fits_pay_for_tables_that_every_run_computes():
    shares = Shares(70, 5, 1)
    shares.give_back(first := shares.take(), first + 14, on_caches=14)
    shares.take_from_last(14)
    assert [first, *(shares.take() for _ in range(4))] == [20, 20, 10, 6, 0]


def effect(model, measure, mean, meaning=""):
    row = {"comparison": "load=high vs low", "measure": measure, "at": "", "model": model, "meaning": meaning}
    return row | {"mean": mean, "lower": mean - 1, "upper": mean + 1, "direction": np.sign(mean) * (abs(mean) > 1)}


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        (("w", 3), ("w", 2), "This held under b."),
        (("w", 3), ("w", 0.5), "did not hold for"),
        (("w", 3), ("w", -3), "did not hold for"),
        (("w", 0), ("w", 0.5), "no clear effect either"),
        (("w", 0), ("w", 3), "however"),
        (("k", 3, "growth"), ("k", 3, "scale"), "has no such measure"),
    ],
)
def test_an_effect_holds_only_if_the_same_measure_moves_the_same_way(first, second, said):
    (text,) = sentences_on_effects(pd.DataFrame([effect("a", *first), effect("b", *second)]), "a", ["b"])
    assert said in text
