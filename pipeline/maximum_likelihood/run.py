"""The `mle` command: read, fit, write."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from numerosity import __version__
from numerosity.errors import InputError
from numerosity.groups import for_each_group
from numerosity.maximum_likelihood.candidates import candidates
from numerosity.maximum_likelihood.comparison import MleResult, compare_candidates
from numerosity.messages import say
from numerosity.models.observer import Observer
from numerosity.outputs import results_folder, write_csv, write_json
from numerosity.problem import read_for_model
from numerosity.reading.trials import Trials
from numerosity.registry import find_observer, name_of
from numerosity.settings import SamplerOptions, Settings

_FILES = ("participants.csv", "aic.csv", "run.json", "report.html")


def mle(data: Any, out: str | Path | None = None, *, model: Any = None, **options: Any) -> Any:
    """Fit each participant and task by maximum likelihood, compare models by AIC, and return an `MleResult`.

    `data` is a DataFrame or paths. `model` is one or several names, Python files or Observers, of which the first is
    the reference; by default, the models that the paper compared. With `out`, participants.csv, aic.csv and
    report.html are written there. With `by`, a dict holds one result for each value. Other options are those of
    the command, with underscores.
    """
    settings = Settings.of(**options)
    chosen = settings.model
    if chosen.effect or chosen.prior or chosen.guess_by_duration or options.keys() & SamplerOptions.model_fields:
        raise InputError("`mle` has no priors, effects, sampler or seed. Use --by for conditions, or use `fit`.")
    observers = _observers(model or ([chosen.model] if "model" in chosen.model_fields_set else []))
    trials = read_for_model(data, settings)

    def run(part: Trials, folder: str | Path | None) -> MleResult:
        models = candidates(part, chosen, observers)
        with nullcontext() if folder is None else results_folder(folder, "mle", _FILES) as staging:
            result = compare_candidates(models)
            if staging:
                _write(result, part, settings, staging)
        for caution in result.cautions:
            say(caution)
        return result

    return for_each_group(trials, out, run) if trials.by else run(trials, out)


def _observers(models: Any) -> list[Observer]:
    listed = models if isinstance(models, list | tuple) else [models]
    found = [find_observer(model if isinstance(model, str) else name_of(model)) for model in listed]
    if len({observer.name for observer in found}) < len(found):
        raise InputError("Two of the models have the same name. Give each once.")
    return found


def _write(result: MleResult, trials: Trials, settings: Settings, folder: Path) -> None:
    from numerosity.maximum_likelihood.report import write_report  # matplotlib is slow to import.

    write_csv(result.participants, folder / "participants.csv", simulated=result.simulated)
    write_csv(result.aic, folder / "aic.csv", simulated=result.simulated)
    sections = settings.as_dict()
    record = {
        "simulated": result.simulated,
        "settings": {
            "data": sections["data"],
            "model": sections["model"] | {"model": list(result.aic["model"].unique())},
        },
        "version": __version__,
        "sources": trials.sources,
        "data_hash": trials.digest,
        "notes": [*trials.notes, *result.cautions],
        "left_out": trials.left_out.to_dict("records"),
        "changed": trials.changed.to_dict("records"),
    }
    write_json(record, folder / "run.json")
    write_report(result, trials.notes, folder)
