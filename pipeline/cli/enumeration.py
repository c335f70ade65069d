"""The `clm` command."""

import sys
import warnings
from typing import Any

import click

from ..analyses.options import ClmOptions
from ..support.errors import ConvergenceWarning
from .flags import data_argument, flags_of, out_option
from .printing import point_to_report


@click.command("clm")
@data_argument
@out_option
@flags_of(ClmOptions)
def clm_command(data: tuple[str, ...], out: str, **options: Any) -> None:
    """Estimate perceived numerosity, and test for one process or several.

    Fits Cate's cumulative link model to the estimation trials in DATA, one curve for each duration, and
    writes report.html, percepts.csv and clm.json.
    """
    from ..analyses.enumeration.run import clm

    # The result's own notes already say so, in the user's terms.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        found = clm(data, out, **options)
    point_to_report(out, has_groups=isinstance(found, dict))
    if not all(result.converged for result in (found.values() if isinstance(found, dict) else [found])):
        sys.exit(3)
