"""The observed variable of the PyMC model, and the PyTensor Ops that give its log-probability and gradient."""

import ctypes
import math
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numba
import numpy as np
import pytensor.tensor as pt
from pymc.logprob.abstract import _logprob
from pytensor.gradient import grad_not_implemented
from pytensor.graph.basic import Apply
from pytensor.graph.op import Op
from pytensor.link.numba.dispatch.basic import numba_funcify, numba_njit
from pytensor.link.numba.dispatch.random import numba_core_rv_funcify
from pytensor.tensor.random.op import RandomVariable

from ..problem.likelihood import Likelihood
from ..problem.problem import Problem
from ..reading.trials import one_row_a_trial
from ..simulation.replies import Replier, observed_answers, with_answers

_SEEDS = 2**62


class Answers:
    """The likelihood and the simulator of a problem's trials, with a row of counts taken as that many trials."""

    def __init__(self, problem: Problem, nearest: bool) -> None:
        self.problem, self.nearest = problem, nearest
        table = problem.trials.table
        self.likelihood = problem.likelihood_of(table, nearest=True) if nearest else problem.likelihood
        self.observed = np.repeat(observed_answers(table), table["count"])
        self._replier: Replier | None = None

    def release(self) -> None:
        """Let go of the table. PyTensor remembers every Op, and through them would keep it for ever."""
        del self.problem, self.likelihood, self.observed
        self._replier = None

    def draw(self, theta: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        self._replier = self._replier or Replier(self.problem, one_row_a_trial(self.problem.trials.table))
        return self._replier.draw(theta[None], rng)[0]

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
        return self.answers.draw(theta, rng)


@numba_core_rv_funcify.register(AnswerVariable)
def _draw_from_numba(op: AnswerVariable, node: Apply) -> tuple[Callable[..., np.ndarray], None]:
    """PyTensor's own fallback warns of slow object mode, though drawing spends its time in compiled code."""

    def draw_in_python(seed: Any, theta: np.ndarray) -> np.ndarray:
        return np.array(op.rng_fn(np.random.default_rng(seed), theta, None), np.int64)

    @numba_njit
    def draw(rng: np.random.Generator, theta: np.ndarray) -> np.ndarray:
        seed = rng.integers(0, _SEEDS)
        with numba.objmode(answers="int64[::1]"):
            answers = draw_in_python(seed, theta)
        return answers

    return draw, None  # no key, so that PyTensor keeps no copy on disk


@_logprob.register(AnswerVariable)
def _answers_log_probability(op: AnswerVariable, values: Any, rng: Any, size: Any, theta: Any, **_: Any) -> Any:
    return TrialLogProbability(op.answers)(theta, *values)


class _AnswersOp(Op):
    """A function of theta, the answers, and a weight for each trial."""

    def __init__(self, answers: Answers) -> None:
        self.answers = answers

    @abstractmethod
    def compute(self, theta: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def shape(self) -> tuple[int, ...]: ...

    def make_node(self, theta: Any, answers: Any, weights: Any = (1.0,)) -> Apply:
        trials = self.answers.observed.shape
        inputs = [
            pt.specify_shape(pt.cast(theta, "float64"), self.answers.likelihood.shape),
            pt.specify_shape(pt.cast(answers, "int64"), trials),
            pt.broadcast_to(pt.cast(weights, "float64"), trials),
        ]
        return Apply(self, inputs, [pt.tensor(dtype="float64", shape=self.shape())])

    def perform(self, node: Apply, inputs: list[np.ndarray], outputs: list[list[Any]]) -> None:
        outputs[0][0] = self.compute(*inputs)


class TrialLogProbability(_AnswersOp):
    def shape(self) -> tuple[int, ...]:
        return self.answers.observed.shape

    def compute(self, theta: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> np.ndarray:
        likelihood, rows = self.answers.rows(answers)
        return np.log(likelihood.by_row(theta))[rows]

    def pullback(self, inputs: list[Any], outputs: list[Any], cotangents: list[Any]) -> list[Any]:
        gradient = _WeightedGradient(self.answers)(*inputs[:2], cotangents[0])
        return [gradient, *(grad_not_implemented(self, place, inputs[place]) for place in (1, 2))]


class _WeightedGradient(_AnswersOp):
    def shape(self) -> tuple[int, ...]:
        return self.answers.likelihood.shape

    def compute(self, theta: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> np.ndarray:
        likelihood, rows = self.answers.rows(answers)
        return likelihood.gradient(theta, None if np.all(weights == 1) else np.bincount(rows, weights))


@numba_funcify.register(_AnswersOp)
def _call_from_numba(op: _AnswersOp, node: Apply, **_: Any) -> Callable[..., np.ndarray]:
    """Call back into Python by address. PyTensor's own fallback, object mode, costs a millisecond a call."""
    shape, layouts = op.shape(), [(value.type.dtype, value.type.shape) for value in (*node.inputs, *node.outputs)]

    @ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(layouts))
    def callback(*addresses: int) -> None:
        *inputs, output = (
            np.ndarray(size, kind, (ctypes.c_int64 * math.prod(size)).from_address(address))
            for address, (kind, size) in zip(addresses, layouts, strict=True)
        )
        output[...] = op.compute(*inputs)

    @numba_njit
    def call(theta: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> np.ndarray:
        output = np.full(shape, np.nan)
        callback(theta.copy().ctypes, answers.copy().ctypes, weights.copy().ctypes, output.ctypes)
        return output

    return call
