"""The population: theta[participant] ~ Normal(X[participant] @ beta, Sigma), on the link scale."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from .parameters import Parameter
from .priors import Prior


class Draws(NamedTuple):
    """States of the posterior, after any leading axes such as chain and draw."""

    group: np.ndarray  # beta, sigmas and correlations
    theta: np.ndarray  # (column, participant)
    log_likelihood: np.ndarray  # of each participant


@dataclass(frozen=True)
class ThetaColumn:
    """One coordinate of theta: a parameter in a task or, with `slope`, its change with a within-participant term."""

    parameter: Parameter
    task: str
    slope: str = ""


@dataclass(frozen=True)
class Coefficient:
    """One coordinate of beta: the mean of a column or, with `term`, its change between participants."""

    column: int
    term: str = ""

    def label(self, columns: tuple[ThetaColumn, ...]) -> str:
        return ":".join(filter(None, (columns[self.column].slope, self.term)))


@dataclass(frozen=True)
class Variable:
    """A named, labelled part of a vector: of the group's (beta, sigmas, correlations), or of theta."""

    name: str
    kind: Literal["mean", "effect", "spread", "correlation", "own", "slope"]
    parameter: Parameter
    coords: dict[str, list[str]]
    places: np.ndarray
    default_prior: Prior | None = None
    of_slopes: bool = False  # whether a spread is that of slopes

    def labelled_places(self, name: str = "") -> dict[str, int]:
        """Each element's label, such as beta_a[load=low], and its place. `name` replaces the variable's."""
        keys = product(*self.coords.values())
        return {label(name or self.name, *key): int(place) for key, place in zip(keys, self.places.flat, strict=True)}

    def from_theta(self, theta: np.ndarray) -> np.ndarray:
        """A participant variable's values, along (..., participant, its own dimensions). Slopes keep the link scale."""
        values = np.swapaxes(theta, -1, -2)[..., self.places]
        return self.parameter.to_natural(values) if self.kind == "own" else values


def label(name: str, *qualifiers: str) -> str:
    return f"{name}[{', '.join(filter(None, qualifiers))}]" if any(qualifiers) else name


