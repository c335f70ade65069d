"""Whether a predictor also moves parameters that it was not given, which biases the effects that it was."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtri

from numerosity.models.parameters import GUESSING
from numerosity.models.population import Draws

from ...inference.convergence import Summary, passes
from ...inference.search import State, state_around
from ...problem.formulas import sides_of
from ...problem.populating import EVERY_PARAMETER
from ...problem.problem import Problem
from ...support.caution import Caution
from ...support.errors import InputError
from ...support.messages import progress, silence
from ...support.pace import OutOfTimeError
from ...support.wording import option
from ..posterior import Posterior
from ..quantities import Quantity
from ..sampling import draw_sample
from ..summary import summary_rows

_LEVEL = 0.02  # over all the effects that are tried
_BUDGET = 12_000
_ROUGH_R_HAT, _ROUGH_ESS = 1.1, 50
_STANDARD_ERRORS = 3

type _Term = tuple[str, ...]


def omitted_effects(posterior: Posterior) -> Iterator[Caution]:
    """Fit briefly again with every term on every parameter, and look at the coefficients that are new."""
    problem = posterior.problem
    terms, lacking = _shared_terms(problem)
    if not lacking:
        return
    rows = []
    with progress("Checking whether the other parameters need the same effects"), silence(), suppress(OutOfTimeError):
        rows = [_new_coefficients(posterior, wider) for wider in _wider_problems(problem, terms, lacking)]
    right = _joined(terms)
    if not rows or (tried := pd.concat(rows))["r_hat"].gt(_ROUGH_R_HAT).all():
        text = (
            f"It could not be checked whether {right} also moves {', '.join(lacking)}. If so, the effects are biased."
        )
        yield Caution(code="omitted_effect", text=text)
        return
    clear = tried[_distances(tried) > _clear_distance(tried)]
    if len(clear):
        moves = [
            f"{predictor} also moves {moved} ({_estimates(own)})"
            for (predictor, moved), own in clear.groupby(["predictor", "moved"], sort=False)
        ]
        formulas = _remedy(problem, terms, GUESSING.name in clear["moved"].tolist())
        yield Caution(
            code="omitted_effect",
            text=f"The trials show that {'; '.join(moves)}. Without that in the model, the effects reported here may "
            f"not exist. Fit again with {' '.join(option('--effect', formula) for formula in formulas)}.",
        )


def _joined(terms: list[_Term]) -> str:
    return " + ".join(":".join(term) for term in terms)


def _remedy(problem: Problem, terms: list[_Term], moves_guessing: bool) -> list[str]:
    """Formulas that give every parameter these terms, and lose none that it had."""
    shared = [set(term) for term in terms]
    of_observer = {parameter.name for parameter in problem.observer.parameters}
    own = {GUESSING.name: terms} if moves_guessing else {}
    for name, effect in problem.effects.items():
        if name in of_observer or name in own:
            own[name] = [*own.get(name, []), *(term for term in effect.terms if set(term) not in shared)]
    kept = [each for each in problem.options.effect if sides_of(each)[0] not in (*own, EVERY_PARAMETER)]
    return [f"{name} ~ {_joined(each)}" for name, each in ({EVERY_PARAMETER: terms} | own).items() if each] + kept


def _estimates(rows: pd.DataFrame) -> str:
    return ", ".join(
        f"{row.parameter} = {row.mean:.2g} [{row.lower:.2g}, {row.upper:.2g}]" for row in rows.itertuples()
    )


def _shared_terms(problem: Problem) -> tuple[list[_Term], list[str]]:
    """The terms on any of the observer's parameters, and the free parameters that lack one of them."""
    names = [parameter.name for parameter in problem.observer.parameters if parameter in problem.free]
    terms: dict[_Term, None] = {}
    for effect in (problem.effects[name] for name in names if name in problem.effects):
        # An observer's own parameters already describe exposure.
        of_time = {name for name, factor in effect.factors.items() if factor.column == "duration_s"}
        terms |= {term: None for term in effect.terms if not (problem.observer.needs_durations and of_time & {*term})}
    if GUESSING in problem.free and not problem.options.guess_by_duration:
        names.append(GUESSING.name)
    had = {name: [set(term) for term in effect.terms] for name, effect in problem.effects.items()}
    return list(terms), [name for name in names if any(set(term) not in had.get(name, []) for term in terms)]


