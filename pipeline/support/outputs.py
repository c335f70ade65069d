"""Writing results so that an interrupted run spoils nothing and nobody else's file is touched."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from .errors import InputError
from .manifest import LOCK, MANIFEST, PRIVATE, Manifest, files_in, read_manifest, refuse_to_overwrite, replaceable_files
from .messages import say
from .moving import FINISHED, finish_move, keep_beside

if TYPE_CHECKING:
    import pandas as pd

# While a run with --by is under way, where each group's folder is being built.
_group_stagings: ContextVar[dict[Path, Path] | None] = ContextVar("group_stagings", default=None)


@contextmanager
def results_folder(
    out: str | Path, kind: str, names: Iterable[str], *, add: bool = False, groups: Sequence[str] = ()
) -> Iterator[Path]:
    """Yield an empty folder whose files move into `out` if the block succeeds, replacing the last run's.

    `kind` is the command, and `names` are the files that it will write, checked before any work is done.
    With `add`, the last run's other files stay. `groups` are subfolders that the block opens as results folders of
    their own, and that all move at its end.
    """
    out = Path(out)
    if staging := (_group_stagings.get() or {}).get(out):
        staging.mkdir()
        yield staging
        Manifest(kind=kind, files=files_in(staging), is_group=True).write(staging / PRIVATE)
        return
    with _held(out) as staging:
        ours = replaceable_files(out, kind, groups)
        refuse_to_overwrite(out, names, ours)
        token = _group_stagings.set({out / group: staging / group for group in groups})
        try:
            yield staging
        finally:
            _group_stagings.reset(token)
        written = files_in(staging)
        kept = set(ours) - set(written) if add else set()
        plan = (add and read_manifest(out / PRIVATE)) or Manifest(kind=kind, files=[], groups=list(groups))
        plan.kind, plan.files, plan.outdated = kind, sorted({*written, *kept}), sorted(set(ours) - kept)
        plan.write(staging)
        for name in [*written, MANIFEST]:
            _flush(staging / name)
        try:
            refuse_to_overwrite(out, written, ours)
        except InputError as error:
            raise InputError(f"{error} The new results are in {keep_beside(out, staging)}.") from None
        staging.rename(out / FINISHED)


@contextmanager
def _held(out: Path) -> Iterator[Path]:
    """Keep other runs out of a folder, and yield an empty one inside it."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, and --out needs a folder.")
    private, was_there = out / PRIVATE, out.exists()
    private.mkdir(parents=True, exist_ok=True)
    staging = private / "unfinished"
    with waiting_lock(private / LOCK, f"Waiting for another run that is writing to {out}"):
        try:
            finish_move(out)
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            # Also after Ctrl-C: a run that reached "finished" is whole and only has to move.
            finish_move(out)
            if not was_there and not (private / MANIFEST).exists():
                with suppress(OSError):
                    (private / LOCK).unlink()
                    private.rmdir()
                    out.rmdir()


def complete_interrupted_move(out: Path) -> None:
    """Put in place the files of a run that was killed in the instant of moving them, or of which `out` is a group."""
    for folder in (out.parent, out):
        if (folder / FINISHED).exists():
            with FileLock(folder / PRIVATE / LOCK):
                finish_move(folder)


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


def write_csv(table: pd.DataFrame, target: Path | IO[str], *, simulated: bool = False) -> None:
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


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def results_folder_if_named(
    out: str | Path | None, kind: str, names: Iterable[str]
) -> AbstractContextManager[Path | None]:
    """`results_folder`, or None for a call from Python that writes nothing."""
    return results_folder(out, kind, names) if out else nullcontext()