@dataclass(frozen=True, eq=False)
class Population:
    participants: list[str]
    columns: tuple[ThetaColumn, ...]
    coefficients: tuple[Coefficient, ...]
    design: np.ndarray  # (coefficient, participant)

    @property
    def has_group(self) -> bool:
        """With one participant there is no group level: theta is beta, under the priors of the means."""
        return len(self.participants) > 1

    @cached_property
    def column_of_coefficient(self) -> np.ndarray:
        return np.array([coefficient.column for coefficient in self.coefficients])

    @cached_property
    def pairs(self) -> np.ndarray:
        """The two columns of each parameter that is correlated across tasks."""
        shared = [v.places for v in self.participant_variables if v.kind == "own" and v.coords and self.has_group]
        return np.array(shared, np.int64).reshape(-1, 2)

    @property
    def group_size(self) -> int:
        return self.rhos.stop

    @property
    def betas(self) -> slice:
        """Where the means and effects lie in the group's vector. The sigmas follow, and then the correlations."""
        return slice(0, len(self.coefficients))

    @property
    def sigmas(self) -> slice:
        return slice(self.betas.stop, self.betas.stop + (len(self.columns) if self.has_group else 0))

    @property
    def rhos(self) -> slice:
        return slice(self.sigmas.stop, self.sigmas.stop + len(self.pairs))

    @cached_property
    def participant_variables(self) -> list[Variable]:
        found = []
        for parameter in dict.fromkeys(column.parameter for column in self.columns):
            mine = {(c.task, c.slope): place for place, c in enumerate(self.columns) if c.parameter == parameter}
            if not all(slope for _, slope in mine):
                found.append(Variable(parameter.name, "own", parameter, *_labelled(mine)))
            if any(slope for _, slope in mine):
                name = f"slope_{parameter.link_name}"
                found.append(Variable(name, "slope", parameter, *_labelled(mine, f"{parameter.name}_slope")))
        return found

    @cached_property
    def group_variables(self) -> list[Variable]:
        found, next_rho = [], self.rhos.start
        for own in self.participant_variables:
            parameter, name = own.parameter, own.parameter.link_name
            betas = {
                (self.columns[coefficient.column].task, coefficient.label(self.columns)): place
                for place, coefficient in enumerate(self.coefficients)
                if self.columns[coefficient.column].parameter == parameter
            }
            if own.kind == "own":
                prior = Prior("Normal", parameter.prior)
                found.append(Variable(f"mu_{name}", "mean", parameter, *_labelled(betas), prior))
            has_intercept = not all(term for _, term in betas)
            if any(term for _, term in betas) and (own.kind == "own" or not has_intercept):
                terms, prior = f"{parameter.name}_term", Prior("Normal", (0, parameter.prior[1] / 2))
                found.append(Variable(f"beta_{name}", "effect", parameter, *_labelled(betas, terms), prior))
            if not self.has_group:
                continue
            sigma = f"sigma_{name if own.kind == 'own' else own.name}"
            prior, places = Prior("HalfNormal", (round(parameter.spread_scale, 6),)), self.sigmas.start + own.places
            found.append(Variable(sigma, "spread", parameter, own.coords, places, prior, own.kind == "slope"))
            if own.kind == "own" and own.coords:
                prior = Prior("Uniform", (-1, 1))
                found.append(Variable(f"rho_{name}", "correlation", parameter, {}, np.array(next_rho), prior))
                next_rho += 1
        return found

    def shown_name(self, variable: Variable) -> str:
        """With one participant, a mean is that person's own parameter."""
        return variable.parameter.link_name if variable.kind == "mean" and not self.has_group else variable.name

    @cached_property
    def group_labels(self) -> dict[str, int]:
        return {name: place for variable in self.group_variables for name, place in variable.labelled_places().items()}

    @cached_property
    def column_labels(self) -> dict[str, int]:
        variables = self.participant_variables
        return {name: place for variable in variables for name, place in variable.labelled_places().items()}

    def labelled_theta(self, theta: np.ndarray) -> dict[str, np.ndarray]:
        """Each of the participants' parameters in natural units, along (..., participant)."""
        found = {}
        for name, place in self.column_labels.items():
            column, values = self.columns[place], theta[..., place, :]
            found[name] = values if column.slope else column.parameter.to_natural(values)
        return found

    def typical_group(self) -> np.ndarray:
        """A plausible group with no effects and no correlations."""
        group = np.zeros(self.group_size)
        for variable in self.group_variables:
            if variable.kind == "mean":
                group[variable.places] = variable.parameter.typical[0]
            elif variable.kind == "spread":
                group[variable.places] = variable.parameter.typical[1]
        return group

    def means(self, group: np.ndarray) -> np.ndarray:
        """X @ beta along (..., column, participant), for groups along (..., place)."""
        belongs = self.column_of_coefficient == np.arange(len(self.columns))[:, None]
        return (group[..., None, self.betas] * belongs) @ self.design

    def factor(self, group: np.ndarray) -> np.ndarray:
        """The Cholesky factor of Sigma."""
        factor = np.tile(np.eye(len(self.columns)), (*group.shape[:-1], 1, 1))
        for pair, (first, second) in enumerate(self.pairs):
            rho = group[..., self.rhos][..., pair]
            factor[..., second, first], factor[..., second, second] = rho, np.sqrt(1 - rho**2)
        return group[..., self.sigmas, None] * factor

    def theta(self, group: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Participants' parameters from their standard scores, along (..., column, participant)."""
        return self.means(group) + self.factor(group) @ z if self.has_group else self.means(group)

    def standard_scores(self, group: np.ndarray, theta: np.ndarray) -> np.ndarray:
        return np.linalg.solve(self.factor(group), theta - self.means(group))

    def draw(self, group: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self.theta(group, rng.standard_normal((len(self.columns), len(self.participants))))


def _labelled(places: dict[tuple[str, str], int], term_dimension: str = "") -> tuple[dict[str, list[str]], np.ndarray]:
    """Arrange places by task, if there are two, and by term, if a dimension is named for terms."""
    tasks = list(dict.fromkeys(task for task, _ in places))
    terms = list(dict.fromkeys(term for _, term in places if term)) if term_dimension else [""]
    grid = np.array([[places[task, term] for term in terms] for task in tasks])
    coords = ({"task": tasks} if len(tasks) > 1 else {}) | ({term_dimension: terms} if term_dimension else {})
    return coords, grid.reshape([len(labels) for labels in coords.values()])
