"""From a problem to a fit: sample, summarise, and put it all in a trace."""

from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from ..problem.problem import Problem
from ..problem.settings import Settings
from ..support.parallel import available_cores
from .fit import Fit
from .storage import build_trace
from .summary import summarise


def sample_posterior(
    problem: Problem, settings: Settings, *, truth: dict[str, Any] | None = None, in_study: bool = False
) -> Fit:
    """Sample and summarise. A study's fits take one core each, and summarise only the model's own parameters."""
    # PyMC takes a second to import, which bad input should not wait for.
    from ..inference.hierarchy import Hierarchy

    sampler = settings.sampler
    model = Hierarchy(problem, nearest=sampler.sampler == "metropolis")
    describe_draws = partial(summarise, problem, derived=not in_study)
    cores = 1 if in_study else available_cores()
    method = _method(sampler.sampler)
    # BLAS threads would compete with the chains, and could change the last digits of what warm-up learns.
    with threadpool_limits(1):
        sample = method(model, describe_draws, sampler.seed, sampler.steps, cores)
    model.answers.release()
    return Fit(
        build_trace(
            problem,
            settings,
            sample.draws,
            sample.summary,
            sample.details | {"cautions": problem.trials.cautions},
            truth,
        ),
        problem,
    )


def _method(sampler: str) -> Any:
    if sampler == "nuts":
        from ..inference.nuts import sample_nuts

        return sample_nuts
    from ..inference.blocked.rounds import sample_as_published, sample_blocked

    return sample_blocked if sampler == "blocked" else sample_as_published
