"""Users' own Python files."""

import runpy
from pathlib import Path

from ..support.errors import InputError


def defined_in[Record](path: str | Path, name: str, kind: type[Record]) -> Record:
    """Run a file, and return the record that it defines under this name."""
    record = runpy.run_path(str(path)).get(name)
    if not isinstance(record, kind):
        raise InputError(f"{path} must define {name} = {kind.__name__}(...).")
    return record
