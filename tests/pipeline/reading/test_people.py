import json

import numpy as np
import pandas as pd
import pytest

SHOWN = np.tile(np.arange(1, 11), 8)


def trials(**columns):
    """80 trials. Each column's values come in equal stretches."""
    stretches = {name: np.repeat(values, 80 // len(values)) for name, values in columns.items()}
    return pd.DataFrame({"numerosity": SHOWN, "response": SHOWN, **stretches})


@pytest.mark.parametrize("name", ["gorilla.csv", "jatos.txt"])
def test_exports_have_their_people(read, cases, name):
    found = read(cases / name)
    assert (len(found.participants), found.n_trials) == (4, 360)
    assert "Participants are taken from" in " ".join(found.notes)


@pytest.mark.parametrize("name", ["Subject", "subject_nr", "PROLIFIC_PID", "Participant id", "subID", "workerId"])
def test_usual_names_are_taken(read, name):
    assert read(trials(**{name: ["a", "b"]})).participants == ["a", "b"]


def test_of_two_usual_columns_the_telling_one_is_taken_unless_they_disagree(read, refusal):
    assert read(trials(subject_nr=[0], jatosStudyResultId=[7, 8])).participants == ["7", "8"]
    assert read(trials(participant=[""], subject=[7, 8])).participants == ["7", "8"]
    assert "--column participant=pid" in refusal(trials(subject=[1, 2, 3, 4], pid=["a", "b"]))
    assert "--column participant=PROLIFIC_PID" in refusal(trials(participant=["x"], PROLIFIC_PID=["a", "b"]))


def test_a_column_that_divides_trials_as_people_would_is_refused(read, refusal, cases):
    assert "--column participant=child" in refusal(cases / "people_named_child.csv")
    assert read(cases / "people_named_child.csv", set="participant=1").participants == ["1"]
    for table in (trials(xq=[3, 8]), trials(lapsi=["Aino", "Eero"]), trials(ID=[1, 2, 3, 4])):
        assert f"participant={table.columns[-1]}" in refusal(table)
    for name in ("monkey", "respondent", "run_id", "filename"):
        assert f"participant={name}" in refusal(trials(**{name: ["a.csv", "b.csv"]}))
    for labels in (["k01", "k02"], ["Aino", "Eero", "Ilona", "Onni"]):
        assert "participant=xq" in refusal(trials(xq=labels).sample(frac=1, random_state=1))


@pytest.mark.parametrize(
    "columns",
    [
        {"block": [1, 2, 3, 4]},
        {"Session": [1, 2], "condition": ["A", "B", "C", "D"]},
        {"teil": ["practice", "main"]},
        {"luminance": [0.2, 0.8]},
        {"id": range(80)},
        {"item": SHOWN},
        {"filename": [f"dots{n}.png" for n in SHOWN]},
        {"farbe": ["rot", "blau"] * 40},
    ],
)
def test_one_persons_conditions_need_no_option(read, columns):
    assert read(trials(**columns)).n_trials == 80


def test_a_folder_of_one_file_a_person_needs_no_option(read, write):
    for name in "ab":
        path = write(trials(subject_nr=[0], aufgabe=["x", "y"]).to_csv(index=False), f"data/{name}.csv")
    assert read(path.parent).participants == ["a", "b"]


def test_a_folder_of_files_with_several_people_is_refused(read, refusal, write):
    for name in "ab":
        path = write(trials(xq=[f"{name}1", f"{name}2"]).to_csv(index=False), f"data/{name}.csv")
    assert "--set 'participant={file}'" in refusal(path.parent)
    assert read(path.parent, set="participant={file}").participants == ["a", "b"]


def test_lists_that_count_on_are_one_persons(read, write):
    records = trials(trial_index=range(80)).to_dict("records")
    assert read(write(f"{json.dumps(records[:40])}\n{json.dumps(records[40:])}", "p.txt")).participants == ["p"]


def test_no_folder_is_stored_beyond_what_tells_files_apart(read, write, tmp_path):
    content = "participant,numerosity,response\n{0},4,60\n{0},,\n"
    found = read([write(content.format(n), name) for n, name in enumerate(["ann/x/a.csv", "ann/y/a.csv", "ann/b.csv"])])
    assert found.sources == ["x/a.csv", "y/a.csv", "b.csv"]
    stored = f"{found.notes}{found.cautions}{found.left_out.to_csv()}{found.changed.to_csv()}"
    assert "ann" not in stored and tmp_path.name not in stored
