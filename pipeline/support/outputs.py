"""Writing results so that an interrupted run spoils nothing and nobody else's file is touched."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from .errors import InputError
from .messages import say

if TYPE_CHECKING:
    import pandas as pd

_PRIVATE = ".numerosity"
_MANIFEST = "manifest.json"
_FINISHED_MARK = "run.json"


@contextmanager
def results_folder(out: str | Path, kind: str, names: Iterable[str], *, add: bool = False) -> Iterator[Path]:
    """Yield an empty folder whose files move into `out` if the block succeeds, replacing the last run's.

    `kind` is the command, and `names` are the files that it will write, checked before any work is done.
    With `add`, the last run's other files stay.
    """
    out = Path(out)
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, and --out needs a folder.")
    private, was_there = out / _PRIVATE, out.exists()
    private.mkdir(parents=True, exist_ok=True)
    staging = private / "unfinished"
    with waiting_lock(private / "lock", f"Waiting for another run that is writing to {out}"):
        try:
            _finish_move(out)
            ours = _our_files(out, kind)
            _refuse_to_overwrite(out, names, ours)
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            yield staging
            written = [path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file()]
            _refuse_to_overwrite(out, written, ours)
            kept = set(ours) - set(written) if add else set()
            plan = {"kind": kind, "files": sorted({*written, *kept}), "outdated": sorted(set(ours) - kept)}
            write_json(plan, staging / _MANIFEST)
            for name in [*written, _MANIFEST]:
                _flush(staging / name)
            staging.rename(private / "finished")
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            # Also after Ctrl-C: a run that reached "finished" is whole and only has to move.
            _finish_move(out)
            if not was_there and not (private / _MANIFEST).exists():
                with suppress(OSError):
                    (private / "lock").unlink()
                    private.rmdir()
                    out.rmdir()


def complete_interrupted_move(out: Path) -> None:
    """Put in place the files of a run that was killed in the instant of moving them."""
    if (out / _PRIVATE / "finished").exists():
        with FileLock(out / _PRIVATE / "lock"):
            _finish_move(out)


@contextmanager
def waiting_lock(path: Path, message: str) -> Iterator[None]:
    """Hold a lock between processes, and say so if that means waiting."""
    lock = FileLock(path)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say(f"{message} ...")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path that becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_csv(table: "pd.DataFrame", target: Path | IO[str], *, simulated: bool = False) -> None:
    """Write a table whose text no spreadsheet will run as a formula, labelled if its data are simulated."""

    def as_text(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value

    text = table.select_dtypes(include=["object", "string", "category"])
    table = table.assign(**{name: text[name].astype(object).map(as_text) for name in text}).rename(columns=as_text)
    if simulated:
        table = table.assign(simulated=True)
    table.to_csv(target, index=False, lineterminator="\n")


def write_json(content: Any, path: Path) -> None:
    """Write strict JSON: NaN and infinity become null."""
    from pydantic_core import to_json

    path.write_bytes(to_json(content, indent=2, inf_nan_mode="null", fallback=lambda value: value.tolist()) + b"\n")


def _our_files(out: Path, kind: str) -> list[str]:
    if not (out / _PRIVATE / _MANIFEST).exists():
        return []
    manifest = json.loads((out / _PRIVATE / _MANIFEST).read_bytes())
    files = [name for name in _inside(out, manifest["files"]) if (out / name).exists()]
    if files and manifest["kind"] != kind:
        raise InputError(
            f"{out} holds the results of `{manifest['kind']}`. Choose another --out, or they would be lost."
        )
    return files


def _inside(out: Path, names: list[str]) -> list[str]:
    """A results folder may come from someone else, so its manifest cannot name files beyond it."""
    return [name for name in names if (out / name).parent.resolve().is_relative_to(out.resolve())]


def _refuse_to_overwrite(out: Path, names: Iterable[str], ours: list[str]) -> None:
    for name in names:
        if os.path.lexists(out / name) and name not in ours:
            raise InputError(f"{out / name} was not written by numerosity. Move it, or choose another --out.")


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _finish_move(out: Path) -> None:
    """Move a finished run into place. Every step can be repeated, and two runs' files never stand together."""
    finished = out / _PRIVATE / "finished"
    if (finished / _MANIFEST).exists():
        plan = json.loads((finished / _MANIFEST).read_bytes())
        if not (finished / "cleared").exists():
            for name in sorted(_inside(out, plan["outdated"]), key=lambda name: name != _FINISHED_MARK):
                (out / name).unlink(missing_ok=True)
                with suppress(OSError):
                    (out / name).parent.rmdir()
            (finished / "cleared").touch()
        for name in sorted(_inside(out, plan["files"]), key=lambda name: name == _FINISHED_MARK):
            if (finished / name).exists():
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                (finished / name).replace(out / name)
        (finished / _MANIFEST).replace(out / _PRIVATE / _MANIFEST)
    shutil.rmtree(finished, ignore_errors=True)


def results_folder_if_named(
    out: str | Path | None, kind: str, names: Iterable[str]
) -> AbstractContextManager[Path | None]:
    """`results_folder`, or None for a call from Python that writes nothing."""
    return results_folder(out, kind, names) if out else nullcontext()
