"""The files of a fit."""

from pathlib import Path

from ..support.outputs import write_csv, write_json
from .fit import Fit


def write_results(fit: Fit, folder: Path) -> None:
    """Write the trace, the tables and the record into an empty folder."""
    # Through memory, because HDF5 can crash the process when the disk fills under it.
    (folder / "trace.nc").write_bytes(fit.trace.to_netcdf(engine="h5netcdf"))
    for name, table in (("summary", fit.summary), ("participants", fit.participants)):
        labelled = table if fit.converged else table.assign(converged=False)
        write_csv(labelled, folder / f"{name}.csv", simulated=fit.simulated)
    lists = {"failed": fit.failures, "left_out": fit.trials.left_out, "changed": fit.trials.changed}
    write_json(fit.run | {name: rows.to_dict("records") for name, rows in lists.items()}, folder / "run.json")
