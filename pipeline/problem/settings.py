"""Everything that determines a fit, and the TOML file that holds it."""

import os
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import tomli_w

from ..reading.options import ReadOptions
from ..support.errors import InputError, unknown
from ..support.options import Options
from .options import ModelOptions, SamplerOptions

_SECTIONS: dict[str, type[Options]] = {"data": ReadOptions, "model": ModelOptions, "sampler": SamplerOptions}


@dataclass(frozen=True)
class Settings:
    data: ReadOptions = field(default_factory=ReadOptions)
    model: ModelOptions = field(default_factory=ModelOptions)
    sampler: SamplerOptions = field(default_factory=SamplerOptions)
    files: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: str | Path | None = None, **options: Any) -> Self:
        """Read a settings file, if one is named, and lay the options over it."""
        sections = _read_file(Path(settings)) if settings else {name: {} for name in _SECTIONS}
        files = sections["data"].pop("files", ())
        home = {option: name for name, kind in _SECTIONS.items() for option in kind.model_fields}
        for option, value in options.items():
            if option not in home:
                raise unknown("option", option, home)
            section, kind = sections[home[option]], _SECTIONS[home[option]]
            if value is None or (isinstance(value, tuple) and not value):
                continue
            if isinstance(section.get(option), dict):
                value = section[option] | getattr(kind.of(**{option: value}), option)
            section[option] = value
        checked: dict[str, Any] = {name: kind.of(**sections[name]) for name, kind in _SECTIONS.items()}
        return cls(**checked, files=tuple(files))

    @classmethod
    def among(cls, options: Options, *, leaving_out: Collection[str] = ()) -> Self:
        """The settings among a command's options: those that were given, over those of its settings file."""
        names = {"settings", *(name for kind in _SECTIONS.values() for name in kind.model_fields)}
        return cls.of(**{name: getattr(options, name) for name in names & options.model_fields_set - {*leaving_out}})

    @classmethod
    def from_dict(cls, sections: dict[str, dict[str, Any]]) -> Self:
        return cls.of(**sections["data"], **sections["model"], **sections["sampler"])

    def as_dict(self) -> dict[str, dict[str, Any]]:
        return {name: getattr(self, name).model_dump(mode="json", exclude_none=True) for name in _SECTIONS}

    def as_toml(self, files: Sequence[str | Path], folder: Path) -> str:
        """The file that repeats a run when kept in `folder`."""
        sections = self.as_dict()
        sections["data"] = {"files": [_relative(file, folder) for file in files]} | sections["data"]
        sections["priors"] = sections["model"].pop("prior")
        if self.model.model.endswith(".py"):
            sections["model"]["model"] = _relative(self.model.model, folder)
        return "# Repeat this run: numerosity fit --settings THIS_FILE --out FOLDER\n\n" + tomli_w.dumps(sections)


def _relative(path: str | Path, folder: Path) -> str:
    path, folder = Path(path).resolve(), folder.resolve()
    return (Path(os.path.relpath(path, folder)) if path.anchor == folder.anchor else path).as_posix()


def _read_file(path: Path) -> dict[str, dict[str, Any]]:
    """The sections of a settings file, with its paths taken from the file's own folder."""
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
        for name, section in content.items():
            if name not in (*_SECTIONS, "priors") or not isinstance(section, dict):
                raise unknown("section", name, [f"[{known}]" for known in (*_SECTIONS, "priors")])
        sections = {name: content.get(name, {}) for name in _SECTIONS}
        if "priors" in content:
            sections["model"]["prior"] = content["priors"]
        files = sections["data"].pop("files", [])
        for name, kind in _SECTIONS.items():
            checked = kind.of(**sections[name])
            sections[name] = {option: getattr(checked, option) for option in sections[name]}
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
    listed = files if isinstance(files, list) else [files]
    sections["data"]["files"] = [str((path.parent / str(file)).resolve()) for file in listed]
    if sections["model"].get("model", "").endswith(".py"):
        sections["model"]["model"] = str(path.parent / sections["model"]["model"])
    return sections
