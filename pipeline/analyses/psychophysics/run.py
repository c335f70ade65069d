"""`psychophysics` and `discrimination_curves`."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from numerosity.models.observers.built_in import OBSERVERS
from numerosity.models.observers.observer import SUBITIZING_LIMIT, Viewing
from numerosity.models.observers.scene_solver import Percepts, Scene
from numerosity.models.observers.subitizing import subitizing, subitizing_ceiling

from ...problem.scene_source import SceneSource
from ...reading.limits import MOST_ITEMS
from ...results.fit import Fit
from ...support.errors import InputError
from ...support.signatures import takes_options
from ..options import PsychophysicsOptions, TwoDisplayOptions
from .subjects import Subjects, find_subjects


@takes_options()
def psychophysics(fit: Fit | None = None, *, options: PsychophysicsOptions, **parameters: ArrayLike) -> xr.Dataset:
    """What a model predicts for each numerosity, for given parameters or for the draws of a fit.

    Without a fit, name the parameters, as in `psychophysics(bits=[16, 24], alpha=0.3)`; a list becomes a dimension.
    `pg` is 0 and nothing is rounded unless `pg` or `rounding` is given, and guesses come from the prior over counts.

    With a fit, a named parameter replaces the fitted one, so `pg=0, rounding=False` leaves only perception.

    The result holds `p_response`, `mean_estimate`, `estimate_bias`, `sd`, `cv`, `p_exact`, and the `subitizing_limit`
    of a model that has one. The last response stands for all above it. The scene models add `p_appear`, `p_disappear`
    and, without guessing or rounding, `subitizing_range` and `acuity`: the mean cv of the numerosities asked for that
    are above the range. Given parameters of the scene model, without `pg`, `rounding` or `responses`, are solved
    exactly and add `miss_rate` and `false_alarm_rate`; the rest is interpolated, as in fits. `slots` gives only
    `p_appear`, `p_disappear` and its capacity `K`.
    """
    subjects = find_subjects(fit, options, parameters)
    axes = {"numerosity": _counts(options.numerosities, subjects.largest_display)}
    axes |= _duration_axis(options.durations_ms, subjects)
    subjects.refuse_too_many(subjects.options.grid * len(_stimuli(axes)))
    values, observer, scene = subjects.values, subjects.observer, subjects.options.scene
    if observer.table and not observer.gives_counts:
        capacity = {observer.table.measure.name: _capacity(subjects, axes)} if observer.needs_durations else {}
        return _labelled(xr.Dataset(_events(subjects, axes) | capacity), subjects)
    is_exact = (
        fit is None
        and not subjects.options.rounding
        and observer.name == OBSERVERS["scene"].name
        and not options.responses
    )
    has_habits = bool(values["pg"].ndim or values["pg"] > 0 or subjects.options.rounding)
    unmixed = subjects.without_habits()
    if not observer.has_cells:
        return _labelled(with_summaries(_responses(subjects, axes)).assign(_subitizing_limit(subjects, axes)), subjects)
    bits = _capacity(subjects, axes)
    if is_exact:
        percepts = solve_exactly(scene, axes["numerosity"], bits, values["alpha"])
    else:
        percepts = _responses(unmixed, axes)
    found = with_summaries(_responses(subjects, axes) if has_habits else percepts)
    largest = subitizing_ceiling(scene, axes["numerosity"][-1])
    found["subitizing_range"], found["subitizing_limit"] = xr.apply_ufunc(
        partial(subitizing, SceneSource(), scene, largest=largest),
        bits,
        values["alpha"],
        output_core_dims=[[], []],
    )
    cv = with_summaries(percepts)["cv"] if has_habits else found["cv"]
    found["acuity"] = cv.where(found["numerosity"] > found["subitizing_range"]).mean("numerosity")
    return _labelled(found.assign(bits=bits) if observer.needs_durations else found, subjects)


@takes_options()
def discrimination_curves(fit: Fit | None = None, *, options: TwoDisplayOptions, **parameters: ArrayLike) -> xr.Dataset:
    """How a model compares a first display of each numerosity with a second, the standard.

    The result holds `p_first`, of choosing the first as the larger, and `p_correct`, which is missing for equal
    displays. Between counts, a tie is a coin toss. `bias` is 0 unless given or fitted. Parameters are named
    as in `psychophysics`.
    """
    subjects = find_subjects(fit, options, parameters)
    most = MOST_ITEMS if subjects.observer.comparison else subjects.largest_display
    axes = {"numerosity": _counts(options.numerosities, most), "standard": _counts(options.standards, most)}
    axes |= _duration_axis(options.durations_ms, subjects)
    stimuli = _stimuli(axes).rename(columns={"standard": "numerosity_2"})
    subjects.refuse_too_many(2 * len(stimuli))
    if options.standard_ms:
        stimuli["duration_2_s"] = _duration_axis((options.standard_ms,), subjects)["duration_ms"][0] / 1000
    first = _along(subjects.probabilities("discrimination", stimuli).sel(answer=1, drop=True), axes)
    excess = first["numerosity"] - first["standard"]
    correct = first.where(excess > 0, 1 - first).where(excess != 0)
    return _labelled(xr.Dataset({"p_first": first, "p_correct": correct}), subjects)


def with_summaries(responses: xr.Dataset) -> xr.Dataset:
    """Add the summaries of `p_response`."""
    p, response, shown = responses["p_response"], responses["response"], responses["numerosity"]
    mean = xr.dot(p, response, dim="response")
    sd = xr.dot(p, (response - mean) ** 2, dim="response") ** 0.5
    exact = xr.dot(p, response == shown, dim="response")
    return responses.assign(mean_estimate=mean, estimate_bias=mean - shown, sd=sd, cv=sd / mean, p_exact=exact)


def solve_exactly(scene: Scene, numerosities: Any, bits: xr.DataArray, alpha: xr.DataArray) -> xr.Dataset:
    """The scene model without guessing and without the cache."""
    bits, alpha = xr.broadcast(bits, alpha)
    flat_bits, flat_alpha = bits.values.ravel(), alpha.values.ravel()
    found = [np.empty((bits.size, len(numerosities), size)) for size in (scene.cells, 1, 1, 1, 1)]
    for value in np.unique(flat_alpha):
        mine = flat_alpha == value
        for place, numerosity in enumerate(numerosities):
            for target, solved in zip(found, scene.solve(numerosity, value, flat_bits[mine]), strict=True):
                target[mine, place] = solved.reshape(mine.sum(), -1)
    dims, shape = (*bits.dims, "numerosity"), (*bits.shape, len(numerosities))
    return xr.Dataset(
        {"p_response": ((*dims, "response"), found[0].reshape(*shape, -1))}
        | {name: (dims, rates.reshape(shape)) for name, rates in zip(Percepts._fields[1:], found[1:], strict=True)},
        {**bits.coords, "numerosity": list(numerosities), "response": np.arange(1, scene.cells + 1)},
    )


def _responses(subjects: Subjects, axes: dict[str, Any]) -> xr.Dataset:
    responses = _along(subjects.probabilities("estimation", _stimuli(axes)), axes).rename(answer="response")
    return xr.Dataset({"p_response": responses} | _events(subjects, axes))


def _events(subjects: Subjects, axes: dict[str, Any]) -> dict[str, xr.DataArray]:
    found = {}
    for change in subjects.observer.table.events if subjects.observer.table else ():
        answers = subjects.probabilities("localization", _stimuli(axes).assign(change=change))
        found[f"p_{change}"] = _along(answers.sel(answer=1, drop=True), axes)
    return found


def _subitizing_limit(subjects: Subjects, axes: dict[str, Any]) -> dict[str, xr.DataArray]:
    """Nothing, for an observer that has none."""
    names = [parameter.name for parameter in subjects.observer.parameters]
    like, *_ = arrays = xr.broadcast(*(subjects.values[name] for name in names))
    values, limits = {name: array.values for name, array in zip(names, arrays, strict=True)}, []
    for duration in axes.get("duration_ms", [1000]):
        viewing = Viewing(duration / 1000, axes["numerosity"][-1], subjects.options.scene, SceneSource())
        measures = subjects.observer.measures(values, viewing)
        if SUBITIZING_LIMIT not in measures:
            return {}
        limits.append(like.copy(data=measures[SUBITIZING_LIMIT]))
    return {SUBITIZING_LIMIT.name: xr.concat(limits, "duration_ms") if "duration_ms" in axes else limits[0]}


def _capacity(subjects: Subjects, axes: dict[str, Any]) -> xr.DataArray:
    seconds = xr.Dataset(coords=axes).get("duration_ms", 1000) / 1000
    return xr.DataArray(subjects.observer.capacity(subjects.values, seconds))


def _counts(given: tuple[int, ...], most: int) -> list[int]:
    counts = sorted(set(given))
    if not counts or counts[0] < 1 or counts[-1] > most:
        raise InputError(f"Numerosities go from 1 to {most:,} here. On a grid, they must be below the number of cells.")
    return counts


def _duration_axis(given: tuple[float, ...], subjects: Subjects) -> dict[str, list[Any]]:
    if not subjects.observer.needs_durations:
        if given:
            raise InputError("These parameters say nothing about exposure, so no duration can be given.")
        return {}
    return {"duration_ms": sorted(set(given or subjects.durations_ms))}


def _stimuli(axes: dict[str, Any]) -> pd.DataFrame:
    table = pd.MultiIndex.from_product(list(axes.values()), names=list(axes)).to_frame(index=False)
    return table.assign(duration_s=table.pop("duration_ms") / 1000) if "duration_ms" in axes else table


def _along(array: xr.DataArray, axes: dict[str, Any]) -> xr.DataArray:
    """Unfold the stimuli into their axes."""
    unfolded = array.variable.unstack(stimulus={name: len(values) for name, values in axes.items()})
    return xr.DataArray(unfolded, {**array.coords, **axes})


def _labelled(found: xr.Dataset, subjects: Subjects) -> xr.Dataset:
    last = [name for name in ("duration_ms", "standard", "numerosity", "response") if name in found.dims]
    attrs = {"model": subjects.observer.name, "cells": subjects.options.grid} | subjects.attrs
    return found.transpose(..., *last).assign_attrs(attrs)
