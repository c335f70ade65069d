"""How to analyse enumeration trials."""

import numpy as np
from pydantic import Field, field_validator

from numerosity.models.enumeration.analysis import Settings
from numerosity.models.enumeration.link import Thresholds
from numerosity.options import Options, Texts, WholeNumbers

MOST_ANSWERS = 300


class ClmOptions(Options):
    thresholds: Thresholds = "fixed"
    numerosities: WholeNumbers | None = None
    responses: WholeNumbers | None = None
    pool: Texts = ()
    seed: int = Field(0, ge=0)

    @field_validator("pool")
    @classmethod
    def _poolable(cls, pool: tuple[str, ...]) -> tuple[str, ...]:
        if set(pool) - {"participants", "durations"}:
            raise ValueError("only participants and durations can be pooled")
        return pool

    @field_validator("responses")
    @classmethod
    def _a_choice(cls, responses: tuple[int, ...]) -> tuple[int, ...]:
        if not 2 <= len(set(responses)) <= MOST_ANSWERS:
            raise ValueError(f"list from 2 to {MOST_ANSWERS} answers")
        return responses

    @property
    def settings(self) -> Settings:
        tested, possible = (
            None if given is None else np.unique(given) for given in (self.numerosities, self.responses)
        )
        return Settings(self.thresholds, tested, possible, self.seed)
