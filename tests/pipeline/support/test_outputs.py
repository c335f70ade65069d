"""Whatever stops a run, the previous results stay whole."""

import ntpath
import os
import resource
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import pandas as pd
import pytest

import numerosity
from numerosity import InputError
from numerosity.analyses.separately import folder_name, for_each_group
from numerosity.reading.trials import Trials
from numerosity.support.outputs import complete_interrupted_move, results_folder


def visible(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".numerosity" not in path.parts
    }


def write(out, files, kind="fit"):
    with results_folder(out, kind, files) as staging:
        for name, text in files.items():
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_bytes(text)


@pytest.fixture
def earlier(tmp_path):
    """The words of a command that would replace an earlier fit, and that fit's folder."""
    numerosity.simulate("exp2", tmp_path / "trials.csv", participants=4)
    numerosity.fit(tmp_path / "trials.csv", tmp_path / "out", report=False)
    (tmp_path / "out/notes.txt").write_text("mine")
    return [
        sys.executable,
        "-m",
        "numerosity",
        "fit",
        tmp_path / "trials.csv",
        "--out",
        tmp_path / "out",
    ], tmp_path / "out"


@pytest.mark.slow
@pytest.mark.parametrize(("stage", "how"), [("Sampling", signal.SIGINT), ("Writing the report", signal.SIGKILL)])
def test_a_stopped_run_leaves_the_earlier_results(earlier, stage, how):
    words, out = earlier
    before = visible(out)
    slow = ["--sampler", "metropolis", "--budget", "100000000"] * (stage == "Sampling")
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (background jobs inherit it ignored)
    with subprocess.Popen([*words, "--seed", "2", *slow], stderr=subprocess.PIPE, text=True, preexec_fn=restore) as run:
        next(line for line in run.stderr if line.startswith(stage))
        run.send_signal(how)
        assert run.wait(60) in (130, -signal.SIGKILL)
    assert visible(out) == before
    numerosity.fit(words[4], out, report=False, seed=3)
    assert numerosity.load(out).run["seed"] == 3
    assert not (out / ".numerosity/unfinished").exists()


@pytest.mark.slow
def test_a_full_disk_leaves_the_earlier_results(earlier):
    words, out = earlier
    before = visible(out)
    run = subprocess.run(
        words,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
    )
    assert run.returncode == 2
    assert "Traceback" not in run.stderr
    assert visible(out) == before


@pytest.mark.slow
def test_two_runs_into_one_folder_do_not_mix(earlier):
    words, out = earlier
    runs = [subprocess.Popen([*words, "--no-report", "--seed", seed]) for seed in ("5", "6")]
    assert [run.wait() for run in runs] == [0, 0]
    seed = numerosity.load(out).run["seed"]
    assert f'"seed": {seed}' in (out / "run.json").read_text()
    assert f"seed = {seed}" in (out / "settings.toml").read_text()


