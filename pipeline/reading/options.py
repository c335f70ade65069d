"""How to read trials."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_validator

from numerosity.options import Options, Pairs, Texts


def _joined(value: Any) -> Any:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else value


class ReadOptions(Options):
    column: Pairs[str] = {}  # noqa: RUF012 (pydantic copies defaults)
    set: Pairs[str] = {}  # noqa: RUF012
    keep: Texts = ()
    no_header: bool = False
    sheet: str | None = None
    encoding: str | None = None
    one_trial_per: Annotated[str | None, BeforeValidator(_joined)] = None
    rows_are_trials: bool = False
    allow_missing: bool = False
    exclude: Literal["none", "published", "auto"] = "none"
    by: str | None = None

    @model_validator(mode="after")
    def _one_meaning_of_a_row(self) -> Self:
        if self.one_trial_per and self.rows_are_trials:
            raise ValueError("--one-trial-per and --rows-are-trials are opposites: give only one")
        return self
