"""A PyMC variable for participants' parameters in natural units, which samplers see as standard scores."""

from typing import Any

import pytensor.tensor as pt
from pymc import logp
from pymc.distributions.distribution import SymbolicRandomVariable, _support_point, support_point
from pymc.logprob.abstract import _logprob
from pymc.logprob.transforms import Transform

from numerosity.models.parameters import Link
from numerosity.models.population import Variable

TO_NATURAL = {"identity": pt.identity, "log": pt.exp, "logit": pt.sigmoid}
TO_LINK = {"identity": pt.identity, "log": pt.log, "logit": pt.special.logit}


def link_of(variable: Variable) -> Link:
    """Slopes stay on the link scale."""
    return variable.parameter.link if variable.kind == "own" else "identity"


class StandardScores(Transform):
    """Between natural values and standard scores, along (participant, ...). `rho` correlates two tasks."""

    name = "score"

    def __init__(self, link: Link) -> None:
        self.link = link

    def forward(self, value: Any, *inputs: Any) -> Any:
        _, mean, sigma, *rho = inputs
        scores = (TO_LINK[self.link](value) - mean) / sigma
        if not rho:
            return scores
        return scores[:, 1].set((scores[:, 1] - rho[0] * scores[:, 0]) / _unshared(*rho))

    def backward(self, value: Any, *inputs: Any) -> Any:
        return TO_NATURAL[self.link](self._on_link_scale(value, *inputs))

    def log_jac_det(self, value: Any, *inputs: Any) -> Any:
        _, _, sigma, *rho = inputs
        linked = self._on_link_scale(value, *inputs)
        of_link = {
            "identity": pt.zeros_like(linked),
            "log": linked,
            "logit": -pt.softplus(linked) - pt.softplus(-linked),
        }
        total = of_link[self.link] + pt.log(sigma)
        return total[:, 1].inc(pt.log(_unshared(*rho))) if rho else total

    def _on_link_scale(self, scores: Any, *inputs: Any) -> Any:
        _, mean, sigma, *rho = inputs
        if rho:
            scores = scores[:, 1].set(rho[0] * scores[:, 0] + _unshared(*rho) * scores[:, 1])
        return mean + sigma * scores


def _unshared(rho: Any) -> Any:
    return pt.sqrt(1 - rho**2)


class ParticipantVariable(SymbolicRandomVariable):
    """Its inputs are the distribution of the scores, the means, the sigmas and any correlation."""

    _print_name = ("Population", "\\operatorname{Population}")
    transform: StandardScores

    @classmethod
    def of(cls, transform: StandardScores, *inputs: Any) -> Any:
        inner = [value.type() for value in inputs]
        natural = transform.backward(inner[0], *inner)
        op = cls(inputs=inner, outputs=[natural], ndim_supp=0)
        op.transform = transform
        return op(*inputs)


@_logprob.register(ParticipantVariable)
def _log_density(op: ParticipantVariable, values: Any, *inputs: Any, **_: Any) -> Any:
    scores = op.transform.forward(values[0], *inputs)
    return logp(inputs[0], scores) - op.transform.log_jac_det(scores, *inputs)


@_support_point.register(ParticipantVariable)
def _central_value(op: ParticipantVariable, rv: Any, *inputs: Any) -> Any:
    return op.transform.backward(support_point(inputs[0]), *inputs)
