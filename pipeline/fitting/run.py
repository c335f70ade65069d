"""`fit`, as a short list of stages."""

import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from numerosity.errors import ConvergenceWarning
from numerosity.fitting.result import FILES, Fit, load
from numerosity.fitting.storage import build_trace
from numerosity.fitting.summary import summarise
from numerosity.groups import for_each_group
from numerosity.messages import say
from numerosity.outputs import results_folder
from numerosity.parallel import available_cores
from numerosity.problem import Problem, read_for_model
from numerosity.reading.trials import Trials
from numerosity.settings import Settings
from numerosity.simulation import find_truth

_SIMULATED = "SIMULATED DATA: a model produced these trials, so the results say nothing about people."


def fit(data: Any = None, out: str | Path | None = None, *, report: bool = True, **options: Any) -> Any:
    """Fit a hierarchical model to trials, from a DataFrame or paths, and return a `Fit`.

    With `out`, the results are written to that folder. With `by`, a dict holds one `Fit` for each value. Options are
    those of the command, with underscores. A fit that does not converge is returned with a ConvergenceWarning.
    """
    settings = Settings.of(**options)
    trials = read_for_model(data, settings)

    def run(trials: Trials, out: Path | None) -> Fit:
        problem = Problem(trials, settings.model)
        say(describe(problem))
        with results_folder(out, "fit", FILES) if out else nullcontext() as folder:
            result = sample_posterior(problem, settings, truth=find_truth(data, problem))
            if out and folder:
                result.write(folder, report=report)
                repeat = settings.as_toml(_files(data, settings), out)
                (folder / "settings.toml").write_text(repeat, encoding="utf-8")
        if result.converged:
            say(result.verdict)
        else:
            warnings.warn(result.verdict, ConvergenceWarning, stacklevel=3)
        if out:
            say(f"Open {out / 'report.html'}" if report else f"The results are in {out}")
        return result

    if trials.simulated:
        say(_SIMULATED)
    return for_each_group(trials, out, run) if settings.data.by else run(trials, None if out is None else Path(out))


def sample_posterior(
    problem: Problem, settings: Settings, *, truth: dict[str, Any] | None = None, in_study: bool = False
) -> Fit:
    """Sample and summarise. A study's fits take one core each, and summarise only the model's own parameters."""
    from numerosity.sampling import rounds
    from numerosity.sampling.model import Hierarchy

    sampler = settings.sampler
    method = rounds.sample_blocked if sampler.sampler == "blocked" else rounds.sample_as_published
    if sampler.sampler == "nuts":
        from numerosity.sampling.nuts import sample_nuts as method
    model = Hierarchy(problem, nearest=sampler.sampler == "metropolis")
    # BLAS threads would compete with the chains, and could change the last digits of what warm-up learns.
    with threadpool_limits(1):
        describe_draws = partial(summarise, problem, derived=not in_study)
        sample = method(model, describe_draws, sampler.seed, sampler.budget, 1 if in_study else available_cores())
    # PyTensor remembers every Op that it has seen, and through them would keep each fit's table for ever.
    vars(model.answers).clear()
    return Fit(build_trace(problem, settings, *sample, truth), problem)


def _files(data: Any, settings: Settings) -> Sequence[str | Path]:
    """The paths that were given, of which trials in memory have none."""
    if isinstance(data, pd.DataFrame | Trials):
        return []
    return [data] if isinstance(data, str | Path) else data or settings.files


def describe(problem: Problem) -> str:
    trials, people = problem.trials, len(problem.population.participants)
    return (
        f"Fitting the {problem.observer.name} model to {trials.n_trials:,} trials of {' and '.join(trials.tasks)} "
        f"from {people:,} participant{'s' * (people != 1)}."
    )


def report(folder: str | Path) -> Path:
    """Write report.html and its figures again, from trace.nc alone."""
    path = Path(folder)
    folder = path.parent if path.name == "trace.nc" else path
    with results_folder(folder, "fit", [], add=True) as staging:
        load(folder).write_report(staging)
    say(f"Open {folder / 'report.html'}")
    return folder / "report.html"
