"""The PyMC model: the definition of the posterior that every sampler draws from."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pymc.distributions.transforms import Interval, log
from pymc.logprob.abstract import _logprob
from pytensor.compile.mode import Mode
from pytensor.gradient import grad_not_implemented
from pytensor.graph.basic import Apply
from pytensor.graph.op import Op
from pytensor.tensor.random.op import RandomVariable

from numerosity.likelihood import Likelihood
from numerosity.models.parameters import Prior
from numerosity.models.population import Population, Variable
from numerosity.predictive import draw_answers, observed_answers, one_row_a_trial, with_answers
from numerosity.problem import Problem

# The Ops below spend their time in compiled code of their own, so PyTensor's warning about them would mislead.
warnings.filterwarnings("ignore", message="Numba will use object mode to run (TrialLog|answer_rv)")
_UNCOMPILED = Mode(linker="py", optimizer=None)


class Hierarchy(pm.Model):
    """Participants' parameters drawn from a population, and each trial's `answer` observed.

    Free variables are the group's and `z`, the participants' standard scores. With `nearest`, the table is read at
    the nearest grid point, as in the paper, and not interpolated.
    """

    def __init__(self, problem: Problem, nearest: bool = False) -> None:
        super().__init__(model=None)
        self.population = population = problem.population
        self.answers = Answers(problem, nearest)
        self.add_coord("participant", population.participants)
        self.add_coord("column", range(len(population.columns)))
        self.add_coord("trial", length=problem.trials.n_trials)
        for variable in (*population.group_variables, *population.participant_variables):
            self.add_coords(variable.coords)
        with self:
            variables = population.group_variables
            parts = [_group_variable(variable, problem.priors[variable.name]) for variable in variables]
            theta = _theta(population, _flat_group(variables, parts))
            for variable in population.participant_variables:
                value = pt.moveaxis(theta[variable.places], -1, 0)
                inverse = {"identity": pt.identity, "log": pt.exp, "logit": pt.sigmoid}[variable.parameter.link]
                natural = inverse(value) if variable.kind == "own" else value
                pm.Deterministic(variable.name, natural, dims=("participant", *variable.coords))
            answer = AnswerVariable(self.answers)(theta, rng=pt.random.shared_rng(seed=None), return_next_rng=True)[1]
            self.register_rv(answer, "answer", observed=self.answers.observed, dims=("trial",))


class Answers:
    """The likelihood and the simulator of a problem's trials, with a row of counts taken as that many trials."""

    def __init__(self, problem: Problem, nearest: bool) -> None:
        self.problem, self.nearest = problem, nearest
        table = problem.trials.table
        self.likelihood = problem.likelihood_of(table, nearest=True) if nearest else problem.likelihood
        self.observed = np.repeat(observed_answers(table), table["count"])

    @cached_property
    def _observed_rows(self) -> np.ndarray:
        return np.repeat(self.likelihood.row_of_trial, self.problem.trials.table["count"])

    def rows(self, answers: np.ndarray) -> tuple[Likelihood, np.ndarray]:
        """A likelihood of these answers, and each trial's row in it."""
        if np.array_equal(answers, self.observed):
            return self.likelihood, self._observed_rows
        table = with_answers(one_row_a_trial(self.problem.trials.table), answers)
        likelihood = self.problem.likelihood_of(table, nearest=self.nearest)
        return likelihood, likelihood.row_of_trial


class AnswerVariable(RandomVariable):
    """The answers to all trials, as a random vector."""

    __props__ = (*RandomVariable.__props__, "answers")

    def __init__(self, answers: Answers, **properties: Any) -> None:
        super().__init__(**{"name": "answer", "signature": "(c,p)->(t)", "dtype": "int64"} | properties)
        self.answers = answers

    def _supp_shape_from_params(self, dist_params: Any, param_shapes: Any = None) -> tuple[int]:
        return self.answers.observed.shape

    def rng_fn(self, rng: np.random.Generator, theta: np.ndarray, size: Any) -> np.ndarray:
        problem = self.answers.problem
        return draw_answers(problem, one_row_a_trial(problem.trials.table), theta[None], rng)[0]


