import numpy as np
import pandas as pd
import pytest

from numerosity.reading.options import ReadOptions
from numerosity.reading.reader import read_trials
from numerosity.reading.trials import tidy_columns

ESTIMATES = "numerosity,response\n"
CHANGES = "numerosity,change,correct\n"
COMPARISONS = "numerosity,numerosity_2,correct,chose\n"
COUNTS = "numerosity,response,count\n"


def timed(name, *durations):
    return f"numerosity;response;{name}\n" + "".join(f"4;4;{duration}\n" for duration in durations)


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (ESTIMATES + "4,4\n5,5.5\n", {}, ["row 3, column response: '5.5'", "whole"]),
        (ESTIMATES + "4,-1\n", {}, ["row 2, column response: '-1'", "--keep"]),
        (ESTIMATES + "4,inf\n", {}, ["'inf' is not a number"]),
        (ESTIMATES + "4,True\n", {}, ["'True' is not a number"]),
        (ESTIMATES + "4,\"['1', '2']\"\n", {}, ["is not a number"]),
        (ESTIMATES + '4,4\n9,"1,000"\n', {}, ["row 3", "thousands"]),
        (ESTIMATES + "0,1\n", {}, ["column numerosity: '0'", "numerosity>=1"]),
        (ESTIMATES + "50,40\n", {}, ["row 2, column numerosity: '50'", "--cells"]),
        (ESTIMATES + "4,4\n8,10\n", {"responses": range(1, 10)}, ["row 3, column response: '10'", "--responses"]),
        (ESTIMATES + "4,4\n", {"set": "duration_ms=brief"}, ["--set duration_ms=brief"]),
        (ESTIMATES + "4,4\n", {"set": "task=estimaton"}, ["'estimaton' is not one of"]),
        (ESTIMATES + "4,4\n", {"set": "task=localization"}, ["no column"]),
        (CHANGES + "4,vanish,1\n", {}, ["column change: 'vanish'"]),
        (CHANGES + "4,appear,2\n", {}, ["column correct: '2'"]),
        (CHANGES + "49,appear,1\n", {}, ["nothing can appear"]),
        (COMPARISONS + "4,4,1,\n", {}, ["row 2, column correct", "equal displays"]),
        (COMPARISONS + "4,8,1,1\n", {}, ["contradicts chose"]),
        (COMPARISONS + "4,8,,0\n", {}, ["column chose: '0'"]),
        (COMPARISONS + "4,10001,1,\n", {}, ["column numerosity_2: '10001'", "limit of 10,000"]),
        ("numerosity,numerosity_2,response\n4,8,2\n", {}, ["has no column correct"]),
        (COUNTS + "4,4,\n", {}, ["column count: a blank"]),
        (COUNTS + "4,4,1.000\n", {}, ["thousands"]),
        (COUNTS + "".join(f"4,4,{row}\n" for row in range(1, 11)), {}, ["numbers the rows", "--set count=1"]),
        ("participant," + ESTIMATES + "a,4,4\n,5,5\n", {}, ["row 3, column participant: a blank"]),
        ("participant," + ESTIMATES + "a,4,4\na,5,5\nTotal,9,9\n", {}, ["row 4", "totals"]),
        ("task," + ESTIMATES + "estimation,4,4\npractice,5,5\n", {}, ["row 3, column task: 'practice'"]),
        (timed("duration", 5, 150), {}, ["row 3, column duration: '150'", "--column duration_ms=duration"]),
        (timed("duration_s", 150), {}, ["over 30 s", "duration_ms"]),
        (timed("duration_ms", 0.15), {}, ["under 1 ms", "duration_s"]),
        (timed("duration_ms", 150, "1.500"), {}, ["row 3", "thousands"]),
        (timed("duration_ms", 150, ""), {}, ["row 3, column duration_ms: a blank"]),
        (timed("duration_ms", 0), {}, ["not an exposure"]),
    ],
)
def test_a_wrong_value_is_refused_with_its_place(refusal, content, options, words):
    message = refusal(content, **options)
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize(
    ("content", "seconds", "unit"),
    [
        (timed("duration", 10, 450), [0.01, 0.45], "milliseconds"),
        (timed("duration", 0.05, 9), [0.05, 9], "in seconds"),
        (timed("duration_ms", 8.333, "16,667", 50), [0.008333, 0.016667, 0.05], "milliseconds"),
        (timed("duration_s", "1,500"), [1.5], "in seconds"),
    ],
)
def test_the_unit_of_time_is_taken_and_said(read, content, seconds, unit):
    trials = read(content)
    assert trials.table["duration_s"].tolist() == seconds
    assert unit in " ".join(trials.notes)


def test_the_table_has_the_standard_columns_and_no_others(read):
    trials = read("email,numerosity,response,correct,duration_s\nann@example.org,4.000,4,1,\n")
    assert list(trials.table) == list(tidy_columns([]))
    assert trials.table.dtypes.astype(str).tolist() == [
        *["str", "str", "int64", "float64", "float64", "str"],
        *["float64"] * 4,
        "int64",
    ]
    assert trials.table[["duration_s", "correct"]].isna().all(axis=None)


