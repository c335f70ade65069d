import numpy as np
import pandas as pd
import pytest

import numerosity
from numerosity.analyses.paper import model_values as values
from numerosity.analyses.paper.checks import PublishedCheck
from numerosity.analyses.paper.with_trials import NEEDS_DATA, checks_with_trials, read_experiments
from numerosity.data import supplement
from numerosity.reading.options import ReadOptions
from numerosity.support.errors import InputError

pytestmark = pytest.mark.slow


def test_the_infants_predictions_match_an_independent_computation():
    assert values.infants().tolist() == pytest.approx([0.820, 0.698, 0.500, 0.695, 0.558], abs=0.0006)


def test_half_of_the_ties_gives_the_discrimination_that_is_fitted():
    curves = numerosity.discrimination_curves(**supplement.INFANTS, numerosities="1-3", standards="2-6")
    fitted = [curves["p_correct"].sel(numerosity=first, standard=second) for first, second in supplement.INFANT_PAIRS]
    assert values.infants(tie=0.5).tolist() == pytest.approx(np.array(fitted), abs=1e-4)


def test_agreement_follows_from_the_numbers():
    verdicts = [PublishedCheck("", "", 1.0, ours, 0.1).agrees for ours in (0.85, 0.95, 1.05, 1.15, np.nan)]
    assert verdicts == ["no", "yes", "yes", "no", "no"]


def test_the_report_has_every_figure_and_computes_the_rows_of_a_given_experiment(tmp_path, monkeypatch):
    monkeypatch.setattr(supplement, "RECOVERY_PARTICIPANTS", 12)
    monkeypatch.setattr("numerosity.analyses.studies.runner.available_cores", lambda: 1)
    trials = numerosity.simulate("exp3", participants=5)
    table = numerosity.reproduce(tmp_path, data=trials)
    names = {"figure_2", "figure_3", "human_means", *(f"figure_s{number}" for number in range(1, 9))}
    assert names <= {path.stem for path in (tmp_path / "figures").glob("*.svg")}
    assert len(pd.read_csv(tmp_path / "checks.csv")) == len(table)
    first_rows = table.drop_duplicates("source").set_index("source")
    assert first_rows.loc[["Figure 2", "Experiment 1", "Figure 6"], "agrees"].tolist() == ["yes", "no", "no"]
    assert first_rows.loc["Experiment 1", "ours"] == pytest.approx(0.949, abs=0.001)
    assert table.loc[table["agrees"] == NEEDS_DATA, "ours"].isna().all()
    third = table.query("source == 'Experiment 3'").set_index("quantity")
    assert set(third["agrees"]) == {"not the paper's data"} and third["simulated"].all()
    fits = numerosity.mle(trials, published=True).participants
    alphas = fits.query("model == 'scene'").pivot(index="participant", columns="task", values="alpha")
    assert third.loc["r of alpha across the tasks", "ours"] == pytest.approx(alphas.corr().iloc[0, 1])
    lead = fits.query("model == 'scene alpha=0.5'")["delta_aic"].sum()
    assert third.loc["AIC in favour of free alpha over 0.5", "ours"] == pytest.approx(lead)


def test_the_first_two_experiments_are_fitted_from_their_trials():
    given = read_experiments([numerosity.simulate(name, participants=12) for name in ("exp2", "exp1")], ReadOptions())
    checks = {(check.source, check.quantity): check for check in checks_with_trials(given)}
    assert all(np.isnan(check.ours) == (check.source == "Experiment 3") for check in checks.values())
    # The trials are simulated at the published values.
    for source in ("Experiment 1", "Experiment 2"):
        assert checks[source, "The group's alpha"].ours == pytest.approx(
            checks[source, "The group's alpha"].published, abs=0.07
        )
    assert checks["Experiment 1", "r of human and model accuracy, at each person's estimates"].ours > 0.85
    scene, weber = (checks["Experiment 2", f"Log-likelihood of {name}"].ours for name in ("scene", "weber pg=0"))
    lead = checks["Experiment 2", "AIC in favour of scene over weber pg=0"].ours
    assert lead == pytest.approx(2 * (scene - weber) - 2 * 3 * 12)


def test_the_authors_layout_is_recognised_as_experiment_3(tests_folder):
    given = read_experiments(tests_folder / "layouts/within_subject_data.csv", ReadOptions(exclude="auto"))
    assert list(given) == ["exp3"]
    assert given["exp3"].obstacle == "not the paper's data"


@pytest.mark.parametrize(
    ("experiments", "design", "message"),
    [
        (["exp2", "exp2"], {}, "both have the tasks of Experiment 2"),
        (["discrimination"], {}, "none of the paper's experiments"),
        (["exp1"], {"durations_ms": 100}, "several durations"),
    ],
)
def test_trials_that_are_no_experiment_of_the_paper_are_refused(experiments, design, message):
    with pytest.raises(InputError, match=message):
        numerosity.reproduce(data=[numerosity.simulate(name, participants=1, **design) for name in experiments])
