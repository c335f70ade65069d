import numpy as np
import pandas as pd
import pytest

from numerosity.problem.intake import read_for_model
from numerosity.problem.settings import Settings


def people_with(name, values):
    return pd.DataFrame(
        {"participant": f"p{person}", "numerosity": shown, "response": shown, name: value}
        for person, value in enumerate(values)
        for shown in range(1, 11)
    )


def bare(name):
    return {"covariates": [name], "plain_terms": [name]}


@pytest.mark.parametrize(
    ("name", "column", "words"),
    [
        (
            "group_one_wrong_cell.csv",
            "group",
            "column group: 'control' differs from 'patient' in the other trials of sim002",
        ),
        ("condition_codes.csv", "cond", "C(cond) to compare them as conditions, or slope(cond)"),
        ("age_999.csv", "age", "cannot be the age of sim002"),
        ("covariate_thousands.csv", "area", "thousands"),
    ],
)
def test_a_misleading_covariate_is_refused(refusal, cases, name, column, words):
    assert words in refusal(cases / name, **bare(column))


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("age", [25, 70, 31, -99], "of p3"),
        ("Age", [25, 70, 31, 250], "of p3"),
        ("age", [20, 22, 25, 99], "of p3"),
        ("iq", [100, 95, 999, 120, -99], "cannot be"),
        ("span", [4, 5, 7, -1, 6], "of p3"),
        ("site", [10, 20, 30], "C(site)"),
        ("x", [0, 1, 2], "slope(x)"),
        ("x", ["950", "1.200", "800"], "thousands"),
        ("x", ["950", "1 200", "1,200,000"], "thousands"),
        ("age", ["25", "3l", "40"], "is not a number"),
        ("group", ["control", "control", "patient", "patient", "patients"], "--recode group=patients:patient"),
    ],
)
def test_others_of_their_kinds_are_refused(refusal, name, values, words):
    assert words in refusal(people_with(name, values), **bare(name))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("age", [65, 72, 88, 99]),
        ("age", [1, 2, 3]),
        ("age", [-12, -3, 0, 15]),
        ("age", [96, 110, 130, 150]),
        ("iq", [99, 100, 101]),
        ("load", [2, 4, 6]),
        ("group", [1, 2]),
        ("z", [-1, 0.3, 1.125, -0.4]),
        ("x", ["0,85", "1,200"]),
        ("x", [1, 1.125, 2]),
        ("group", ["group A", "group A", "group B", "group B", "group C"]),
    ],
)
def test_ordinary_covariates_are_read(read, name, values):
    assert read(people_with(name, values), **bare(name)).table[name].nunique() == len(set(values))


def test_spellings_of_a_level_are_one(read, cases):
    assert set(read(cases / "group_letter_case.csv", **bare("group")).table["group"]) == {"control", "patient"}
    assert list(read(people_with("g", ["no load", "no load", "No  Load", "load"]), by="g").split()) == [
        "no load",
        "load",
    ]


def test_a_condition_that_some_people_did_both_of_is_read(read):
    table = people_with("load", ["low"] * 6)
    table["load"] = np.where((table.index < 40) & (table.index % 2 == 0), "high", "low")
    assert read(table, **bare("load")).n_trials == 60


def test_the_formula_settles_codes_and_people_who_are_placed_are_not_judged(cases):
    for effect in ("a ~ C(cond)", "a ~ slope(cond)"):
        assert read_for_model(cases / "condition_codes.csv", Settings.of(effect=effect)).n_trials
    assert read_for_model(cases / "condition_codes.csv", Settings.of(effect="a ~ cond"), screen=False).n_trials
