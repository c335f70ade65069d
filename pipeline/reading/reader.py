"""From tidy files or a DataFrame to trials."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from numerosity.options import DEFAULT_CELLS
from numerosity.reading.options import ReadOptions
from numerosity.reading.trials import STANDARD_COLUMNS, Trials

type Data = pd.DataFrame | Trials | str | Path | Sequence[str | Path]


def read_trials(
    data: Data,
    options: ReadOptions | None = None,
    *,
    cells: int | None = DEFAULT_CELLS,
    responses: Sequence[int] | None = None,
    covariates: Sequence[str] = (),
) -> Trials:
    if isinstance(data, Trials):
        return data
    by = options.by if options else None
    if isinstance(data, pd.DataFrame):
        table, sources = data, ["DataFrame"]
    else:
        sources = [str(path) for path in ([data] if isinstance(data, str | Path) else data)]
        table = pd.concat(pd.read_csv(path, dtype={"participant": str}) for path in sources)
    if "duration_ms" in table:
        table = table.assign(duration_s=table["duration_ms"] / 1000)
    if "response" in table:
        table = table.assign(response=table["response"].clip(upper=cells))
    used = [name for name in table if name in [*STANDARD_COLUMNS, *covariates, by]]
    return replace(Trials.of(table[used], "simulated" in table), sources=sources, by=by)
