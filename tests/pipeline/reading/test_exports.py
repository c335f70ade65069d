"""What experiment software and spreadsheets record in the place of answers and exposures."""

import json

import pandas as pd
import pytest

from numerosity.reading import json_files

GOOD = "numerosity,response\n" + "".join(f"{n},{n}\n" for n in range(1, 16)) * 6


@pytest.mark.parametrize(
    ("name", "options"),
    [("psychopy_timeouts.csv", {"column": "correct=key_resp.corr"}), ("opensesame_timeouts.csv", {})],
)
def test_timeouts_are_missing_answers(read, refusal, cases, name, options):
    assert "82 of 756 trials" in refusal(cases / name, **options)
    trials = read(cases / name, allow_missing=True, **options)
    assert (trials.n_trials, len(trials.left_out)) == (674, 82)
    assert trials.preparation == ["A total of 82 trials were left out for lack of an answer."]
    assert read(cases / name, missing="none", **options).n_trials == 756


@pytest.mark.parametrize(
    ("score", "sign", "values", "answered"),
    [
        ("Dots.ACC", "Dots.RESP", ["f", "j", ""], 2),
        ("correct", "key_press", [70, 74, -1], 2),
        ("Correct", "Timed Out", ["", "", 1], 2),
        ("correct", "rt", [500, 600, ""], 2),
        ("correct", "rt", [500, "", ""], 3),
        ("correct", "response", ["None", "space", "None"], 3),
    ],
)
def test_a_timeout_is_told_from_an_error(read, score, sign, values, answered):
    table = pd.DataFrame({"numerosity": 4, "numerosity_2": 8, score: [1, 0, 0], sign: values})
    assert read(table, column={"correct": score}, allow_missing=True).n_trials == answered


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("jspsych_two_rows.json", {"one_trial_per": "trial"}),
        ("jspsych_v6.json", {"column": "response=button_pressed"}),
        ("jspsych_likert.json", {}),
    ],
)
def test_positions_of_buttons_need_their_labels(read, refusal, cases, name, options):
    assert "--buttons 1-20" in refusal(cases / name, **options)
    trials = read(cases / name, buttons="1-20", **options)
    assert (trials.n_trials, round(trials.table["response"].mean(), 3)) == (156, 7.904)
    assert "not the position" in refusal(cases / name, buttons="1-5", **options)


def test_positions_show_without_a_plugins_name_and_other_screens_do_not_matter(read, refusal):
    assert "--buttons" in refusal("numerosity,response\n" + "".join(f"{n},{n - 1}\n" for n in range(1, 9)) * 4)
    assert read("trial_type,numerosity,response\nhtml-button-response,,0\nsurvey-text,4,4\n").n_trials == 1


@pytest.mark.parametrize(
    ("name", "options", "remedy"),
    [
        ("labjs.csv", {"keep": "sender=Answer"}, "--column duration_ms=exposure"),
        ("duration_is_time_taken.csv", {}, "--column duration_s=exposure"),
        ("duration_codes.csv", {}, "--recode duration_ms=1:MS,2:MS,3:MS"),
        ("count_is_answer.csv", {}, "--set count=1"),
        ("code_999.csv", {}, "--missing 999"),
        ("stray_cell.xlsx", {}, "row 1,048,576"),
    ],
)
def test_what_the_file_does_not_settle_is_refused_with_its_remedy(refusal, cases, name, options, remedy):
    assert remedy in refusal(cases / name, **options)


def test_codes_of_exposures_can_be_translated(read, cases):
    trials = read(cases / "duration_codes.csv", column="duration_ms=duration", recode="duration_ms=1:50,2:150,3:450")
    assert set(trials.table["duration_s"]) == {0.05, 0.15, 0.45}


def test_a_plain_duration_with_many_values_or_of_frames_is_refused(refusal):
    rows = pd.DataFrame({"numerosity": [4] * 30, "response": 4})
    assert "30 different values" in refusal(rows.assign(duration=range(500, 530)))
    assert "frames" in refusal(rows.assign(duration=[12, 24, 48] * 10))


def test_missing_codes(read, refusal, cases):
    assert len(read(cases / "code_999.csv", missing=999).left_out) == 11
    assert len(read(cases / "code_999.csv", missing="none").changed) == 11
    assert "--missing 99,888" in refusal(GOOD + "3,99\n12,99\n4,888\n5,888\n")
    assert "--missing -1" in refusal(GOOD + "3,-1\n")
    assert read(GOOD + "3,-1\n3,999.0\n3,timeout\n", missing="999,-1").n_trials == 90


@pytest.mark.parametrize("rows", ["3,999\n", "7,77\n7,77\n", "80,99\n90,99\n70,99\n"])
def test_typos_and_true_estimates_are_answers(read, rows):
    assert read(GOOD + rows, cells=None).left_out.empty


def test_a_hidden_sheet_is_skipped_and_named(read, cases):
    trials = read(cases / "hidden_sheet.xlsx", sheet="all")
    assert trials.participants == ["sim001", "sim002"]
    assert "sim003, which is hidden" in " ".join(trials.notes)
    assert read(cases / "hidden_sheet.xlsx", sheet="sim003").n_trials


@pytest.mark.parametrize("chunk", [7, 64, 1000])
def test_json_is_the_same_in_any_chunks(read, refusal, write, monkeypatch, chunk):
    monkeypatch.setattr(json_files, "_CHUNK", chunk)
    records = [{"numerosity": n, "response": n, "note": "x]" * n, "late": None, "rt": -1.5e-7} for n in range(1, 30)]
    content = json.dumps(records, indent=1)
    assert read(write(content, "p.json")).table["response"].tolist() == list(range(1, 30))
    broken = content.replace('"response": 20', '"response" 20')
    with pytest.raises(json.JSONDecodeError) as error:
        json.loads(broken)
    assert f"line {error.value.lineno}, character {error.value.colno}" in refusal(write(broken, "p.json"))
    assert "not JSON" in refusal(write(content[:-2], "p.json"))
