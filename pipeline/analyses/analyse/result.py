"""What an analysis found."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ...problem.settings import Settings
from ...reading.trials import Trials
from ...results.fit import Fit, load
from ...support.caution import Caution
from ...support.notebook import Brief, Shown
from ...support.wording import in_a_sentence
from ..compare.aligning import aligned, for_each_trial
from ..compare.ranking import Comparison, rank
from ..describe.scoring import as_given
from ..describe.tables import detailed_table, participant_table
from .attempt import Attempt, best_of
from .effects import effects_under
from .measures import ESTIMATE, group_measures, one_row_a_participant, own_estimates, reliabilities
from .plan import FitPlan

_FEWEST_RUNNERS_UP, _MOST_RUNNERS_UP = 2, 3


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Shown):
    """The models that were fitted to some trials, their ranking, and the measures that follow.

    `fits` holds each converged fit by its model's name, best first. `not_ranked` gives the reason for every other.
    """

    trials: Trials
    conditions: tuple[str, ...]
    settings: Settings
    fits: dict[str, Fit]
    comparison: Comparison | None
    failed: dict[str, str]
    unsuited: dict[str, str]
    grids: dict[int, float]  # the score on each grid that was tried, if there was a choice
    top: int  # answers from here up were scored as one
    minutes_for_more: int  # the time to allow so that more models finish, or 0 if none ran out of it

    @property
    def simulated(self) -> bool:
        return self.trials.simulated

    @property
    def best(self) -> str | None:
        """The name of the model with the highest score, which others may be tied with."""
        return next(iter(self.fits), None)

    @property
    def ranking(self) -> pd.DataFrame:
        """The table of `compare`, best first."""
        return self.comparison.table if self.comparison else pd.DataFrame(columns=["model", "tied_with_best"])

    @property
    def not_ranked(self) -> dict[str, str]:
        return self.failed | self.unsuited

    @property
    def tied(self) -> list[str]:
        """The best model, and those that these trials cannot tell from it."""
        return self.ranking["model"][self.ranking["tied_with_best"].astype(bool)].tolist()

    @property
    def runners_up(self) -> list[str]:
        count = min(max(_FEWEST_RUNNERS_UP, len(self.tied) - 1), _MOST_RUNNERS_UP)
        return list(self.fits)[1 : 1 + count]

    @property
    def cautions(self) -> list[Caution]:
        """Those of the best model's fit."""
        return self.fits[self.best].cautions if self.best else self.trials.cautions

    @property
    def verdict(self) -> tuple[str, str]:
        """A headline, and what it rests on."""
        if not self.comparison:
            return "No model could be ranked", "None converged in the time and the steps that it had."
        if len(self.fits) == 1:
            return f"Only {self.best} could be ranked", "Nothing shows whether another model would predict better."
        headline, reason = self.comparison.verdict
        if self.failed:
            reason += (
                f" That leaves out {in_a_sentence(self.failed)}, which could not be ranked and may predict better."
            )
        return headline, reason

    def _brief(self) -> Brief:
        if not self.best:
            return Brief(*self.verdict, simulated=self.simulated, notes=self._reasons(self.not_ranked))
        main = self.estimates.query("is_main")
        return Brief(
            *self.verdict,
            table=main[["parameter", *ESTIMATE, "model"]],
            caption="The typical participant, with 95% intervals. More is in .ranking, .measures and .effects.",
            simulated=self.simulated,
            cautions=[caution["text"] for caution in self.cautions],
            notes=[f"In order of their scores: {', '.join(self.fits)}.", *self._reasons(self.failed)],
        )

    @staticmethod
    def _reasons(reasons: dict[str, str]) -> list[str]:
        return [f"{name} is not ranked. {reason}" for name, reason in reasons.items()]

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """The measures of the typical participant, each with its 95% interval and its model."""
        return group_measures(self.fits, self.tied)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """The differences between conditions, and the weights of cues, under the best model and the runners-up."""
        return effects_under({name: self.fits[name] for name in list(self.fits)[: 1 + len(self.runners_up)]})

    @cached_property
    def description(self) -> pd.DataFrame:
        """The table of `describe`."""
        return detailed_table(self.trials, self.conditions, self.settings.model.responses)

    @cached_property
    def measures(self) -> pd.DataFrame:
        """One row a participant: the models' measures, and then those that need no model."""
        plain = participant_table(self.trials, self.conditions, self.settings.model.responses).set_index("participant")
        if not self.best:
            return plain.reset_index()
        modelled = one_row_a_participant(self.own_estimates, self.best).reindex(plain.index)
        is_first = plain.columns.isin(["trials", *self.conditions])
        # A condition may be called `model`, say.
        plain = plain.rename(columns={name: as_given(name) for name in modelled})
        return pd.concat([plain.loc[:, is_first], modelled, plain.loc[:, ~is_first]], axis="columns").reset_index()

    @cached_property
    def reliability(self) -> pd.DataFrame:
        """How well each of the models' measures tells people apart. It takes several participants."""
        if not self.best or len(self.trials.participants) < 2:
            return pd.DataFrame(columns=["parameter", "model", "measure", "people", "reliability", "is_main"])
        return reliabilities(self.own_estimates, self.fits[self.best])

    @cached_property
    def own_estimates(self) -> pd.DataFrame:
        """The models' measures in `measures`, with a row for each participant and measure."""
        return own_estimates(self.fits, self.estimates)


def chosen_attempts(plan: FitPlan, attempts: Sequence[Attempt]) -> dict[str, Attempt]:
    """For each observer, its one attempt, or that on the best grid."""
    return {name: best_of([each for each in attempts if each.planned.name == name]) for name in plan.suited}


def conclude(
    trials: Trials,
    conditions: tuple[str, ...],
    settings: Settings,
    plan: FitPlan,
    attempts: Sequence[Attempt],
    minutes_for_more: int,
) -> Analysis:
    chosen = chosen_attempts(plan, attempts)
    comparison = _compare(chosen, plan.top, trials.simulated)
    folders = {name: chosen[name].folder for name in (comparison.table["model"] if comparison else ())}
    on_each_grid = [each for each in attempts if each.planned.name == plan.chooser]
    return Analysis(
        trials=trials,
        conditions=conditions,
        settings=settings,
        fits={name: load(folder) for name, folder in folders.items() if folder},
        comparison=comparison,
        failed={name: each.reason for name, each in chosen.items() if each.reason},
        unsuited=plan.unsuited,
        grids={each.planned.cells: each.elpd for each in on_each_grid if each.planned.cells},
        top=plan.top,
        minutes_for_more=minutes_for_more,
    )


def _compare(chosen: dict[str, Attempt], top: int, simulated: bool) -> Comparison | None:
    scored = {name: each.scores for name, each in chosen.items() if each.scores is not None}
    if not scored:
        return None
    trials = {name: chosen[name].planned.trials for name in scored}
    shared, orders = aligned(trials, top)
    return rank({name: for_each_trial(scored[name], trials[name], orders[name]) for name in scored}, shared, simulated)
