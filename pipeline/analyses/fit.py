"""`fit`, as a short list of stages."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..problem.intake import read_for_model
from ..problem.problem import Problem
from ..problem.repeating import problem_of, repeating_text
from ..problem.settings import Settings
from ..reading.reader import Data
from ..reading.trials import Trials
from ..registry.options import OwnCode
from ..results.fit import Fit, load
from ..results.fitting import sample_posterior
from ..results.writing import write_results
from ..simulation.truth import find_truth
from ..support.caution import say_cautions
from ..support.errors import warn_unconverged
from ..support.gallery import Destination
from ..support.messages import progress, say
from ..support.outputs import results_folder, results_folder_if_named
from ..support.signatures import takes_options
from ..support.wording import counted, option
from .options import FitOptions
from .separately import for_each_group

SIMULATED = "SIMULATED DATA: a model produced these trials, so the results say nothing about people."
FIT_FILES = ("trace.nc", "summary.csv", "participants.csv", "run.json", "settings.toml", "report.html")


@takes_options()
def fit(data: Data | None = None, out: str | Path | None = None, *, options: FitOptions) -> Fit | dict[str, Fit]:
    """Fit a hierarchical model to trials, and return a `Fit`.

    `data` is a DataFrame or paths, which a settings file can name instead. With `out`, the results are written to that
    folder. With `by`, a dict holds one `Fit` for each value. A fit that does not converge is returned with a
    ConvergenceWarning.
    """
    settings = Settings.among(options)
    trials = read_for_model(data, settings)

    def run(trials: Trials, out: Path | None) -> Fit:
        problem = problem_of(trials, settings)
        say(_announcement(problem))
        has_page = False
        with results_folder_if_named(out, "fit", FIT_FILES) as folder:
            result = sample_posterior(problem, settings, truth=find_truth(data, problem))
            if out and folder:
                save_fit(result, settings, files_named(data, settings), folder, out)
                has_page = options.report and try_page(result, folder, out)
        if result.converged:
            say(result.verdict)
        else:
            warn_unconverged(result.verdict)
        say_cautions(result.cautions)
        if out:
            say(f"Open {out / 'report.html'}" if has_page else f"The results are in {out}")
        return result

    if trials.simulated:
        say(SIMULATED)
    if settings.data.by:
        return for_each_group(trials, out, run, "fit", FIT_FILES)
    return run(trials, None if out is None else Path(out))


def save_fit(result: Fit, settings: Settings, files: Sequence[str | Path], folder: Path, out: Path) -> None:
    """Write all but the report into an empty folder, which will become `out`."""
    write_results(result, folder)
    repeat = repeating_text(settings, result.problem, files, out)
    (folder / "settings.toml").write_text(repeat, encoding="utf-8")


def files_named(data: Any, settings: Settings) -> Sequence[str | Path]:
    """The paths that were given, of which trials in memory have none."""
    if isinstance(data, pd.DataFrame | Trials):
        return []
    return [data] if isinstance(data, str | Path) else data or settings.files


def _announcement(problem: Problem) -> str:
    trials, people = problem.trials, len(problem.population.participants)
    return (
        f"Fitting the {problem.observer.name} model to {trials.n_trials:,} trials of {' and '.join(trials.tasks)} "
        f"from {counted(people, 'participant')}."
    )


@takes_options()
def report(folder: str | Path, *, options: OwnCode) -> Path:
    """Write the report.html of the fit in `folder` again, from its trace.nc alone, and return its path."""
    path = Path(folder)
    folder = path.parent if path.name == "trace.nc" else path
    with results_folder(folder, "fit", [], add=True) as staging:
        _write_page(load(folder), staging)
    say(f"Open {folder / 'report.html'}")
    return folder / "report.html"


def try_page(result: Fit, folder: Path, out: Path) -> bool:
    """Write the report if that can be done. Whatever stops it must not cost the fit."""
    try:
        _write_page(result, folder)
    except Exception as error:
        shutil.rmtree(folder / "figures", ignore_errors=True)
        (folder / "report.html").unlink(missing_ok=True)
        say(
            f"The report could not be written ({type(error).__name__}: {error}). The fit is saved without it. "
            f"To try again, run: {option('numerosity report', str(out))}"
        )
        return False
    return True


def _write_page(result: Fit, folder: Path) -> None:
    with progress("Writing the report"):
        write_report(result, folder)


def write_report(result: Fit, destination: Destination) -> None:
    """`Fit.write_page` calls this by name."""
    # matplotlib is slow to import.
    from ..reports.fit_page import write_fit_page
    from .experiment_3.section import add_published_analyses

    write_fit_page(result, destination, add_published_analyses)
