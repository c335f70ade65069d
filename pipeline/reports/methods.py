"""A methods paragraph that a paper can quote."""

from numerosity.models.parameters import GAIN

from ..inference.convergence import LIMITS
from ..results.fit import Fit
from ..results.quantities import informed_variables
from .references import works_cited_in

_SAMPLERS = {
    "blocked": "a blocked Metropolis sampler",
    "nuts": "the No-U-Turn sampler (nutpie)",
    "metropolis": "Metropolis sampling on the published schedule, reading predictions at the nearest grid point",
}


def methods_text(fit: Fit) -> str:
    return " ".join(filter(None, [*fit.trials.preparation, _model(fit), _tasks(fit), _population(fit), _sampling(fit)]))


def references(fit: Fit) -> list[str]:
    source = fit.problem.observer.citation
    return [f"The model's source: {source}.", *works_cited_in(source, methods_text(fit))]


def _model(fit: Fit) -> str:
    problem, run = fit.problem, fit.run
    observer, options = problem.observer, problem.options
    # Trials that name nobody may be pooled from many people.
    whose = f" from {run['participants']:,} participants" if run["participants"] > 1 else ", taken as one participant's"
    text = (
        f"We fitted the {observer.name} model to {run['trials']:,} {'simulated ' * fit.simulated}trials of "
        f"{' and '.join(fit.trials.tasks)}{whose}, "
        f"with the software numerosity {run['versions']['numerosity']}. {observer.description}."
    )
    if options.published:
        text += " Except as stated here, we made the assumptions of Cheyette, Wu & Piantadosi (2024)."
    return f"{text} {observer.methods(options.scene)}" if observer.methods else text


def _tasks(fit: Fit) -> str:
    problem = fit.problem
    sentences = ["A share pg of answers were guesses."]
    sentences += [task.methods_text(problem.assumptions) for task in problem.tasks.values()]
    sentences += [f"{name} was fixed at {value:g}." for name, value in problem.fixed.items()]
    return " ".join(filter(None, sentences))


def _population(fit: Fit) -> str:
    problem, variables = fit.problem, informed_variables(fit.problem)
    priors = {problem.population.shown_name(v): fit.run["priors"][v.name] for v in variables}
    if not problem.population.has_group:
        text = "With one participant there was no group level."
    else:
        names = ", ".join(dict.fromkeys(column.parameter.link_name for column in problem.population.columns))
        text = (
            f"Participants' parameters ({names}) were normally distributed, with means mu and standard deviations sigma"
        )
        if len(problem.tasks) > 1:
            text += ", separately for each task"
        text += " and with a correlation rho across tasks." if any(v.kind == "correlation" for v in variables) else "."
    if problem.effects:
        text += (
            f" The effects were {'; '.join(effect.formula for effect in problem.effects.values())}. "
            "Terms were centred, numeric ones were scaled to unit sd, and within-participant terms "
            "had a slope for each participant."
        )
    if GAIN.name in problem.effects:
        text += (
            " The gain multiplied each display's numerosity before it was perceived. Its logarithm was linear in "
            "that display's own terms, which kept their units, so that log number had a weight of 1 "
            "(DeWind et al., 2015)."
        )
    return f"{text} The priors were: {'; '.join(f'{name} ~ {prior}' for name, prior in priors.items())}."


def _sampling(fit: Fit) -> str:
    run = fit.run
    text = (
        f"We sampled the posterior in PyMC {run['versions']['pymc']} (Abril-Pla et al., 2023) "
        f"with {_SAMPLERS[run['sampler']]}: {run['chains']} "
        f"chains, each with {run['warm_up']:,} steps of warm-up and "
        f"{run['draws'] * run['thinning']:,} further steps, of which "
        f"{run['draws']:,} were kept (seed {run['seed']}). "
        f"Over all parameters, rank-normalised R-hat (Vehtari et al., 2021; as in ArviZ, Kumar et al., 2019) "
        f"was at most "
        f"{run['max_r_hat']:.3f}, and bulk and tail effective sample sizes were at least "
        f"{run['min_ess_bulk']:,.0f} and "
        f"{run['min_ess_tail']:,.0f}."
    )
    if run["sampler"] == "blocked":
        text += (
            f" Sampling was set to go on in growing rounds until every parameter had {LIMITS['blocked']}, "
            f"or a chain had taken {fit.settings.sampler.steps:,} steps."
        )
    if "divergent_share" in run:
        text += f" {run['divergent_share']:.2%} of draws diverged."
    return (
        text
        + " The chains did NOT converge." * (not fit.converged)
        + " Estimates are posterior means with central 95% intervals."
    )
