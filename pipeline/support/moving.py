"""Moving a finished run into its folder: all of it, or none."""

import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from .errors import InputError
from .manifest import MANIFEST, PRIVATE, Manifest, inside, read_manifest
from .messages import say

FINISHED = f"{PRIVATE}/finished"
_OLD, _CLEARED = ".old", ".cleared"
_LAST_TO_COME = "run.json"


def finish_move(out: Path) -> None:
    """Every step can be repeated, and two runs' files never stand together."""
    finished = out / FINISHED
    if plan := read_manifest(finished):
        try:
            _swap(out, plan)
        except OSError as error:
            _swap_back(out, plan)
            file = next((name for name in (error.filename2, error.filename) if name and PRIVATE not in str(name)), out)
            raise InputError(
                f"{file} cannot be replaced ({error.strerror or error}). If another program has it open, close it. "
                f"The earlier results are as they were, and the new ones are in {keep_beside(out, finished)}."
            ) from None
        _remove_empty_folders(out, plan.outdated)
    elif (finished / MANIFEST).exists():
        say(f"An interrupted run cannot be put in place. Its files are in {keep_beside(out, finished)}.")
    shutil.rmtree(finished, ignore_errors=True)


def keep_beside(out: Path, run: Path) -> Path:
    """Give a run that cannot move into `out` a new folder: beside it, or else inside it."""
    if plan := read_manifest(run):
        files = [name for name in inside(run, plan.files) if (run / name).exists()]
        plan.model_copy(update={"files": files, "outdated": []}).write(run / PRIVATE)
    out = out.resolve()
    try:
        kept = run.rename(_unused(out.parent, f"{out.name}-new"))
    except OSError:
        kept = run.rename(_unused(out, "new"))
    (kept / MANIFEST).unlink(missing_ok=True)
    return kept


def _unused(parent: Path, name: str) -> Path:
    paths = (parent / (f"{name}-{number}" if number > 1 else name) for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _swap(out: Path, plan: Manifest) -> None:
    finished = out / FINISHED
    if not (finished / _CLEARED).exists():
        # Old files are set aside and not deleted, so that all can return if one of them is locked.
        for name in sorted(inside(out, plan.outdated), key=lambda name: not name.endswith(_LAST_TO_COME)):
            _rename(out / name, _aside(out, plan, name))
        (finished / _CLEARED).touch()
    for name in sorted(inside(out, plan.files), key=lambda name: name.endswith(_LAST_TO_COME)):
        if (finished / name).exists():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (finished / name).replace(out / name)
    (finished / MANIFEST).replace(out / PRIVATE / MANIFEST)


def _swap_back(out: Path, plan: Manifest) -> None:
    finished = out / FINISHED
    if (finished / _CLEARED).exists():
        for name in inside(out, plan.files):
            if not (finished / name).exists():
                _rename(out / name, finished / name)
        _remove_empty_folders(out, plan.files)
        (finished / _CLEARED).unlink()
    for name in sorted(inside(out, plan.outdated), key=lambda name: name.endswith(_LAST_TO_COME)):
        _rename(_aside(out, plan, name), out / name)
    with suppress(OSError):
        (finished / _OLD).rmdir()


def _aside(out: Path, plan: Manifest, name: str) -> Path:
    return out / FINISHED / _OLD / f"{plan.outdated.index(name)}-{Path(name).name}"


def _rename(file: Path, target: Path) -> None:
    if file.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        file.rename(target)


def _remove_empty_folders(out: Path, names: list[str]) -> None:
    for name in inside(out, names):
        for folder in Path(name).parents[:-1]:
            with suppress(OSError):
                (out / folder).rmdir()