def test_up_to_five_percent_of_trials_may_lack_a_response(read, refusal):
    content = ESTIMATES + ",\n,space\n" + "4,4\n" * 38 + "4,0\n4,\n"
    trials = read(content)
    assert trials.n_trials == 38
    assert trials.left_out["row"].tolist() == [3, 42, 43]
    assert "3 of 41 trials (7.3%)" in refusal(content + "4,NA\n")
    assert read(content + "4,NA\n", allow_missing=True).n_trials == 38


def test_counts_weigh_in_the_share_that_is_missing(read, refusal):
    trials = read(COUNTS + "4,4,95\n4,5,0\n4,,5\n")
    assert (trials.n_trials, len(trials.table), trials.left_out["row"].tolist()) == (95, 1, [3, 4])
    assert "--allow-missing" in refusal(COUNTS + "4,4,1\n" * 30 + "4,,5\n")


def test_a_response_above_the_grid_counts_as_its_top(read):
    trials = read(ESTIMATES + "4,4\n30,60\n")
    assert trials.table["response"].tolist() == [4, 49]
    assert trials.changed[["row", "what"]].to_numpy().tolist() == [
        [3, "response 60 is above the grid, and counts as 49"]
    ]
    assert read(ESTIMATES + "500,600\n", cells=None).table["response"].tolist() == [600]


def test_correctness_in_words(read):
    trials = read(CHANGES + "4,Appear,True\n4,DISAPPEAR,false\n4,appear,1.0\n4,appear,FALSCH\n")
    assert trials.table["correct"].tolist() == [1, 0, 1, 0]
    assert trials.tasks == ["localization"]


def test_choice_and_correctness_follow_from_each_other(read):
    table = read(COMPARISONS + "4,8,1,\n4,8,0,\n8,4,1,\n8,4,,2\n4,4,,1\n", set="duration_ms=100").table
    assert table["chose"].tolist() == [2, 1, 1, 2, 1]
    np.testing.assert_array_equal(table["correct"], [1, 0, 1, 0, np.nan])
    assert (table["duration_2_s"] == 0.1).all()


def test_pooled_comparisons_need_no_duration(read):
    trials = read(pd.DataFrame({"numerosity": 1, "numerosity_2": 2, "correct": [1, 0], "count": [13, 3]}))
    assert (trials.tasks, trials.participants, trials.n_trials) == (["discrimination"], ["1"], 16)


def test_tasks_are_told_row_by_row(read):
    trials = read("numerosity,response,change,correct\n4,17,appear,0\n5,5,,1\n")
    assert trials.table["task"].tolist() == ["localization", "estimation"]
    np.testing.assert_array_equal(trials.table[["response", "correct"]], [[np.nan, 0], [5, np.nan]])


def test_covariates_are_stored_under_the_names_asked_for(read, refusal, cautions):
    content = "numerosity,response,AGE years,Mask,duration_s,duration\n4,4,31,None,0.1,3\n5,5,4.5,noise,0.1,4\n"
    table = read(content, covariates=["age_years", "mask", "duration_s", "duration"]).table
    assert table.iloc[:, len(tidy_columns([])) :].to_dict("list") == {
        "age_years": [31, 4.5],
        "mask": ["None", "noise"],
        "duration": [3, 4],
    }
    assert table["duration_s"].tolist() == [0.1, 0.1]
    assert "row 3, column Mask: a blank" in refusal(content.replace("noise", ""), covariates=["mask"])
    assert "Did you mean 'Mask'" in refusal(content, covariates=["masks"])
    assert "labels and not as numbers" in cautions(content.replace("31", "3l"), covariates=["age_years"])


def test_by_splits_the_trials(read):
    content = "numerosity,response,block\n4,4,2\n5,5,1\n6,6,2\n"
    parts = read(content, by="Block").split()
    assert {value: part.table["numerosity"].tolist() for value, part in parts.items()} == {"2": [4, 6], "1": [5]}
    assert list(read(content, by="Task").split()) == ["estimation"]


def test_the_digest_follows_the_content(read):
    digests = [read(ESTIMATES + rows).digest for rows in ["4,4\n5,6\n", "4.0,4\n5,6\n", "4,4\n5,5\n", "4,6\n5,4\n"]]
    assert digests[0] == digests[1]
    assert len(set(digests)) == 3


def test_trials_pass_through(read):
    trials = read(ESTIMATES + "4,4\n")
    assert read_trials(trials) is trials


def test_options_round_trip():
    options = ReadOptions.of(column=["numerosity=1"], set={"duration_ms": 150}, keep="a=1", one_trial_per=["b", "t"])
    assert ReadOptions.of(**options.model_dump(mode="json")) == options
