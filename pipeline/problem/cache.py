"""The scene model's predictions, kept as NetCDF on a grid of information bound and alpha."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

import numpy as np
import xarray as xr

from numerosity.models.count_prior import count_prior
from numerosity.models.kernels.compiling import cache_folder, source_fingerprint
from numerosity.models.observers.observer import Predictions
from numerosity.models.observers.scene_nodes import (
    ALPHAS,
    STANDARD_NUMEROSITIES,
    bounds_of,
    bounds_of_all,
    is_large,
    solve_for_table,
)
from numerosity.models.observers.scene_solver import Percepts, Scene

from ..support.messages import progress, say
from ..support.netcdf import as_netcdf, load_mapped
from ..support.outputs import atomic_file, waiting_lock
from ..support.parallel import on_threads

_GRID = ("numerosity", "alpha", "bits")


def is_cached(scene: Scene, numerosity: int) -> bool:
    """Whether fits read it from a file. Any other is solved about as quickly as it would be read."""
    return not is_large(scene) and numerosity <= STANDARD_NUMEROSITIES


def read_cached(scene: Scene, numerosity: int) -> Predictions:
    table = _load_remembered(scene, _shard(scene, numerosity))
    # Past saturation nothing changes, and interpolation takes the edge.
    row, bits = table.sel(numerosity=numerosity), bounds_of(scene, numerosity)
    events = [row[name].values[:, : len(bits), None] for name in ("p_appear", "p_disappear")]
    values = np.concatenate([row.p_estimate.values[:, : len(bits)], *events], axis=2)
    return Predictions(np.zeros(1), ALPHAS, bits, values[None])


def build_missing(scene: Scene, numerosities: Sequence[int], *, verify: bool = False) -> list[Path]:
    """Make sure that the cache has files for these numerosities, and return their paths."""
    shards = list(dict.fromkeys(_shard(scene, numerosity) for numerosity in numerosities))
    missing = [shard for shard in shards if not _path(scene, shard).exists()]
    if missing:
        with progress(f"Computing the scene model's predictions on {scene.cells} cells (once)", once=True) as report:
            for done, shard in enumerate(missing):
                report(f"numerosity {shard[-1]} of {missing[-1][-1]}", done / len(missing))
                _load(scene, shard)
    for shard in shards if verify else []:
        _load(scene, shard)
    return [_path(scene, shard) for shard in shards]


def _shard(scene: Scene, numerosity: int) -> range:
    """The numerosities that share a file: 1 to 15 on small grids, and otherwise each alone."""
    if is_cached(scene, numerosity):
        return range(1, min(STANDARD_NUMEROSITIES, scene.cells) + 1)
    return range(numerosity, numerosity + 1)


def _key(scene: Scene, shard: range) -> str:
    code = [source_fingerprint(each.__module__) for each in (_solve, Scene, count_prior, is_large)]
    settings = (scene.cells, scene.loss, float(scene.prior_exponent), shard)
    return hashlib.sha256(repr((settings, code)).encode()).hexdigest()[:16]


def _path(scene: Scene, shard: range) -> Path:
    return cache_folder() / "tables" / f"scene_{scene.cells}cells_n{shard[0]}-{shard[-1]}_{_key(scene, shard)}.nc"


def _checksum(table: xr.Dataset) -> int:
    total = 0
    for name in sorted(map(str, table.variables)):
        total = zlib.crc32(np.ascontiguousarray(table[name].values).data, total)
    return total


def _read(scene: Scene, shard: range) -> xr.Dataset | None:
    try:
        table = load_mapped(_path(scene, shard), "p_estimate", (*_GRID, "estimate"))
        return table if (table.key, table.checksum) == (_key(scene, shard), _checksum(table)) else None
    except Exception:  # HDF5 reports damage through many kinds of error, and the remedy for each is to rebuild.
        return None


def _load(scene: Scene, shard: range) -> xr.Dataset:
    if (table := _read(scene, shard)) is not None:
        return table
    path = _path(scene, shard)
    path.parent.mkdir(parents=True, exist_ok=True)
    with waiting_lock(path.with_suffix(".lock"), "Waiting for another run that is computing the same predictions"):
        if (table := _read(scene, shard)) is not None:
            return table
        if path.exists():
            say(f"{path} is damaged, so it is being rebuilt.")
        for abandoned in path.parent.glob(f".{path.name}.*.part"):
            abandoned.unlink()
        table = _solve(scene, shard)
        table.attrs |= {"key": _key(scene, shard), "checksum": _checksum(table)}
        with atomic_file(path) as temporary:
            temporary.write_bytes(as_netcdf(xr.DataTree(table)))
    return table


@lru_cache(maxsize=1)
def _load_remembered(scene: Scene, shard: range) -> xr.Dataset:
    build_missing(scene, shard)
    return _load(scene, shard)


def _solve(scene: Scene, shard: range) -> xr.Dataset:
    bits = bounds_of_all(scene, shard)
    estimates = np.empty((len(shard), len(ALPHAS), len(bits), scene.cells), np.float32)
    rates = np.empty((4, *estimates.shape[:3]), np.float32)

    def solve(row: int) -> None:
        estimates[row], *rates[:, row] = solve_for_table(scene, shard[row], ALPHAS, bits)

    on_threads(solve, range(len(shard)))
    return xr.Dataset(
        {"p_estimate": ((*_GRID, "estimate"), estimates)}
        | {name: (_GRID, values) for name, values in zip(Percepts._fields[1:], rates, strict=True)},
        {"numerosity": list(shard), "alpha": ALPHAS, "bits": bits, "estimate": np.arange(1, scene.cells + 1)},
        {"title": "The scene model of Cheyette, Wu & Piantadosi (2024), without guessing", **asdict(scene)},
    )
