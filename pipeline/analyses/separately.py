"""`--by COLUMN`: a separate analysis for each value of a column."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from ..reading.trials import Trials
from ..support.messages import say


def for_each_group[Result](
    trials: Trials, out: str | Path | None, run: Callable[[Trials, Path | None], Result]
) -> dict[str, Result]:
    """Run an analysis on each value's trials, writing to a subfolder of `out` named after the value."""
    groups = trials.split()
    folded = [value.casefold() for value in groups]
    results = {}
    for value, part in groups.items():
        say(f"Group {value}: {part.n_trials:,} trials")
        name = re.sub(r"[^\w.-]", "_", value).strip(".")[:60]
        # Two values must never share a folder, also on disks that ignore letter case.
        if not name or name != value or folded.count(value.casefold()) > 1:
            name += "_" + hashlib.sha256(value.encode()).hexdigest()[:8]
        results[value] = run(part, None if out is None else Path(out) / name)
    return results
