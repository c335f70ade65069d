"""The list of the files that numerosity wrote in a results folder. It never touches any other."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from pydantic import BaseModel

from .errors import InputError

PRIVATE = ".numerosity"
MANIFEST = "manifest.json"
LOCK = "lock"


class Manifest(BaseModel, defer_build=True):
    kind: str  # the command
    files: list[str]
    outdated: list[str] = []  # the files of the run before
    groups: list[str] = []  # the subfolders of a run with --by, each with a manifest of its own
    is_group: bool = False

    def write(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        (folder / MANIFEST).write_text(self.model_dump_json(indent=2), encoding="utf-8")


def read_manifest(folder: Path) -> Manifest | None:
    """None if it is missing or damaged."""
    try:
        return Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except FileNotFoundError, NotADirectoryError, ValueError:
        return None


def files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def inside(out: Path, names: Iterable[str]) -> list[str]:
    """A results folder may come from someone else, so its manifest cannot name files beyond it."""
    return [name for name in names if "\0" not in name and (out / name).parent.resolve().is_relative_to(out.resolve())]


def replaceable_files(out: Path, kind: str, groups: Collection[str] = ()) -> list[str]:
    """The files of the last run into `out`, and those in the subfolders that this run's `groups` will take."""
    last = read_manifest(out / PRIVATE) or Manifest(kind=kind, files=[])
    files = [name for name in last.files if not any(name.startswith(f"{group}/") for group in last.groups)]
    for group in inside(out, {*last.groups, *groups}):
        own = read_manifest(out / group / PRIVATE)
        # A group's folder that was since given to another run is no longer the last run's.
        if own and (own.is_group or group in groups):
            its_kind = own.kind if own.is_group and group in last.groups else kind
            found = [*replaceable_files(out / group, its_kind), f"{PRIVATE}/{MANIFEST}", f"{PRIVATE}/{LOCK}"]
            files += [f"{group}/{name}" for name in found]
    files = [name for name in inside(out, files) if os.path.isfile(out / name)]
    if files and last.kind != kind:
        raise InputError(f"{out} holds the results of `{last.kind}`. Choose another --out, or they would be lost.")
    return files


def refuse_to_overwrite(out: Path, names: Iterable[str], ours: Collection[str]) -> None:
    for name in names:
        folders = [folder.as_posix() for folder in Path(name).parents[:-1]]
        taken = [each for each in folders if (out / each).is_file() or not inside(out, [f"{each}/file"])]
        taken += [name] if os.path.lexists(out / name) else []
        for clash in (out / each for each in taken if each not in ours):
            if (clash.parent / PRIVATE / MANIFEST).exists() and not read_manifest(clash.parent / PRIVATE):
                raise InputError(
                    f"The list of numerosity's files in {clash.parent} is damaged, so {clash.name} may be yours, and "
                    "stays as it is. Move or delete the old results, or choose another --out."
                )
            raise InputError(f"{clash} was not written by numerosity. Move it, or choose another --out.")
