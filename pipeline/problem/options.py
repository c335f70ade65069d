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
        "proportion", "Whether the scene model weighs its misses and false alarms as proportions or as counts."
    )
    prior_exponent: float = option(
        2.0, "How strongly the observer expects small numbers: a count c has the weight c^-exponent.", ge=-20, le=20
    )

    @property
    def scene(self) -> Scene:
        from numerosity.models.observers.scene_solver import Scene

        return Scene(self.grid, self.loss, self.prior_exponent)


class PublishedOptions(Options):
    published: bool = option(
        False,
        "Make the assumptions of Cheyette, Wu & Piantadosi (2024). Guesses favour small numbers, nothing is rounded, "
        "every spread between people has the prior HalfNormal(10), and only `exclude` leaves anyone out.",
    )


class AnswerOptions(ResponseOptions, SceneOptions, PublishedOptions):
    guess: Literal["range", "prior", "uniform"] | None = option(
        None,
        "Whether guessed estimates fall near the numerosities shown (`range`), favour small numbers (`prior`), or "
        "fall evenly on the possible answers (`uniform`). Unless given, it is `range`, or `prior` with `published`.",
    )
    known_standard: bool = option(False, "Assume that people know the second display's number, numerosity_2, exactly.")


class ObserverOptions(AnswerOptions):
    rounding: bool | None = option(
        None,
        "Whether the model allows for people rounding their estimates to a multiple of 5, 10 or 50. Unless given, it "
        "does if a display has 10 or more items, `responses` has no gaps and `published` is off.",
    )
    fix: NumberPairs = option(
        {}, "Hold a parameter at this value and do not estimate it, as in alpha=0.5.", "NAME=VALUE"
    )


class ModelChoice(Options):
    model: ModelName = option(
        "scene", "The model of perception: a name from `numerosity models`, or a file with your own observer.", "NAME"
    )


class ModelOptions(ObserverOptions, ModelChoice):
    guess_by_duration: bool = option(False, "Let the rate of guessing depend on exposure.")
    effect: Texts = option(
        (), "Let a parameter depend on columns of your file, as in 'a ~ load + group + age'.", "FORMULA"
    )
    prior: Annotated[TextPairs, AfterValidator(_written_in_full)] = option(
        {}, "Change a prior, as in 'mu_a=Normal(30, 10)'.", "NAME=PRIOR"
    )


class SeedOptions(Options):
    seed: int = option(
        1,
        "Starts the random numbers. The same seed, data and versions give the same results on one computer.",
        ge=0,
        lt=2**63,
    )


class SamplerOptions(SeedOptions):
    sampler: Literal["blocked", "nuts", "metropolis"] = option(
        "blocked", "How the fit is computed. `nuts` is a slow cross-check, and `metropolis` is the paper's method."
    )
    budget: int | None = option(
        None,
        "The most steps that each of the sampler's chains may take. Unless given, it is "
        + ", ".join(f"{steps:,} for {sampler}" for sampler, steps in DEFAULT_BUDGETS.items())
        + ".",
        ge=40,
    )

    @property
    def steps(self) -> int:
        return self.budget or DEFAULT_BUDGETS[self.sampler]


class SettingsFile(Options):
    settings: OptionalPath = option(
        None, "Read options from this file. Options that you also give directly take priority.", "FILE.toml"
    )
