"""`analyse` from end to end, on comparisons, which are the quickest to fit."""

import html
import re
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

import numerosity
from numerosity.analyses.analyse import run as stages

pytestmark = pytest.mark.slow
MODELS = ["weber", "log-normal"]
HIGH = "<b>high"
W = {"a": 0.15, HIGH: 0.3}
CRASHING = """
import multiprocessing
import os
from dataclasses import replace

from numerosity.models.observers.weber import OBSERVER as WEBER


def crash(values, viewing):
    if multiprocessing.parent_process():
        os._exit(1)


OBSERVER = replace(WEBER, name="crashing", derived=crash)
"""


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    """From the log-ratio model, written out here so that the package's simulator has no part in it."""
    rng = np.random.default_rng(3)
    table = pd.MultiIndex.from_product(
        [[f"p{person}" for person in range(8)], W, [10, 14, 17, 19, 21, 24, 29, 40] * 12],
        names=["participant", "load", "numerosity"],
    ).to_frame(index=False)
    w = table["load"].map(W) * np.repeat(np.geomspace(0.6, 1 / 0.6, 8), len(table) // 8)
    first = ndtr(np.log(table["numerosity"] / 20) / (w * 2**0.5))
    path = tmp_path_factory.mktemp("trials") / "trials.csv"
    table.assign(numerosity_2=20, chose=np.where(rng.random(len(table)) < first, 1, 2)).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def resumed(trials, tmp_path_factory):
    """An analysis that was interrupted once its fits were made, and then run again."""
    out, said = tmp_path_factory.mktemp("analysis"), []
    options = {"model": [*MODELS, "slots"], "condition": "load", "minutes": 30}

    def interrupt(*arguments):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stages, "conclude", interrupt)
        with pytest.raises(KeyboardInterrupt):
            numerosity.analyse(trials, out, **options)
    left = [path.name for path in out.iterdir()]
    damaged = next((out / ".numerosity/kept").glob("*/scores.csv"))
    damaged.write_text(damaged.read_text().replace("-0.", "-1."))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("numerosity.analyses.analyse.schedule.say", said.append)
        return SimpleNamespace(result=numerosity.analyse(trials, out, **options), out=out, said=said, left=left)


def test_an_interrupted_run_resumes_but_not_from_a_damaged_fit(resumed):
    assert resumed.left == [".numerosity"]
    assert sorted("kept" in line for line in resumed.said) == [False, True]
    assert not (resumed.out / ".numerosity/kept").exists()


def test_the_ranking_is_that_of_compare_on_the_saved_fits(resumed):
    expected = numerosity.compare([resumed.out / "models" / name for name in MODELS]).table
    pd.testing.assert_frame_equal(pd.read_csv(resumed.out / "ranking.csv"), expected, check_dtype=False)
    assert "log-normal" in resumed.result.tied
    assert pd.read_csv(resumed.out / "not_ranked.csv")["model"].tolist() == ["slots"]


def test_the_verdict_names_the_models_that_it_leaves_out(resumed):
    assert "leaves out" not in resumed.result.verdict[1]
    lacking = replace(resumed.result, failed={"power": "No time.", "scene": "No time."})
    assert "leaves out power and scene" in lacking.verdict[1]


def test_a_models_own_settings_repeat_its_fit(resumed):
    again = numerosity.fit(settings=resumed.out / "models/weber/settings.toml")
    pd.testing.assert_frame_equal(again.summary, resumed.result.fits["weber"].summary)


def test_the_true_effect_is_found_and_holds_under_the_runner_up(resumed):
    rows = resumed.result.effects.query("measure == 'w'")
    assert sorted(rows["model"]) == sorted(MODELS)
    assert ((rows["lower"] < W["a"] - W[HIGH]) & (W["a"] - W[HIGH] < rows["upper"]) & (rows["direction"] == -1)).all()


def test_each_participant_has_one_row_of_their_own_measures(resumed, trials):
    measures = pd.read_csv(resumed.out / "measures.csv", index_col="participant")
    own = resumed.result.fits[resumed.result.best].participants.query("parameter == 'w'").set_index("participant")
    table = pd.read_csv(trials)
    correct = ((table["numerosity"] > 20) == (table["chose"] == 1)).groupby(table["participant"]).mean()
    assert measures.index.tolist() == correct.index.tolist()
    np.testing.assert_allclose(measures[["w", "w_lower", "w_upper"]], own[["mean", "lower", "upper"]])
    np.testing.assert_allclose(measures["accuracy"], correct)


def test_the_page_answers_in_order_and_its_links_lead_somewhere(resumed):
    page = (resumed.out / "report.html").read_text()
    headings = [html.unescape(heading).split()[-1] for heading in re.findall(r"<h2[^>]*>(.*?)</h2>", page)]
    assert headings == [
        "out",
        "like",
        "best",
        "data",
        "measures",
        "conditions",
        "reliable",
        "Methods",
        "Results",
        "References",
    ]
    links = re.findall(r'href="(?!https|#|data:)(.*?)"', page)
    assert {f"models/{name}/report.html" for name in MODELS} <= set(links)
    assert all((resumed.out / link).is_file() for link in links)
    assert HIGH not in page
    assert str(resumed.out) not in page


def test_a_notebook_gets_a_summary_and_figures(resumed):
    assert resumed.result.best in resumed.result._repr_html_()
    assert resumed.result.figures()["ranking"].axes[0].get_yticklabels()[0].get_text() == resumed.result.best


def test_a_crash_costs_the_others_nothing_and_old_models_are_cleared(resumed, trials, tmp_path, command):
    (tmp_path / "crashing.py").write_text(CRASHING)
    out = shutil.copytree(resumed.out, tmp_path / "out")
    run = command("analyze", trials, "--out", out, "--model", tmp_path / "crashing.py", "--model=weber", "--minutes=30")
    assert run.returncode == 0, run.stderr
    assert pd.read_csv(out / "ranking.csv")["model"].tolist() == ["weber"]
    assert "process was stopped" in pd.read_csv(out / "not_ranked.csv", index_col="model").at["crashing", "reason"]
    assert [path.name for path in (out / "models").iterdir()] == ["weber"]


def test_with_no_time_nothing_is_ranked_and_the_status_says_so(trials, tmp_path, command):
    run = command("analyse", trials, "--out", tmp_path, "--model=weber", "--minutes=1e-9")
    assert run.returncode == 3
    assert "share of the time" in (tmp_path / "report.html").read_text()
    assert "w" not in pd.read_csv(tmp_path / "measures.csv")
