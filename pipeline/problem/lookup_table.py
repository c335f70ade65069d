"""The table that a likelihood interpolates: only the outcomes that occur, adjacent at each node."""

import math

import numpy as np

from numerosity.models.kernels.choices import tabulate_pairs
from numerosity.models.kernels.compiling import CHANCES, callback
from numerosity.models.kernels.packing import Table
from numerosity.models.observers.observer import Observer, Predictions

from ..support.errors import InputError
from .options import ModelOptions
from .outcomes import Outcomes
from .scene_source import scene_source

_LARGEST_TABLE_BYTES = 3e9
_SPREAD_STEP = _ALPHA_STEP = 0.01


def build_table(observer: Observer, options: ModelOptions, outcomes: Outcomes, nearest: bool) -> Table:
    if observer.table is None:
        return _packed(np.zeros((1, 1, 1, 0), np.float32), [np.zeros(1)] * 3, 1.0, [0, 0], nearest)
    numerosities, scene = np.unique(outcomes.numerosity).tolist(), options.scene
    along_axes = observer.table.spread_axis, observer.table.alpha_axis
    held = [options.fix.get(parameter.name) if parameter else None for parameter in along_axes]
    if observer.table.size:
        *sizes, bounds = observer.table.size(scene, numerosities)
        sizes = [size if value is None else 1 for size, value in zip(sizes, held, strict=True)]
        _refuse_too_large((*sizes, bounds, len(outcomes.numerosity)), observer, options)
    parts: list[Predictions] = []
    bits = np.zeros(1)
    predictions = observer.table.predictions(scene_source(options.fix), scene, numerosities)
    for numerosity, whole in zip(numerosities, predictions, strict=True):
        part = _without_held_axes(whole, held, nearest)
        parts.append(part._replace(values=outcomes.read_predictions(numerosity, part.values)))
        bits = np.union1d(bits, part.bits)
        shape = (len(part.spreads), len(part.alphas), len(bits), len(outcomes.numerosity))
        _refuse_too_large(shape, observer, options)
    values, axes = np.empty(shape, np.float32), [part.spreads, part.alphas, bits]
    end = shape[-1]
    while parts:
        part = parts.pop()
        _resample(part, bits, values[..., end - part.values.shape[-1] : end])
        end -= part.values.shape[-1]
    if outcomes.pairs:
        values = _with_pairs(values, outcomes)
    slots = [observer.parameters.index(parameter) if parameter else 0 for parameter in along_axes]
    return _packed(values, axes, observer.table.bits_step, slots, nearest)


def _refuse_too_large(shape: tuple[int, ...], observer: Observer, options: ModelOptions) -> None:
    if (size := 4 * math.prod(shape)) <= _LARGEST_TABLE_BYTES:
        return
    assert observer.table
    axis = observer.table.alpha_axis
    hold = f"Hold {axis.name} at one value, as in --fix {axis.name}=0.3, or use" if axis and shape[1] > 1 else "Use"
    raise InputError(
        f"The {observer.name} model's table for these trials on {options.grid} cells would take about "
        f"{size / 1e9:.1f} GB, and the limit is {_LARGEST_TABLE_BYTES / 1e9:.0f} GB. {hold} fewer --cells, or --keep "
        "fewer numerosities."
    )


def _without_held_axes(part: Predictions, held: list[float | None], nearest: bool) -> Predictions:
    """Interpolate once along the axis of each fixed parameter, which then has one node."""
    values, axes = part.values, [part.spreads, part.alphas]
    for axis, (value, step) in enumerate(zip(held, (_SPREAD_STEP, _ALPHA_STEP), strict=True)):
        if value is None:
            continue
        nodes = axes[axis]
        position = np.interp(np.rint(value / step) * step if nearest else value, nodes, np.arange(len(nodes)))
        below, above = (values.take([end(position)], axis) for end in (math.floor, math.ceil))
        values, axes[axis] = below + np.float32(position % 1) * (above - below), np.zeros(1)
    return Predictions(axes[0], axes[1], part.bits, values)


def _with_pairs(values: np.ndarray, outcomes: Outcomes) -> np.ndarray:
    nodes, assumptions = values.reshape(-1, values.shape[-1]), outcomes.assumptions
    parts = [nodes[:, outcomes.kept]]
    for choice, pairs in outcomes.pairs:
        parts.append(np.empty((len(nodes), 2 * len(pairs)), np.float32))
        address, displays = callback(choice.chances, CHANCES, 0).address, np.empty((3, assumptions.cells))
        tabulate_pairs(address, nodes, pairs, assumptions.known_standard, displays, parts[-1])
    return np.hstack(parts).reshape(*values.shape[:-1], -1)


def _resample(part: Predictions, bits: np.ndarray, target: np.ndarray) -> None:
    """Put predictions on an axis that includes their own nodes, which changes none of their interpolated values."""
    inside = np.searchsorted(bits, part.bits[-1]) + 1
    target[:, :, inside:] = part.values[:, :, -1:]
    if inside == len(part.bits):
        target[:, :, :inside] = part.values
        return
    position = np.interp(bits[:inside], part.bits, np.arange(len(part.bits)))
    below = np.minimum(position.astype(int), len(part.bits) - 2)
    share = (position - below).astype(np.float32)[:, None]
    target[:, :, :inside] = part.values[:, :, below] * (1 - share) + part.values[:, :, below + 1] * share


def _packed(values: np.ndarray, axes: list[np.ndarray], bits_step: float, slots: list[int], nearest: bool) -> Table:
    steps = (_SPREAD_STEP, _ALPHA_STEP, float(bits_step))
    lattice = np.arange(max(round(axis[-1] / step) for axis, step in zip(axes, steps, strict=True)) + 2) + 0.5
    below = [
        np.clip(np.searchsorted(axis, lattice * step) - 1, 0, max(len(axis) - 2, 0))
        for axis, step in zip(axes, steps, strict=True)
    ]
    spread, alpha, bits = (math.prod(values.shape[axis + 1 :]) * (len(axes[axis]) > 1) for axis in range(3))
    return Table(
        values=values.ravel(),
        nodes=np.array([np.pad(axis, (0, max(map(len, axes)) - len(axis)), "edge") for axis in axes]),
        below=np.array(below),
        steps=steps,
        strides=(spread, alpha, bits),
        slots=(slots[0], slots[1]),
        nearest=nearest,
    )
