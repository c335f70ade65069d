"""Drawing from a problem's posterior with the chosen sampler."""

from collections.abc import Callable
from typing import Any

from threadpoolctl import threadpool_limits

from numerosity.models.population import Draws

from ..inference.convergence import Sample, Summary
from ..problem.problem import Problem


def draw_sample(
    problem: Problem, sampler: str, summarise: Callable[[Draws], Summary], seed: int, budget: int, **options: Any
) -> Sample:
    """`sampler` is one that users can name, or "rough", which has `options`."""
    # PyMC takes a second to import, which bad input should not wait for.
    from ..inference.blocked.preparing import prepared_model
    from ..inference.hierarchy import Hierarchy

    model = Hierarchy(problem) if sampler == "nuts" else prepared_model(problem, nearest=sampler == "metropolis")
    method = _method(sampler)
    # BLAS threads would compete with the chains, and could change the last digits of what warm-up learns.
    with threadpool_limits(1):
        sample = method(model, summarise, seed, budget, **options)
    model.answers.release()
    return sample


def _method(sampler: str) -> Any:
    if sampler == "nuts":
        from ..inference.nuts import sample_nuts

        return sample_nuts
    from ..inference.blocked.rounds import sample_as_published, sample_blocked, sample_roughly

    return {"blocked": sample_blocked, "metropolis": sample_as_published, "rough": sample_roughly}[sampler]
