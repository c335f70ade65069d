"""The files of a fit."""

from pathlib import Path

from ..support.outputs import write_csv, write_json
from .fit import Fit
from .storage import write_trace


def write_results(fit: Fit, folder: Path) -> None:
    """Write the trace, the tables and the record into an empty folder."""
    write_trace(fit.trace, folder / "trace.nc")
    for name, table in (("summary", fit.summary), ("participants", fit.participants)):
        labelled = table if fit.converged else table.assign(converged=False)
        write_csv(labelled, folder / f"{name}.csv", simulated=fit.simulated)
    lists = {"failed": fit.failures, "left_out": fit.trials.left_out, "changed": fit.trials.changed}
    write_json(fit.run | {name: rows.to_dict("records") for name, rows in lists.items()}, folder / "run.json")
