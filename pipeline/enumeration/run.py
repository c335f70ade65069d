"""The `clm` command: read, analyse, write."""

import warnings
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from numerosity import __version__
from numerosity.enumeration import wording
from numerosity.enumeration.options import ClmOptions
from numerosity.enumeration.results import ClmResult
from numerosity.enumeration.tallying import tallies_by_duration
from numerosity.errors import ConvergenceWarning, unknown
from numerosity.groups import for_each_group
from numerosity.messages import say
from numerosity.models.enumeration.analysis import analyse
from numerosity.outputs import results_folder, write_csv, write_json
from numerosity.reading.options import ReadOptions
from numerosity.reading.reader import Data, read_trials
from numerosity.reading.trials import Trials

_FILES = ("percepts.csv", "clm.json", "report.html")


def clm(data: Data, out: str | Path | None = None, **options: Any) -> ClmResult | dict[str, ClmResult]:
    """Estimate perceived numerosity with a cumulative link model, and test for one process or several.

    `data` is a DataFrame or paths. With `out`, percepts.csv, clm.json and report.html are written there.
    Besides the options of the reader, there are:

    - `thresholds`: "fixed" (default), "equidistant" or "flexible"
    - `numerosities`: those to test, such as "1-8"
    - `responses`: the answers that were possible, such as "10,20,30"
    - `pool`: "participants", "durations" or both, to ignore the differences between them
    - `seed`: of the p-value's random draws

    With `by`, the result is a dictionary with one entry for each value of that column.
    """
    known = [*ClmOptions.model_fields, *ReadOptions.model_fields]
    for name in options.keys() - known:
        raise unknown("option", name, known)
    chosen = ClmOptions.of(**{name: options.pop(name, None) for name in ClmOptions.model_fields})
    reading = ReadOptions.of(**options)
    trials = read_trials(data, reading, cells=None, responses=chosen.responses)
    for note in trials.notes:
        say(note)

    def run(part: Trials, folder: str | Path | None) -> ClmResult:
        with nullcontext() if folder is None else results_folder(folder, "clm", _FILES) as staging:
            result = _analyse(part, chosen)
            if staging:
                _write(result, part, chosen.model_dump() | reading.model_dump(), staging)
        say(repr(result))
        return result

    return for_each_group(trials, out, run) if trials.by else run(trials, out)


def _analyse(trials: Trials, options: ClmOptions) -> ClmResult:
    tallies, notes = tallies_by_duration(trials, options)
    # The matrices are small, so more threads only wait for each other.
    with threadpool_limits(1):
        curves = dict(zip(tallies, analyse(list(tallies.values()), options.settings), strict=True))
    for duration, analysis in curves.items():
        place = f"At {wording.duration_name(duration)}: " if len(curves) > 1 else ""
        notes += [place + caution for caution in wording.cautions(analysis)]
    for note in notes:
        say(note)
    result = ClmResult(curves, [*trials.notes, *notes], trials.simulated)
    if not result.converged:
        warnings.warn("The cumulative link model did not converge.", ConvergenceWarning, stacklevel=4)
    return result


def _write(result: ClmResult, trials: Trials, settings: dict[str, Any], folder: Path) -> None:
    from numerosity.enumeration.report import write_report  # matplotlib is slow to import.

    write_csv(result.percepts, folder / "percepts.csv", simulated=result.simulated)
    origin = {
        "settings": settings,
        "version": __version__,
        "sources": trials.sources,
        "data_hash": trials.digest,
        "left_out": trials.left_out.to_dict("records"),
        "changed": trials.changed.to_dict("records"),
    }
    write_json(result.record() | origin, folder / "clm.json")
    write_report(result, folder)
