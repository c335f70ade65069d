"""A finished fit, whether just sampled or loaded from its folder."""

import json
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from numerosity.models.tasks.built_in import TASKS

from ..inference.convergence import LIMITS, Summary, other_failures
from ..problem.problem import Problem
from ..problem.settings import Settings
from ..reading.trials import Trials, one_row_a_trial
from ..registry.observers import is_built_in, registered_observer
from ..simulation.replies import draw_answers, expected_answers
from ..support.caution import Caution
from ..support.errors import InputError
from ..support.gallery import Destination
from ..support.notebook import Brief, Shown
from ..support.outputs import complete_interrupted_move
from ..support.wording import counted
from .cautions.finding import find_cautions
from .migration import in_current_terms, why_outdated
from .posterior import Posterior
from .storage import draws_of, read_trace, table_of

_NAMED_FAILURES = 8
_ON_THE_MODELS_SCALE = r"(mu|sigma|beta|difference)_|rho|reliability\["


class Fit(Shown):
    """A posterior with its trials and settings. `trace` is an ArviZ DataTree, and holds everything."""

    def __init__(self, trace: xr.DataTree, drawn: Posterior | None = None) -> None:
        self.trace, self._drawn = trace, drawn
        self.run: dict[str, Any] = json.loads(trace.attrs["run"])
        self._record = in_current_terms(self.run)
        self.settings = Settings.from_dict(self._record["settings"])
        self.summary = table_of(trace["summary"])
        self.participants = table_of(trace["participants"])
        self.truth: dict[str, Any] | None = json.loads(trace.attrs.get("truth", "null"))
        self.converged: bool = self.run["converged"]
        self.simulated: bool = self.run["simulated"]

    def _brief(self) -> Brief:
        run, summary = self.run, self.summary
        natural = summary[~summary["parameter"].str.match(_ON_THE_MODELS_SCALE)]
        table = (natural if len(natural) else summary)[["parameter", "mean", "lower", "upper"]]
        size = f"{counted(run['trials'], 'trial')} of {counted(run['participants'], 'participant')}"
        caption = "Estimates with 95% intervals. The rest are in .summary and .participants, and figures in .figures()."
        if table["mean"].isna().any():
            caption += " Where the mean is blank, the displays give only a bound."
        return Brief(
            f"The {run['model']} model, fitted to {size}",
            self.verdict if self.converged else "",
            table,
            caption,
            self.simulated,
            failure="" if self.converged else self.verdict,
            cautions=[*filter(None, [self.outdated]), *(each["text"] for each in self._record["cautions"])],
        )

    def write_page(self, destination: Destination) -> None:
        # The page is built on this class, so it is found by name, as the package's public functions are.
        import_module("numerosity.analyses.fit").write_report(self, destination)

    @cached_property
    def trials(self) -> Trials:
        accounts: dict[str, Any] = {name: table_of(self.trace[name]) for name in ("left_out", "changed")}
        accounts |= {name: self._record[name] for name in ("notes", "preparation")}
        accounts["cautions"] = [each for each in self._record["cautions"] if each["code"] in ("left_out", "reading")]
        return replace(Trials.of(table_of(self.trace["trials"]), self.simulated), **accounts)

    @property
    def outdated(self) -> str:
        """Why only the stored draws and tables can be used, or nothing."""
        return why_outdated(self.run, self.trials)

    @cached_property
    def problem(self) -> Problem:
        if self._drawn:
            return self._drawn.problem
        if self.outdated:
            raise InputError(self.outdated)
        # The priors are those stored, whatever later releases take as defaults.
        options = self.settings.model.model_copy(update={"prior": self.run["priors"]})
        problem = Problem.of(self.trials, options, registered_observer(self.run["model"]))
        own_code = [name for name in problem.tasks if name not in TASKS]
        own_code += [] if is_built_in(problem.observer) else [problem.observer.name]
        if own_code:
            last = self.trace.isel(chain=[-1], draw=[-1])
            total = problem.likelihood.by_participant(draws_of(last["posterior"], problem.population)[1]).sum()
            if not np.isclose(total, last["sample_stats/total_log_likelihood"].item(), rtol=1e-7):
                raise InputError(f"The code of {' or '.join(own_code)} has changed since this fit. Fit it again.")
        return problem

    @cached_property
    def drawn(self) -> Posterior:
        if self._drawn:
            return self._drawn
        group, theta = draws_of(self.trace["posterior"], self.problem.population)
        return Posterior(self.problem, group, theta, self._tables, self.run["seed"])

    @cached_property
    def cautions(self) -> list[Caution]:
        """The reasons for care, gravest first. A fit from before they were stored is checked now."""
        return self._record["cautions"] if "cautions" in self.run or self.outdated else find_cautions(self.drawn)

    @property
    def group(self) -> np.ndarray:
        """Along (chain, draw, place in the population's vector)."""
        return self.drawn.group

    @property
    def theta(self) -> np.ndarray:
        """On the link scale, along (chain, draw, column, participant)."""
        return self.drawn.theta

    def some_thetas(self, count: int) -> np.ndarray:
        return self.drawn.some_thetas(count)

    @property
    def _tables(self) -> Summary:
        return Summary(self.summary, self.participants)

    @property
    def diagnostics(self) -> pd.DataFrame:
        return self._tables.diagnosed

    @property
    def failures(self) -> pd.DataFrame:
        """The quantities that did not converge, worst first."""
        return self._tables.failures(LIMITS[self.run["sampler"]])

    @property
    def verdict(self) -> str:
        run, failures = self.run, self.failures
        figures = f"worst R-hat {run['max_r_hat']:.3f}, least ESS {min(run['min_ess_bulk'], run['min_ess_tail']):,.0f}"
        if self.converged:
            return f"Converged: {figures}."
        names = failures["parameter"] + (" of " + failures["participant"]).fillna("")
        listed = ", ".join(names[:_NAMED_FAILURES]) + (", ..." if len(names) > _NAMED_FAILURES else "")
        causes = f" {len(names):,} quantities miss the limits ({LIMITS[run['sampler']]}): {listed}." * bool(len(names))
        causes += "".join(f" {sentence}" for sentence in other_failures(run))
        spent = run["warm_up"] + run["draws"] * run["thinning"]
        remedy = f"a larger --budget than the {spent:,} steps a chain that were run"
        remedy = remedy if run["sampler"] == "blocked" else f"the default sampler, or {remedy}"
        return (
            f"Not converged: {figures}.{causes} Do not report these estimates. Try {remedy}. If the same parameters "
            "still fail, the trials may not determine them: hold one with --fix, or narrow its --prior."
        )

    def apart(self) -> Fit:
        """The same fit with a problem of its own, whose table is freed as soon as the copy is."""
        return Fit(self.trace, replace(self.drawn, problem=replace(self.problem)))

    def predict(self, draws: int = 200) -> pd.DataFrame:
        """The trials, with the posterior mean of the answer's `expected` value, and its `probability`."""
        table, thetas = self.trials.table, self.some_thetas(draws)
        expected = expected_answers(self.problem, table, thetas)
        likelihood = self.problem.likelihood
        probability = np.concatenate([values.mean(axis=0) for _, values in likelihood.by_row_in_parts(thetas)])
        table = table.rename(columns={name: f"{name}_as_given" for name in ("expected", "probability")})
        table = table.assign(expected=expected, probability=probability[likelihood.row_of_trial])
        return table.assign(simulated=True) if self.simulated else table

    def to_arviz(self, *, log_likelihood: bool = True, posterior_predictive: bool = True, thin: int = 1) -> xr.DataTree:
        """The trace with what ArviZ's LOO and predictive checks need: 10 bytes for each trial and draw."""
        trace = self.trace.isel(draw=slice(None, None, thin)).copy()
        if not (log_likelihood or posterior_predictive):
            return trace
        theta, table = self.theta[:, ::thin], self.trials.table
        coords = {name: trace["posterior"][name] for name in ("chain", "draw")}
        coords["trial"] = trace["observed_data"].trial
        if log_likelihood:
            rows = np.repeat(self.problem.likelihood.row_of_trial, table["count"])
            values = np.log(self.problem.likelihood.by_row(theta))[..., rows]
            trace["log_likelihood"] = xr.Dataset({"answer": (tuple(coords), values)}, coords)
        if posterior_predictive:
            rng, thetas = np.random.default_rng(self.run["seed"]), theta.reshape(-1, *theta.shape[2:])
            values = draw_answers(self.problem, one_row_a_trial(table), thetas, rng).reshape(*theta.shape[:2], -1)
            trace["posterior_predictive"] = xr.Dataset({"answer": (tuple(coords), values)}, coords)
        return trace

    def pymc_model(self) -> Any:
        """The PyMC model of this fit, whose free variables are those in `trace`."""
        from ..inference.stored_hierarchy import StoredHierarchy

        return StoredHierarchy(self.problem, nearest=self.run["sampler"] == "metropolis")


def load(path: str | Path) -> Fit:
    """Open a saved fit, from its folder or its trace.nc."""
    path = Path(path)
    if not path.is_file():
        complete_interrupted_move(path)
        path /= "trace.nc"
    return Fit(read_trace(path))


def converged_fit(fit: Fit | str | Path) -> Fit:
    """A fit that later analyses may build on."""
    loaded = fit if isinstance(fit, Fit) else load(fit)
    if not loaded.converged:
        name = f"The {loaded.run['model']} fit" if fit is loaded else f"The fit in {fit}"
        raise InputError(f"{name} did not converge, so nothing can rest on it. Fit it again with a larger --budget.")
    return loaded
