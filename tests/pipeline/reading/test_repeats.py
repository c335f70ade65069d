import pandas as pd
import pytest

from numerosity.reading import sheets

HEADER = "participant,block,Trial No,numerosity,response\n"
DOTS = HEADER + "a,1,1,2,2\n" * 2 + "a,1,2,3,4\n" * 3 + "b,1,1,1,1\n"


@pytest.fixture
def layout(tests_folder):
    return lambda name: tests_folder / "layouts" / f"{name}.csv"


def test_rows_that_repeat_a_trial_need_an_option(read, refusal):
    message = refusal(DOTS)
    assert "row 3, column Trial No" in message
    assert "--one-trial-per 'Trial No'" in message
    assert "--rows-are-trials" in message
    assert read(DOTS, rows_are_trials=True).n_trials == 6
    trials = read(DOTS, one_trial_per="trial_no")
    assert trials.table["numerosity"].tolist() == [2, 3, 1]
    assert trials.left_out["reason"].tolist() == ["3 rows: further rows of a trial that is already counted"]


def test_identical_rows_alone_are_no_sign(read):
    assert read("numerosity,response\n" + "4,4\n" * 50).n_trials == 50
    assert read(HEADER + "".join(f"a,1,{trial},4,4\n" for trial in range(50))).n_trials == 50


def test_the_number_of_an_outer_loop_is_no_sign(read):
    assert read("blocks.thisN,numerosity,response\n" + "0,4,4\n0,4,4\n0,5,5\n" * 10).n_trials == 30


def test_rows_of_one_trial_must_agree(read, refusal):
    content = DOTS + "a,2,1,7,7\n"
    assert "row 8, column numerosity: '7' differs from '2' in row 2" in refusal(content, one_trial_per="trial no")
    assert read(content, one_trial_per="block, trial no").n_trials == 4
    assert "row 8 has a numerosity, but a blank" in refusal(DOTS + "a,1,,7,7\n", one_trial_per="trial no")


def test_stimulus_and_answer_may_be_on_different_rows(read, refusal):
    content = HEADER + "a,,,,\na,1,1,4,\na,1,1,,5\na,1,2,6,null\na,1,2,,6\n"
    assert "--one-trial-per" in refusal(content)
    table = read(content, one_trial_per="trial no").table
    assert table[["numerosity", "response"]].to_numpy().tolist() == [[4, 5], [6, 6]]


def test_experiment_3_reads_as_its_tidy_twin_whatever_the_size_of_blocks(read, layout, monkeypatch):
    expected = read(layout("within_subject_data.tidy")).table
    pd.testing.assert_frame_equal(read(layout("within_subject_data")).table, expected)
    monkeypatch.setattr(sheets, "_CELLS_IN_A_BLOCK", 2000)
    pd.testing.assert_frame_equal(read(pd.read_csv(layout("within_subject_data"))).table, expected)


def test_experiment_3_keeps_the_test_phase_only(read, layout):
    rows = pd.read_csv(layout("within_subject_data"))
    practice = rows.head(4).assign(phase="PRACTICE", n_guess=9)
    assert read(pd.concat([practice, rows])).digest == read(rows).digest
    assert read(pd.concat([practice, rows]), keep="phase=practice").n_trials == 1


@pytest.mark.parametrize(("name", "duration"), [("estimation", "dur"), ("one_row_per_dot", "exp_dur")])
def test_the_estimation_layouts_give_one_trial_for_many_rows(read, refusal, layout, name, duration):
    rows = pd.read_csv(layout(name))
    expected = rows.drop_duplicates(["pid", "trial_id"])
    table = read(layout(name)).table
    assert len(table) == 24
    assert table[["numerosity", "response"]].to_numpy().tolist() == expected[["n_shown", "n_guess"]].to_numpy().tolist()
    assert table["duration_s"].tolist() == (expected[duration] / 1000).tolist()
    assert "--one-trial-per trial_id" in refusal(rows.rename(columns={"n_shown": "numerosity", "n_guess": "response"}))


def test_another_grid_is_warned_of(cautions, layout):
    assert "the grid had 49 cells, but --cells is 64" in cautions(layout("estimation"), cells=64)
    assert not cautions(layout("estimation"))