@pytest.mark.parametrize("moves", range(4))
def test_a_kill_between_two_moves_mixes_nothing_and_is_completed_later(tmp_path, moves):
    write(tmp_path, {"run.json": b"old", "trace.nc": b"old", "figures/gone.svg": b"old"})
    new = {"run.json": b"new", "trace.nc": b"new", "figures/a.svg": b"new"}
    script = f"""
import os, pathlib, sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
from test_outputs import write
left, replace = iter(range({moves})), pathlib.Path.replace
pathlib.Path.replace = lambda *paths: os._exit(9) if next(left, None) is None else replace(*paths)
write(pathlib.Path({str(tmp_path)!r}), {new!r})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    left = visible(tmp_path)
    assert left == new or ("run.json" not in left and b"old" not in left.values())
    complete_interrupted_move(tmp_path)
    assert visible(tmp_path) == new


def test_other_peoples_files_are_never_removed_or_replaced(tmp_path):
    write(tmp_path, {"summary.csv": b"old", "figures/a.svg": b"old"})
    (tmp_path / "figures/mine.svg").write_bytes(b"mine")
    (tmp_path / "participants.csv").write_bytes(b"mine")
    with pytest.raises(InputError, match="not written by numerosity"):
        write(tmp_path, {"participants.csv": b"new"})
    with pytest.raises(InputError, match="results of `fit`"):
        write(tmp_path, {"summary.csv": b"new"}, "mle")
    write(tmp_path, {"summary.csv": b"new"})
    assert visible(tmp_path) == {"summary.csv": b"new", "figures/mine.svg": b"mine", "participants.csv": b"mine"}


def test_a_failed_first_run_leaves_no_folder(tmp_path):
    with pytest.raises(ZeroDivisionError), results_folder(tmp_path / "out", "fit", []):
        raise ZeroDivisionError
    assert os.listdir(tmp_path) == []


OLD = {"run.json": b"old", "summary.csv": b"old", "trace.nc": b"old", "figures/gone.svg": b"old"}
NEW = {"run.json": b"new", "summary.csv": b"new", "trace.nc": b"new", "figures/a.svg": b"new"}


@pytest.mark.parametrize("calls", [("unlink", "replace", "rename"), ("unlink", "replace")])
@pytest.mark.parametrize("name", ["run.json", "summary.csv", "trace.nc"])
def test_a_locked_file_costs_neither_run(tmp_path, monkeypatch, calls, name):
    def locked(call):
        def refusing(*paths, **options):
            if tmp_path / "out" / name in map(Path, paths):
                raise PermissionError(13, "In use", str(paths[0]), None, str(paths[-1]))
            return call(*paths, **options)

        return refusing

    write(tmp_path / "out", OLD)
    with monkeypatch.context() as patch:
        for call in calls:
            patch.setattr(os, call, locked(getattr(os, call)))
        with pytest.raises(InputError, match=rf"out/{name} cannot be replaced.*out-new"):
            write(tmp_path / "out", NEW)
    assert (visible(tmp_path / "out"), visible(tmp_path / "out-new")) == (OLD, NEW)
    for folder in ("out", "out-new"):
        write(tmp_path / folder, {"run.json": b"third"})
        assert visible(tmp_path / folder) == {"run.json": b"third"}


@pytest.mark.parametrize("content", [b"", b"[]", b'{"kind": "fit"}', b'{"kind": "fit", "files": [1]}', b"\xff\0"])
def test_a_damaged_manifest_loses_nothing(tmp_path, content):
    out = tmp_path / "out"
    write(out, OLD)
    (out / ".numerosity/finished").mkdir()
    (out / ".numerosity/finished/trace.nc").write_bytes(b"interrupted")
    for folder in (".numerosity", ".numerosity/finished"):
        (out / folder / "manifest.json").write_bytes(content)
    with pytest.raises(InputError, match="is damaged"):
        write(out, NEW)
    assert (visible(out), visible(tmp_path / "out-new")) == (OLD, {"trace.nc": b"interrupted"})


def test_a_clash_that_shows_only_at_the_end_keeps_the_new_results(tmp_path):
    with pytest.raises(InputError, match="out-new"), results_folder(tmp_path / "out", "fit", []) as staging:
        (staging / "late.csv").write_bytes(b"new")
        (tmp_path / "out/late.csv").write_bytes(b"mine")
    assert visible(tmp_path) == {"out/late.csv": b"mine", "out-new/late.csv": b"new"}


def write_groups(out, values, text):
    table = pd.DataFrame({"numerosity": 1, "response": 1, "site": values})
    trials = replace(Trials.of(table), by="site")
    for_each_group(trials, out, lambda part, folder: write(folder, {"summary.csv": text}), "fit", ["summary.csv"])


def test_pooled_and_separate_runs_replace_each_other_and_nothing_else(tmp_path):
    write(tmp_path, OLD)
    write(tmp_path / "other", {"summary.csv": b"mine"})
    write_groups(tmp_path, ["a", "b", "c", "d"], b"first")
    assert not (tmp_path / "summary.csv").exists()
    (tmp_path / "a/notes.txt").write_bytes(b"mine")
    write(tmp_path / "d", {"summary.csv": b"mine"})
    with results_folder(tmp_path / "c", "fit", [], add=True) as staging:
        (staging / "report.html").touch()
    mine = dict.fromkeys(["other/summary.csv", "a/notes.txt", "d/summary.csv"], b"mine")
    write_groups(tmp_path, ["b"], b"second")
    assert visible(tmp_path) == mine | {"b/summary.csv": b"second"}
    with pytest.raises(TypeError):
        write_groups(tmp_path, ["a", "b"], None)
    assert visible(tmp_path) == mine | {"b/summary.csv": b"second"}
    write(tmp_path, NEW)
    assert visible(tmp_path) == mine | NEW
    assert not (tmp_path / "b").exists()
    assert not (tmp_path / "c").exists()


def test_no_group_gets_a_name_that_windows_reserves():
    values = ["con", "CON", "nul.txt", "Com1", "lpt².x", "aux.", "prn ", "a.", "a ", "..", "x" * 59 + ".y", "control"]
    names = [folder_name(value, values) for value in values]
    is_reserved = getattr(ntpath, "isreserved", None) or (lambda name: PureWindowsPath(name).is_reserved())
    assert not any(is_reserved(name) or name.endswith((".", " ")) for name in names)
    assert (len({name.casefold() for name in names}), names[-1]) == (len(values), "control")
