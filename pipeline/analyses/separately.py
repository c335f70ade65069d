"""`--by COLUMN`: a separate analysis for each value of a column."""

import hashlib
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from pathlib import Path

from ..reading.trials import Trials
from ..support.messages import say
from ..support.outputs import results_folder

# Windows keeps these for devices, whatever follows a dot.
_RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³])(\.|$)", re.IGNORECASE)
_LONGEST_NAME = 60


def for_each_group[Result](
    trials: Trials,
    out: str | Path | None,
    run: Callable[[Trials, Path | None], Result],
    kind: str,
    files: Sequence[str],
) -> dict[str, Result]:
    """Run the command `kind` on each value's trials, writing its `files` to a subfolder named after the value.

    The groups together replace the last run into `out`, so nothing older stands among them.
    """
    groups = trials.split()
    folders = {value: folder_name(value, groups) for value in groups}
    names = [f"{folder}/{file}" for folder in folders.values() for file in files]
    results = {}
    with results_folder(out, kind, names, groups=list(folders.values())) if out else nullcontext():
        for value, part in groups.items():
            say(f"Group {value}: {part.n_trials:,} trials")
            results[value] = run(part, Path(out) / folders[value] if out else None)
    return results


def folder_name(value: str, values: Collection[str]) -> str:
    name = re.sub(r"[^\w.-]", "_", value).strip(".")[:_LONGEST_NAME]
    if _RESERVED.match(name):
        name = f"_{name}"
    # Two values must never share a folder, also on disks that ignore letter case.
    if not name or name != value or sum(other.casefold() == value.casefold() for other in values) > 1:
        name += "_" + hashlib.sha256(value.encode()).hexdigest()[:8]
    return name
