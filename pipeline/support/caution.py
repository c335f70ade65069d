"""A reason for care. It is made once, with the result; the terminal, run.json, Python and the page only show it."""

from collections.abc import Iterable
from typing import Literal, TypedDict

from .messages import say

type Code = Literal[
    "misfit", "omitted_effect", "left_out", "reading", "saturated", "extrapolated", "prior", "unreliable"
]

HEADLINES: dict[Code, str] = {
    "misfit": "The model misses the data",
    "omitted_effect": "An effect is missing from the model",
    "left_out": "Not everyone is included",
    "reading": "Check the trials",
    "saturated": "Some estimates are only bounds",
    "extrapolated": "Beyond what was observed",
    "prior": "The priors matter",
    "unreliable": "People's own estimates are not reliable",
}


class Caution(TypedDict):
    code: Code
    text: str


def gravest_first(cautions: Iterable[Caution]) -> list[Caution]:
    return sorted(cautions, key=lambda caution: list(HEADLINES).index(caution["code"]))


def say_cautions(cautions: Iterable[Caution]) -> None:
    for caution in cautions:
        say(f"Caution ({caution['code']}): {caution['text']}")
