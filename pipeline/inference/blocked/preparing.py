"""Building the model and compiling what its fit needs, on two cores if this is the first run."""

from contextlib import ExitStack

import numpy as np

from numerosity.models.kernels.elsewhere import compiling_elsewhere, was_compiled
from numerosity.models.kernels.probability import evaluate_many, signature_of_many

from ...problem.problem import Problem
from ...support.messages import progress
from ...support.parallel import available_cores
from ..diagnostics import diagnose
from ..hierarchy import Hierarchy
from .compiled_prior import compiled_prior
from .step import signature_of_sweeps
from .sweeps import run_sweeps


def prepared_model(problem: Problem, nearest: bool) -> Hierarchy:
    with ExitStack() as other_core:
        if available_cores() > 1 and not was_compiled(run_sweeps):
            # The sweeps take longest to compile, so they start before the model's table is computed.
            packed = problem.likelihood_of(problem.trials.table, tabulate=False).packed
            other_core.enter_context(compiling_elsewhere(run_sweeps, signature_of_sweeps(problem.population, packed)))
        model = Hierarchy(problem, nearest=nearest)
        with progress("Preparing the sampler (the first run compiles it)", once=True):
            packed = model.answers.likelihood.packed
            evaluate_many.compile(signature_of_many(packed))
            compiled_prior(model)
            diagnose(np.zeros((2, 4, 1)))
            other_core.close()
            run_sweeps.compile(signature_of_sweeps(problem.population, packed))
    return model