@_logprob.register(AnswerVariable)
def _answers_log_probability(op: AnswerVariable, values: Any, rng: Any, size: Any, theta: Any, **_: Any) -> Any:
    return TrialLogProbability(op.answers)(theta, *values)


class TrialLogProbability(Op):
    """Each trial's log-probability, from theta and the answers."""

    def __init__(self, answers: Answers) -> None:
        self.answers = answers

    def make_node(self, *inputs: Any) -> Apply:
        return Apply(self, [pt.as_tensor(value) for value in inputs], [pt.dvector(shape=self.answers.observed.shape)])

    def perform(self, node: Apply, inputs: list[np.ndarray], outputs: list[list[Any]]) -> None:
        likelihood, rows = self.answers.rows(inputs[1])
        outputs[0][0] = np.log(likelihood.by_row(inputs[0]))[rows]

    def pullback(self, inputs: list[Any], outputs: list[Any], cotangents: list[Any]) -> list[Any]:
        gradient = TrialLogProbabilityGradient(self.answers)(*inputs, cotangents[0])
        return [gradient, grad_not_implemented(self, 1, inputs[1])]


class TrialLogProbabilityGradient(Op):
    def __init__(self, answers: Answers) -> None:
        self.answers = answers

    def make_node(self, *inputs: Any) -> Apply:
        return Apply(self, [pt.as_tensor(value) for value in inputs], [inputs[0].type()])

    def perform(self, node: Apply, inputs: list[np.ndarray], outputs: list[list[Any]]) -> None:
        theta, answers, cotangent = inputs
        likelihood, rows = self.answers.rows(answers)
        outputs[0][0] = likelihood.gradient(theta, np.bincount(rows, cotangent))


def _flat_group(variables: list[Variable], parts: list[Any]) -> Any:
    """The group's vector from its named parts."""
    order = np.argsort(np.concatenate([variable.places.ravel() for variable in variables]))
    return pt.concatenate([part.ravel() for part in parts])[order]


def _group_variable(variable: Variable, prior: Prior) -> Any:
    # The blocked step counts on these transforms, whatever the prior.
    transform = {"mean": None, "spread": log, "correlation": Interval(-1, 1)}[variable.kind]
    return getattr(pm, prior.family)(
        variable.name,
        **_arguments(variable, prior),
        shape=variable.places.shape,
        dims=tuple(variable.coords) or None,
        default_transform=transform,
    )


def _arguments(variable: Variable, prior: Prior) -> dict[str, np.float64]:
    limits = {"lower": -1, "upper": 1} if variable.kind == "correlation" else {}
    return {name: np.float64(value) for name, value in (prior.arguments | limits).items()}


def _distribution(problem: Problem, variable: Variable) -> Any:
    prior = problem.priors[variable.name]
    return getattr(pm, prior.family).dist(**_arguments(variable, prior), shape=variable.places.size)


def log_prior(problem: Problem, group: np.ndarray) -> np.ndarray:
    """The prior's log-density at each draw of the group."""
    terms = [
        pm.logp(_distribution(problem, variable), group[..., variable.places.ravel()]).sum(axis=-1)
        for variable in problem.population.group_variables
    ]
    return pt.add(*terms).eval(mode=_UNCOMPILED)


def draw_from_prior(problem: Problem, count: int, rng: np.random.Generator) -> np.ndarray:
    variables = problem.population.group_variables
    group = _flat_group(variables, [_distribution(problem, variable) for variable in variables])
    return pm.draw(group, count, random_seed=rng, mode=_UNCOMPILED)


def _theta(population: Population, group: Any) -> Any:
    betas, size = len(population.coefficients), len(population.columns)
    belongs = population.column_of_coefficient == np.arange(size)[:, None]
    means = (belongs * group[:betas]) @ population.design
    if not population.has_group:
        return means
    z = pm.Normal("z", dims=("column", "participant"), shape=(size, len(population.participants)))
    if len(population.pairs):
        first, second = population.pairs.T
        rho = group[betas + size :, None]
        z = z[second].set(rho * z[first] + pt.sqrt(1 - rho**2) * z[second])
    return means + group[betas : betas + size, None] * z