def _wider_problems(problem: Problem, terms: list[_Term], lacking: list[str]) -> list[Problem]:
    """One with the terms on all the parameters or, if that is too large, one for each parameter."""
    if wider := _widened(problem, terms, lacking):
        return [wider]
    return list(filter(None, (_widened(problem, terms, [name]) for name in lacking)))


def _widened(problem: Problem, terms: list[_Term], names: list[str]) -> Problem | None:
    rights = {name: sides_of(effect.formula)[1] for name, effect in problem.effects.items()}
    for name in names:
        rights[name] = " + ".join(filter(None, [rights.get(name), _joined(terms)]))
    changes = {"effect": tuple(f"{name} ~ {right}" for name, right in rights.items()), "guess_by_duration": False}
    # The paper's wide priors on sigmas would only slow this short run.
    options = problem.options.model_copy(update=changes | {"prior": _priors_of(problem)})
    try:
        return Problem.of(problem.trials, options, problem.observer)
    except InputError:
        return None


def _priors_of(problem: Problem) -> dict[str, str]:
    variables = problem.population.group_variables
    return {v.name: str(v.default_prior if v.kind == "spread" else problem.priors[v.name]) for v in variables}


def _new_coefficients(posterior: Posterior, wider: Problem) -> pd.DataFrame:
    summarise, modes = partial(_summarise_new, posterior.problem, wider), _as_fitted(posterior, wider)
    sample = draw_sample(wider, "rough", summarise, posterior.seed, _BUDGET, is_enough=_is_settled, modes=modes)
    return sample.summary.group


def _as_fitted(posterior: Posterior, wider: Problem) -> list[State]:
    """One of the fit's own draws, without the new effects. The other chains start scattered about it."""
    fitted = dict(zip(posterior.problem.population.columns, posterior.theta[0, -1], strict=True))
    none = np.zeros(len(wider.population.participants))
    return [state_around(wider.population, np.array([fitted.get(each, none) for each in wider.population.columns]))]


def _distances(rows: pd.DataFrame) -> pd.Series:
    """From zero, in posterior sd."""
    return (rows["mean"] / rows["sd"]).abs()


def _clear_distance(rows: pd.DataFrame) -> float:
    return -ndtri(_LEVEL / 2 / len(rows))


def _is_settled(summary: Summary) -> bool:
    """Whether each coefficient has roughly converged, or is so near zero that more draws would not make it clear."""
    rows = summary.group
    distances, has_converged = _distances(rows), passes(rows, _ROUGH_R_HAT, _ROUGH_ESS)
    errors = np.sqrt((1 + distances**2 / 2) / rows["ess_bulk"])
    is_near_zero = distances + _STANDARD_ERRORS * errors < _clear_distance(rows)
    return bool(has_converged.any() and (has_converged | is_near_zero).all())


def _summarise_new(problem: Problem, wider: Problem, draws: Draws) -> Summary:
    population, rows = wider.population, []
    for name, place in population.group_labels.items():
        if name not in problem.population.group_labels and place < population.betas.stop:
            coefficient = population.coefficients[place]
            row = summary_rows(name, Quantity(draws.group[..., place, np.newaxis], is_sampled=True))
            moved, term = population.columns[coefficient.column].parameter.name, coefficient.label(population.columns)
            columns = wider.effects[moved].columns_behind(term)
            rows.append(row.assign(moved=moved, predictor=" with ".join(columns)))
    table = pd.concat(rows, ignore_index=True)
    return Summary(table, table.iloc[:0].assign(participant=""))
