"""The report of a fit, in reading order."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from ..inference.convergence import LIMITS
from ..problem.problem import Problem
from ..results import cautions, quantities, sensitivity
from ..results.fit import Fit
from ..support.page import Page, write_page
from . import chains, estimates, people, predictive_checks
from .methods import methods_text, references

_MOST_MISSED_SHARE = 0.15


def write_fit_page(fit: Fit, folder: Path, add_further: Callable[[Page, Problem], None]) -> None:
    """`add_further` may add sections after those on the data."""
    problem = fit.problem
    title = f"The {problem.observer.name} model fitted to {' and '.join(fit.trials.tasks)}"
    with write_page(folder, title, simulated=fit.simulated) as page:
        _add_verdict(page, fit)
        for note in (note for note in fit.trials.notes if note.startswith("Warning")):
            page.verdict("Check the trials", note)
        page.heading("Estimates")
        estimates.add_estimates(page, fit)
        if quantities.contrasts(problem, fit.group[:1]):
            page.heading("Differences")
            estimates.add_contrasts(page, fit)
        page.heading("What the trials do not tell")
        page.items(cautions.uninformed(fit) or ["Nothing stands out: the trials narrow every parameter."])
        page.heading("Data against the model")
        _warn_of_misfit(page, *predictive_checks.add_predictive_checks(page, fit))
        estimates.add_capacity(page, fit)
        add_further(page, problem)
        if problem.population.has_group:
            page.heading("Participants")
            people.add_participants(page, fit)
        if fit.truth:
            page.heading("Truth against estimate")
            people.add_truth(page, fit, fit.truth)
        page.heading("Sensitivity to the priors")
        _add_sensitivity(page, fit)
        page.heading("Convergence in detail")
        chains.add_diagnostics(page, fit)
        page.heading("The trials")
        _add_trials(page, fit)
        page.heading("Methods")
        page.text(methods_text(fit))
        page.items(references(fit))


def _add_verdict(page: Page, fit: Fit) -> None:
    if not fit.converged:
        page.verdict("The fit did not converge", fit.verdict, "bad")
        return
    page.verdict(
        "The fit converged",
        f"The {fit.run['chains']} chains agree on every parameter, each participant's included "
        f"({LIMITS[fit.run['sampler']]}). {fit.verdict.removeprefix('Converged: ').replace('worst', 'Worst', 1)} "
        "That makes the numbers reliable as a summary of this model; whether the model suits the data is shown below.",
        "good",
    )


def _warn_of_misfit(page: Page, misses: int, total: int) -> None:
    """A green box about convergence must not stand alone above a model that is plainly wrong."""
    if misses > 3 + _MOST_MISSED_SHARE * total:
        text = f"Under Data against the model, {predictive_checks.describe_misses(misses, total)} "
        page.verdict("The model misses the data", text + "Read its parameters with care, and compare other models.")
        page.parts.insert(1, page.parts.pop())


def _add_sensitivity(page: Page, fit: Fit) -> None:
    table = sensitivity.prior_sensitivity(fit)
    moved = table.loc[table[["wider", "narrower"]].abs().max(axis=1) > sensitivity.NOTABLE_SHIFT, "parameter"]
    if len(moved):
        page.text(f"These depend on the priors, so report them with their priors: {', '.join(moved)}.")
    elif table["reliable"].all():
        page.text(f"No posterior mean moves by more than {sensitivity.NOTABLE_SHIFT} sd when the priors are changed.")
    if not table["reliable"].all():
        page.text(
            "The priors matter too much for these shifts to be accurate. Refit with other priors to see by how much."
        )
    page.table(
        pd.DataFrame(
            {"Parameter": table["parameter"]}
            | {f"{name.capitalize()} priors": table[name].map("{:+.2f}".format) for name in ("wider", "narrower")}
        ),
        "Shift of each posterior mean, in posterior sd, when every prior's density is raised "
        "to the power 1/2 (wider) or 2 (narrower)",
        folded=not len(moved),
    )


def _add_trials(page: Page, fit: Fit) -> None:
    trials = fit.trials
    sizes = trials.table.groupby("participant")["count"].sum()
    each = f"{sizes.min():,}" if sizes.min() == sizes.max() else f"{sizes.min():,} to {sizes.max():,}"
    page.items(
        [
            f"{trials.n_trials:,} trials" + f" from {len(sizes):,} participants, {each} each" * (len(sizes) > 1) + ".",
            *trials.notes,
        ]
    )
    for rows, caption in ((trials.left_out, "Rows left out"), (trials.changed, "Rows whose values were changed")):
        if len(rows):
            # A report is passed around, and a full path would name its author's folders.
            named = rows.assign(file=[Path(file).name for file in rows["file"]])
            page.table(named, f"{caption}; run.json lists them all", folded=True, most_rows=200)
