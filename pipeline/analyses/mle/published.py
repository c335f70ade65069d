"""The models that the paper compared."""

from numerosity.models.observers.built_in import OBSERVERS
from numerosity.models.parameters import GUESSING

from ...problem.options import ModelOptions
from ...reading.trials import Trials
from .candidate import Candidate, make_candidate


def published_candidates(trials: Trials, options: ModelOptions) -> list[Candidate]:
    found = [make_candidate(trials, options, OBSERVERS["scene"], options.grid)]
    free = {column.parameter.name for column in found[0].problem.population.columns}
    if free > {"alpha"}:
        found.append(make_candidate(trials, options, OBSERVERS["scene"], options.grid, alpha=0.5))
    if trials.tasks == ["estimation"]:
        is_timed = len(found[0].problem.durations("estimation")) > 1
        rivals = [OBSERVERS[name] for name in ("weber", "weber-time") if is_timed or name == "weber"]
        fair = [make_candidate(trials, options, rival, options.grid) for rival in rivals]
        found += fair
        for each in fair:
            if GUESSING.name in free and len(each.problem.population.columns) > 1:
                found.append(
                    make_candidate(trials, options, each.problem.observer, options.grid, pg=0.0)._replace(fair=False)
                )
    return found
