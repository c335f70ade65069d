"""Everything that determines a fit, and the TOML file that holds it."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import AfterValidator, Field

from numerosity.errors import InputError, unknown
from numerosity.models.parameters import Prior
from numerosity.options import DEFAULT_CELLS, MOST_CELLS, Options, Pairs, Texts, WholeNumbers
from numerosity.reading.options import ReadOptions


class SceneOptions(Options):
    cells: int | None = Field(default=None, ge=2, le=MOST_CELLS)
    loss: Literal["proportion", "absolute"] = "proportion"
    prior_exponent: float = Field(default=2.0, ge=-20, le=20)

    @property
    def grid(self) -> int:
        return self.cells or DEFAULT_CELLS

    @property
    def scene(self) -> Any:
        from numerosity.models.scene import Scene

        return Scene(self.grid, self.loss, self.prior_exponent)


class ModelOptions(SceneOptions):
    model: str = "scene"
    guess: Literal["prior", "uniform"] = "prior"
    guess_by_duration: bool = False
    responses: Annotated[WholeNumbers, AfterValidator(lambda given: tuple(sorted(set(given))))] = ()
    known_standard: bool = False
    fix: Pairs[float] = Field(default_factory=dict)
    effect: Texts = ()
    prior: Pairs[Annotated[str, AfterValidator(lambda text: str(Prior.parse(text)))]] = Field(default_factory=dict)


class SamplerOptions(Options):
    sampler: Literal["blocked", "nuts", "metropolis"] = "blocked"
    seed: int = Field(default=1, ge=0, lt=2**63)
    budget: int | None = Field(default=None, ge=40)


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
            if option == "model" and not isinstance(value, str | None):
                from numerosity.registry import name_of

                value = name_of(value)
            section, kind = sections[home[option]], _SECTIONS[home[option]]
            if value is None or (isinstance(value, tuple) and not value):
                continue
            if isinstance(section.get(option), dict):
                value = section[option] | getattr(kind.of(**{option: value}), option)
            section[option] = value
        checked: dict[str, Any] = {name: kind.of(**sections[name]) for name, kind in _SECTIONS.items()}
        return cls(**checked, files=tuple(files))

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
