"""Whether a trace is as it was written."""

import json
import zlib
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
import xarray as xr

from numerosity.models.population import label

CHECKSUMS = "checksums"


def add_checksums(trace: xr.DataTree) -> None:
    trace.attrs[CHECKSUMS] = json.dumps({group.path: _checksum(group) for group in trace.subtree})


def changed_groups(trace: xr.DataTree) -> list[str]:
    """Groups that were added later, such as ArviZ's, do not count."""
    stored = json.loads(trace.attrs[CHECKSUMS])
    return [path.strip("/") or "record" for path in {"/": 0} | stored if stored[path] != _checksum(trace[path])]


def _checksum(group: Any) -> int:
    total = 0
    for piece in _pieces(group.to_dataset(inherit=False)):
        total = zlib.crc32(piece, total)
    return total


def _pieces(group: xr.Dataset) -> Iterator[Any]:
    """A group's content, in a form that is the same before it is written and after it is read."""
    yield _attributes(group.attrs)
    for name in sorted(map(str, group.variables)):
        variable = group.variables[name]
        yield json.dumps([name, variable.dims, variable.shape]).encode() + _attributes(variable.attrs)
        values = variable.values
        if values.dtype.kind in "biuf":
            yield np.ascontiguousarray(values, "<f8").ravel().data
        else:
            yield "\0".join(values.ravel().tolist()).encode()


def _attributes(attributes: Mapping[Any, Any]) -> bytes:
    plain = {name: np.ravel(value).tolist() for name, value in attributes.items() if name != CHECKSUMS}
    return json.dumps(plain, sort_keys=True).encode()


def contradicted_groups(trace: Any) -> list[str]:
    """Format 1 has no checksums, but says most things twice."""
    run, trials, posterior = json.loads(trace.attrs["run"]), trace["trials"], trace["posterior"]
    totals = trace["sample_stats/total_log_likelihood"].values
    agrees = {
        "posterior": all(_agrees_with_summary(trace, variable) for variable in posterior.data_vars.values())
        and all(np.array_equal(posterior[name], np.arange(posterior.sizes[name])) for name in ("chain", "draw")),
        "sample_stats": np.isfinite(totals).all() and (totals.all() or not totals.any()),
        "trials": trials["count"].values.sum() == run["trials"] == trace["observed_data"].sizes["trial"]
        and set(trials["participant"].values) == set(trace["participants/participant"].values),
    }
    return [name for name, is_whole in agrees.items() if not is_whole]


def _agrees_with_summary(trace: Any, variable: xr.DataArray) -> bool:
    is_own = "participant" in variable.dims
    rows = trace["participants" if is_own else "summary"]
    others = [name for name in variable.dims if name not in ("chain", "draw", "participant")]
    for key in product(*(variable[name].values.tolist() for name in others)):
        draws = variable.sel(dict(zip(others, key, strict=True))).values.reshape(
            variable.shape[0] * variable.shape[1], -1
        )
        mine = rows["parameter"].values == label(str(variable.name), *key)
        stored = np.array([rows[name].values[mine] for name in ("mean", "sd")])
        found = np.array([draws.mean(axis=0), draws.std(axis=0, ddof=1)])
        if stored.shape != found.shape or not np.allclose(stored, found, rtol=1e-8, atol=1e-10):
            return False
    return True
