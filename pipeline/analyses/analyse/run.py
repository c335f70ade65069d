"""`analyse`, as a short list of stages."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from ...problem.settings import Settings
from ...reading.reader import Data
from ...reading.trials import Trials
from ...registry.observers import find_observer, known_observers
from ...registry.own import own_records
from ...support.errors import InputError, warn_unconverged
from ...support.manifest import PRIVATE
from ...support.messages import progress, say, silence
from ...support.outputs import results_folder
from ...support.parallel import available_cores
from ...support.signatures import takes_options
from ..fit import SIMULATED, files_named
from ..options import AnalyseOptions
from ..separately import for_each_group
from .attempt import Workplace, folder_of_model
from .page import write_analysis_page
from .plan import plan_fits
from .readings import Readings
from .result import Analysis, chosen_attempts, conclude
from .saving import FILES, names_to_write, save
from .schedule import attempt_all
from .shares import default_minutes, minutes_for_more

_MOST_LANES = 4  # each fit runs its chains on several cores, and takes a gigabyte or so


@takes_options()
def analyse(
    data: Data | None = None, out: str | Path | None = None, *, options: AnalyseOptions
) -> Analysis | dict[str, Analysis]:
    """Fit every model that suits the trials, rank them, and return an `Analysis`.

    With `out`, one page and its tables are written to that folder, and a run that was interrupted goes on from the
    models that it had finished. With `by`, a dict holds one `Analysis` for each value.
    """
    given = Settings.among(options, leaving_out=["model"])
    settings = Settings(given.data, given.model, given.sampler, given.files)
    observers = [*map(find_observer, options.model)] or [*known_observers().values()]
    readings = Readings(data, settings, options.condition)
    lanes = min(available_cores(), _MOST_LANES)
    is_worth_resuming = False

    def run(trials: Trials, out: Path | None) -> Analysis:
        nonlocal is_worth_resuming
        plan = plan_fits(observers, trials, settings, options.condition, readings.reader_for(trials))
        if not plan.suited:
            reasons = "".join(f"\n  {name}: {reason}" for name, reason in plan.unsuited.items())
            raise InputError(f"No model suits these trials and options.{reasons}")
        workplace = Workplace(kept, out, files_named(data, settings), plan.top, own_records(), lanes)
        minutes = options.minutes or default_minutes(trials, options.condition, settings.model.effect, lanes)
        with _folder_for(out, list(plan.suited)) as folder:
            attempts = attempt_all(plan, workplace, 60 * minutes)
            is_worth_resuming |= any(attempt.needs for attempt in attempts)
            with progress("Ranking the models" + ", and writing the report" * bool(folder)), silence():
                result = conclude(
                    trials, options.condition, settings, plan, attempts, minutes_for_more(attempts, minutes, lanes)
                )
                result.with_page(write_analysis_page, result)
                if folder:
                    save(result, chosen_attempts(plan, attempts), folder)
        _announce(result, out)
        return result

    if readings.trials.simulated:
        say(SIMULATED)
    with _place_to_keep_fits(out) as kept:
        results: Analysis | dict[str, Analysis]
        if settings.data.by:
            results = for_each_group(readings.trials, out, run, "analyse", FILES)
        else:
            results = run(readings.trials, None if out is None else Path(out))
        if not is_worth_resuming:
            shutil.rmtree(kept, ignore_errors=True)
    return results


@contextmanager
def _place_to_keep_fits(out: str | Path | None) -> Iterator[Path]:
    """Fits hold people's trials, so they wait in the results folder and never in the shared cache."""
    if out:
        yield Path(out).absolute() / PRIVATE / "kept"
        return
    with TemporaryDirectory() as folder:
        yield Path(folder)


def _folder_for(out: Path | None, models: list[str]) -> AbstractContextManager[Path | None]:
    if not out:
        return nullcontext()
    return results_folder(out, "analyse", names_to_write(models), groups=[*map(folder_of_model, models)])


def _announce(result: Analysis, out: Path | None) -> None:
    if result.best:
        say(". ".join(result.verdict))
    else:
        warn_unconverged(". ".join(result.verdict))
    if out:
        say(f"Open {out / 'report.html'}")


analyze = analyse
