"""Write the typed signatures and the page of options from the options' own descriptions. Run it with `make api`."""

import inspect
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

import numerosity
from numerosity.cli.flags import flag_help, flag_name, typed_default
from numerosity.cli.main import main as command_line

ROOT = Path(__file__).resolve().parent.parent
STUB, PAGE = ROOT / "pipeline/__init__.pyi", ROOT / "docs/options.md"
STUB_HEAD = """\
# Written by `make api` from the records of options. Edit those, not this.
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, Optional, overload

from numpy.typing import ArrayLike
from pandas import DataFrame
from xarray import Dataset

from .analyses.check import Check
from .analyses.compare.ranking import Comparison
from .analyses.enumeration.latent import Function
from .analyses.mle.aic import MleResult
from .analyses.studies.calibration import Calibration
from .analyses.studies.recovery import Recovery
from .reading.reader import Data
from .support.notebook import ResultTable
from .support.version import __version__ as __version__
"""
PAGE_HEAD = """\
<!-- Written by `make api` from the records of options. Edit those, not this. -->
# Options

Each table lists the options that the commands above it share. In Python and in a settings file, an option has the same
name with underscores, so `--prior-exponent 1` is `prior_exponent=1`, and `--no-report` is `report=False`. An option
marked with ... can be given several times.
"""


def options_of(function):
    return inspect.signature(inspect.unwrap(function)).parameters["options"].annotation


def type_as_text(annotation):
    if annotation is numerosity.psychophysics.__annotations__["parameters"]:
        return "ArrayLike"
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return re.sub(r"\b(\w+\.)+(?=[A-Z])", "", text)


def definition(name, signature, doc, by=None):
    """A function's stub. With `by`, it is the overload for calls with or without that option."""
    parameters, returns = [], type_as_text(signature.return_annotation)
    for parameter in signature.parameters.values():
        if by is not None and parameter.name == "by":
            parameter = parameter.replace(annotation=str if by else None, default=parameter.empty if by else None)
        parameters.append(parameter.replace(annotation=type_as_text(parameter.annotation)))
    if by is not None:
        returns = returns.split(" | ")[by]
    written = signature.replace(parameters=parameters, return_annotation=returns).format(max_width=1)
    written = re.sub(r"""(: |-> )(['"])(.*?)\2(?= =|,$|$)""", r"\1\3", written, flags=re.MULTILINE)
    body = textwrap.indent(f'"""{doc}\n"""', "    ")
    return "@overload\n" * (by is not None) + f"def {name}{written}:\n{body}\n"


def stub():
    imports, definitions = [], []
    for name in numerosity.__all__:
        public = getattr(numerosity, name)
        if "__signature__" not in vars(public):
            home = public.__module__
            home = home if home.startswith("numerosity.models") else home.removeprefix("numerosity")
            imports.append(f"from {home} import {name} as {name}\n")
            continue
        signature = inspect.signature(public)
        has_groups = "dict[" in type_as_text(signature.return_annotation)
        definitions += [
            definition(name, signature, public.__doc__, by) for by in ([False, True] if has_groups else [None])
        ]
    text = "".join([STUB_HEAD, *imports, f"__all__ = {sorted(numerosity.__all__)}\n", *definitions])
    for step in (["format"], ["check", "--fix", "--quiet"]):
        words = [sys.executable, "-m", "ruff", *step, "--stdin-filename", STUB]
        text = subprocess.run(words, input=text, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT).stdout
    return text


def page():
    commands_of_row = defaultdict(list)
    for name in ["fit", *(name for name in command_line.list_commands(None) if name not in ("fit", "analyze"))]:
        flags = {parameter.name: parameter for parameter in command_line.get_command(None, name).params}
        function = getattr(numerosity, "list_models" if name == "models" else name)
        for option, field in options_of(function).model_fields.items():
            if flags[option].param_type_name == "option":
                commands_of_row[row_of(option, field, flags[option])].append(name)
    tables = defaultdict(list)
    for row, commands in commands_of_row.items():
        tables[", ".join(f"`{name}`" for name in commands)].append(row)
    head = "| Option | Default | Meaning |\n|---|---|---|\n"
    return PAGE_HEAD + "".join(f"\n## {commands}\n\n{head}{''.join(rows)}" for commands, rows in tables.items())


def row_of(option, field, flag):
    choices = "\\|".join(getattr(flag.type, "choices", ()))
    value = "" if flag.is_flag else f" {flag.metavar or choices or 'N'}"
    shown = f"`{flag_name(option, field)}{value}`".replace("/--", "`, `--") + " ..." * flag.multiple
    return f"| {shown} | {typed_default(field)} | {flag_help(option, field)} |\n"


if __name__ == "__main__":
    STUB.write_text(stub())
    PAGE.write_text(page())
