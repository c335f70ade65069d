import subprocess
import sys

from numerosity import check
from numerosity.cli.reading import check_command
from numerosity.reading.options import ReadOptions


def test_check_says_what_was_understood(write):
    rows = "".join(f"a,{n},150,{n},{'xy'[n % 2]}\n" for n in range(1, 21))
    path = write(f"participant,dots,duration,response,colour\na,,,,x\n{rows}b\x1b[2J,30,50,60,x\n")
    said = str(check(path, column={"numerosity": "dots"}, cells=49))
    expected = [
        "21 trials of 2 participants",
        "Task: estimation",
        "numerosity: column dots",
        "numerosity: 1 to 30",
        "duration_s: 0.05, 0.15",
        "taken in milliseconds",
        "row 2: no numerosity",
        "row 23: response 60 is above the grid",
        "colour: 'x', 'y'",
    ]
    assert [words for words in expected if words not in said] == []
    assert "\x1b" not in said
    assert check(path, column={"numerosity": "dots"}).tidy["response"].max() == 60


def test_tidy_output_of_the_authors_layout(command, tests_folder):
    done = command("check", tests_folder / "layouts/within_subject_data.csv", "--tidy")
    assert done.stdout == (tests_folder / "layouts/within_subject_data.tidy.csv").read_text()
    assert "Recognised the layout" in done.stderr


def test_tidy_output_keeps_names_and_the_mark_of_simulation(command, write, read):
    path = write("participant,numerosity,response,simulated\n=1+1,4,4,True\n山田,5,5,True\n")
    tidy = command("check", path, "--tidy").stdout
    assert "\n'=1+1," in tidy
    again = read(tidy)
    assert (again.participants, again.simulated) == (["=1+1", "山田"], True)


def test_bad_input_exits_with_2(command, write):
    done = command("check", write("numerosity,response\n4,12\n"), "--responses", "1-9")
    assert (done.returncode, done.stdout) == (2, "")
    assert "row 2, column response: '12'" in done.stderr


def test_the_command_has_every_option():
    assert set(ReadOptions.model_fields) <= {parameter.name for parameter in check_command.params}


def test_nothing_heavy_is_imported(write):
    script = (
        "import sys, numerosity.cli.reading, numerosity.reading.options; assert 'pandas' not in sys.modules;"
        "numerosity.check(sys.argv[1]); print([m for m in ['pymc', 'xarray', 'scipy', 'numba'] if m in sys.modules])"
    )
    path = write("numerosity,response\n4,4\n")
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True).strip() == "[]"
