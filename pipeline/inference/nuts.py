"""NUTS through nutpie, on the same model: the cross-check of the blocked sampler."""

import time
from collections.abc import Callable

import numpy as np
import nutpie

from numerosity.models.population import Draws

from ..support.messages import progress
from .convergence import CHAINS, Sample, Summary
from .hierarchy import Hierarchy

_MOST_TUNING = 1000
_MOST_KEPT = 4000


def sample_nuts(model: Hierarchy, summarise: Callable[[Draws], Summary], seed: int, budget: int, cores: int) -> Sample:
    population = model.population
    tune = min(_MOST_TUNING, budget // 2)
    with progress("Compiling the model for NUTS"):
        # Jitter on the scale of the group's variables would start k far out, where the likelihood is flat.
        jittered = {model["z"]} if population.has_group else set()
        start = {v.name: population.typical_group()[v.places] for v in population.group_variables}
        compiled = nutpie.compile_pymc_model(
            model, initial_points=start, jitter_rvs=jittered, var_names=[rv.name for rv in model.free_RVs]
        )
    started = time.perf_counter()
    with progress("Sampling") as report:
        running = nutpie.sample(
            compiled,
            chains=CHAINS,
            cores=cores,
            tune=tune,
            draws=budget - tune,
            seed=seed,
            save_warmup=False,
            progress_bar=False,
            blocking=False,
        )
        # A blocking call would swallow Ctrl-C and return a partial trace.
        trace = None
        while trace is None:
            try:
                trace = running.wait(timeout=0.2)
            except TimeoutError:
                report(f"{time.perf_counter() - started:.0f} s so far")
            except BaseException:
                running.cancel()
                raise
    seconds = time.perf_counter() - started
    thinning = 1 + (budget - tune - 1) // _MOST_KEPT
    posterior = trace.posterior.dataset.isel(draw=slice(None, None, thinning))
    group = np.empty((CHAINS, posterior.sizes["draw"], population.group_size))
    for variable in population.group_variables:
        group[..., variable.places] = posterior[variable.name].values
    theta = population.theta(group, posterior["z"].values if population.has_group else np.zeros(0))
    draws = Draws(group, theta, model.answers.likelihood.by_participant(theta))
    details = {"chains": CHAINS, "warm_up": tune, "draws": group.shape[1], "thinning": thinning}
    details |= {"sampling_seconds": seconds, "divergent_share": float(trace.sample_stats["diverging"].mean())}
    return Sample(draws, summarise(draws), details)
