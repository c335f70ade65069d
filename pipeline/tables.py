"""The table that a likelihood interpolates: only the outcomes that occur, adjacent at each node."""

import math

import numpy as np

from numerosity.cache import cached_sheets
from numerosity.errors import InputError
from numerosity.models.observer import Observer, Sheet
from numerosity.models.probability import Table, tabulate_pairs
from numerosity.models.scene import Scene
from numerosity.outcomes import Outcomes

_LARGEST_TABLE_BYTES = 3e9
_SPREAD_STEP = _ALPHA_STEP = 0.01


def build_table(observer: Observer, scene: Scene, outcomes: Outcomes, nearest: bool) -> Table:
    if observer.table is None:
        return _packed(np.zeros((1, 1, 1, 0), np.float32), [np.zeros(1)] * 3, 1.0, [], nearest)
    numerosities = np.unique(outcomes.numerosity).tolist()
    sheets: list[Sheet] = []
    bits = np.zeros(1)
    for numerosity, sheet in zip(numerosities, observer.table.sheets(cached_sheets, scene, numerosities), strict=True):
        sheets.append(sheet._replace(values=outcomes.read_sheet(numerosity, sheet.values)))
        bits = np.union1d(bits, sheet.bits)
        shape = (len(sheet.spreads), len(sheet.alphas), len(bits), len(outcomes.numerosity))
        if 4 * math.prod(shape) > _LARGEST_TABLE_BYTES:
            raise InputError(
                f"The {observer.name} model's table for these trials on {scene.cells} cells would pass the limit of "
                f"{_LARGEST_TABLE_BYTES / 1e9:.0f} GB. Use fewer --cells, or --keep fewer numerosities."
            )
    values, axes = np.empty(shape, np.float32), [sheet.spreads, sheet.alphas, bits]
    end = shape[-1]
    while sheets:
        sheet = sheets.pop()
        _resample(sheet, bits, values[..., end - sheet.values.shape[-1] : end])
        end -= sheet.values.shape[-1]
    if len(outcomes.pairs):
        values = _with_pairs(values, outcomes)
    return _packed(values, axes, observer.table.bits_step, [p.name for p in observer.parameters], nearest)


def _with_pairs(values: np.ndarray, outcomes: Outcomes) -> np.ndarray:
    nodes = values.reshape(-1, values.shape[-1])
    wins = np.empty((len(nodes), 2 * len(outcomes.pairs)), np.float32)
    tabulate_pairs(nodes, outcomes.pairs, outcomes.known_standard, np.empty((3, outcomes.cells)), wins)
    return np.hstack([nodes[:, outcomes.kept], wins]).reshape(*values.shape[:-1], -1)


def _resample(sheet: Sheet, bits: np.ndarray, target: np.ndarray) -> None:
    """Put a sheet on an axis that includes its own nodes, which changes none of its interpolated values."""
    inside = np.searchsorted(bits, sheet.bits[-1]) + 1
    target[:, :, inside:] = sheet.values[:, :, -1:]
    if inside == len(sheet.bits):
        target[:, :, :inside] = sheet.values
        return
    position = np.interp(bits[:inside], sheet.bits, np.arange(len(sheet.bits)))
    below = np.minimum(position.astype(int), len(sheet.bits) - 2)
    share = (position - below).astype(np.float32)[:, None]
    target[:, :, :inside] = sheet.values[:, :, below] * (1 - share) + sheet.values[:, :, below + 1] * share


def _packed(values: np.ndarray, axes: list[np.ndarray], bits_step: float, names: list[str], nearest: bool) -> Table:
    steps = np.array([_SPREAD_STEP, _ALPHA_STEP, bits_step])
    lattice = np.arange(max(round(axis[-1] / step) for axis, step in zip(axes, steps, strict=True)) + 2) + 0.5
    below = [
        np.clip(np.searchsorted(axis, lattice * step) - 1, 0, max(len(axis) - 2, 0))
        for axis, step in zip(axes, steps, strict=True)
    ]
    return Table(
        values=values.ravel(),
        nodes=np.array([np.pad(axis, (0, max(map(len, axes)) - len(axis)), "edge") for axis in axes]),
        below=np.array(below),
        steps=steps,
        strides=np.array([math.prod(values.shape[axis + 1 :]) * (len(axes[axis]) > 1) for axis in range(3)]),
        slots=np.array([names.index(name) if name in names else 0 for name in ("spread", "alpha")]),
        nearest=nearest,
    )
