"""Which files are meant."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..support.errors import InputError
from ..support.wording import some
from .limits import limit_bytes
from .names import nearest

_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".json", ".jsonl")
# Hidden files, the locks of open workbooks, and a data set's paperwork.
_NOT_DATA = re.compile(r"\.|~\$|(read_?me|licen[cs]e)\b", re.IGNORECASE)


def find_files(paths: Iterable[str | Path]) -> tuple[list[Path], list[str]]:
    """The files to read, and the names of what was skipped in folders."""
    files: list[Path] = []
    skipped: list[str] = []
    for path in (Path(path).expanduser() for path in paths):
        if path.is_dir():
            entries = sorted(path.iterdir(), key=lambda entry: entry.name)
            if not any(map(_holds_data, entries)):
                raise InputError(
                    f"The folder {path} holds no file of trials ({', '.join(_SUFFIXES)}). "
                    "Folders inside it are not searched: name them too."
                )
            files += filter(_holds_data, entries)
            skipped += [entry.name + "/" * entry.is_dir() for entry in entries if not _holds_data(entry)]
        elif path.is_file():
            files.append(path)
        elif path.exists():
            raise InputError(f"{path} is not an ordinary file. Save the trials to a file first.")
        else:
            similar = nearest(path.name, (entry.name for entry in path.parent.glob("*")))
            hint = f" Did you mean {path.with_name(similar[0])}?" if similar else ""
            raise InputError(f"There is no file or folder {path}.{hint}")
    if not files:
        raise InputError("No files of trials were given.")
    _refuse_repeats(files)
    limit_bytes(sum(file.stat().st_size for file in files), some(files, 3))
    return files, skipped


def _holds_data(entry: Path) -> bool:
    return entry.suffix.lower() in _SUFFIXES and not _NOT_DATA.match(entry.name) and entry.is_file()


def _refuse_repeats(files: list[Path]) -> None:
    seen: set[Path] = set()
    for file in files:
        if file.resolve() in seen:
            raise InputError(f"{file} is given twice, which would count its trials twice.")
        seen.add(file.resolve())


def short_names(files: Sequence[Path]) -> dict[Path, str]:
    """Each file's name, with only as much of its folder as tells it from the others: folders hold people's names."""
    parts = {file: Path(os.path.abspath(file)).parts[1:] for file in files}
    endings = Counter(own[start:] for own in parts.values() for start in range(len(own)))
    return {
        file: "/".join(next((own[-n:] for n in range(1, len(own)) if endings[own[-n:]] == 1), own))
        for file, own in parts.items()
    }
