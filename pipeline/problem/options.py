"""The options that choose a model and its sampler."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator

from numerosity.models.priors import Prior

from ..reading.options import GridOptions, ResponseOptions
from ..registry.options import ModelName
from ..support.options import NumberPairs, OptionalPath, Options, TextPairs, Texts, option

if TYPE_CHECKING:
    from numerosity.models.observers.scene_solver import Scene

DEFAULT_BUDGETS = {"blocked": 300_000, "nuts": 3000, "metropolis": 50_000}


def _written_in_full(priors: dict[str, str]) -> dict[str, str]:
    return {name: str(Prior.parse(text)) for name, text in priors.items()}


class SceneOptions(GridOptions):
    loss: Literal["proportion", "absolute"] = option(
        "proportion", "Whether the scene model's loss counts the proportions of errors or their numbers."
    )
    prior_exponent: float = option(2.0, "A count c has a prior proportional to c^-exponent.", ge=-20, le=20)

    @property
    def scene(self) -> "Scene":
        from numerosity.models.observers.scene_solver import Scene

        return Scene(self.grid, self.loss, self.prior_exponent)


class PublishedOptions(Options):
    published: bool = option(
        False,
        "Make the paper's assumptions: guesses from the prior over counts, no rounding, HalfNormal(10) on every sigma, "
        "and nobody left out but by `exclude`.",
    )


class AnswerOptions(ResponseOptions, SceneOptions, PublishedOptions):
    guess: Literal["range", "prior", "uniform"] | None = option(
        None,
        "Whether guessed estimates fall about the numerosities shown (`range`), come from the prior over counts, or "
        "fall evenly on the possible answers. Unless given, it is `range`, or `prior` with `published`.",
    )
    known_standard: bool = option(False, "Take the second display, numerosity_2, as known exactly.")


class ObserverOptions(AnswerOptions):
    rounding: bool | None = option(
        None,
        "Whether estimates may be rounded to a multiple of 5, 10 or 50. Unless given, they may if a display has 10 or "
        "more items, `responses` has no gaps and `published` is off.",
    )
    fix: NumberPairs = option({}, "Hold a parameter at a value in natural units, as in alpha=0.5.", "NAME=VALUE")


class ModelChoice(Options):
    model: ModelName = option("scene", "A name from `numerosity models`, or a file with your own observer.", "NAME")


class ModelOptions(ObserverOptions, ModelChoice):
    guess_by_duration: bool = option(False, "Let the rate of guessing depend on exposure.")
    effect: Texts = option((), "Predict a parameter from your columns, as in 'a ~ load + group + age'.", "FORMULA")
    prior: Annotated[TextPairs, AfterValidator(_written_in_full)] = option(
        {}, "Change a prior, as in 'mu_a=Normal(30, 10)'.", "NAME=PRIOR"
    )


class SeedOptions(Options):
    seed: int = option(1, "The same seed, data and versions give the same results on one computer.", ge=0, lt=2**63)


class SamplerOptions(SeedOptions):
    sampler: Literal["blocked", "nuts", "metropolis"] = option(
        "blocked", "How to draw from the posterior: `nuts` is a slow cross-check, and `metropolis` the paper's recipe."
    )
    budget: int | None = option(
        None,
        "The most steps that a chain may take. Unless given, it is "
        + ", ".join(f"{steps:,} for {sampler}" for sampler, steps in DEFAULT_BUDGETS.items())
        + ".",
        ge=40,
    )

    @property
    def steps(self) -> int:
        return self.budget or DEFAULT_BUDGETS[self.sampler]


class SettingsFile(Options):
    settings: OptionalPath = option(None, "Read options from this file. Those given here win.", "FILE.toml")
