"""Whether people's own estimates can be told apart."""

from collections.abc import Iterator

from ...support.caution import Caution
from ..posterior import Posterior
from ..summary import reliabilities

LEAST_RELIABILITY = 0.7


def unreliable(posterior: Posterior) -> Iterator[Caution]:
    if not posterior.problem.population.has_group:
        return
    found = reliabilities(posterior.problem, posterior.summary.participants)
    found = found.drop([each.name for each in posterior.problem.free if each.is_nuisance], errors="ignore")
    shown = found[found < LEAST_RELIABILITY].clip(upper=LEAST_RELIABILITY - 0.01)
    if low := [f"{name} ({value:.2f})" for name, value in shown.items()]:
        yield Caution(
            code="unreliable",
            text=f"The reliability of each person's estimate is under {LEAST_RELIABILITY} for {', '.join(low)}. The "
            "group's values stand, but do not rank people by these, or correlate them with other measures.",
        )
