"""Commands that make and use hierarchical fits: `fit`, `report`, `compare` and `place`."""

import sys
import warnings
from typing import Any

import click

from ..analyses.options import FitOptions, PlaceOptions
from ..registry.options import OwnCode
from ..support.errors import ConvergenceWarning
from .flags import data_argument, flags_of, out_option
from .printing import print_table


@click.command("fit")
@click.argument("data", nargs=-1, type=click.Path())
@out_option
@flags_of(FitOptions)
def fit_command(data: tuple[str, ...], out: str, **options: Any) -> None:
    """Fit a hierarchical model to trials, and write a report.

    DATA are files or folders, which a settings file can name instead.
    """
    from ..analyses.fit import fit
    from ..support.messages import say

    warnings.simplefilter("ignore", ConvergenceWarning)
    result = fit(data, out, **options)
    fits = result if isinstance(result, dict) else {"": result}
    failed = {group: one for group, one in fits.items() if not one.converged}
    for group, one in failed.items():
        say(f"Group {group}: {one.verdict}" if group else one.verdict)
    sys.exit(3 if failed else 0)


@click.command("report")
@click.argument("folder", metavar="DIR", type=click.Path())
@flags_of(OwnCode)
def report_command(folder: str, **options: Any) -> None:
    """Write a fit's report again, from its trace.nc."""
    from ..analyses.fit import report

    report(folder, **options)


@click.command("compare")
@click.argument("fits", metavar="DIR...", nargs=-1, required=True, type=click.Path())
@click.option("--out", type=click.Path(), metavar="DIR", help="Also write tables and a report here.")
@flags_of(OwnCode)
def compare_command(fits: tuple[str, ...], out: str | None, **options: Any) -> None:
    """Rank fits of the same trials by leave-one-trial-out prediction."""
    from ..analyses.compare.run import compare

    result = compare(fits, out, **options)
    print_table(result.table, simulated=result.simulated)


@click.command("place")
@click.argument("group", metavar="DIR", type=click.Path())
@data_argument
@flags_of(PlaceOptions)
def place_command(group: str, data: tuple[str, ...], **options: Any) -> None:
    """Place a person, such as a patient, against a fitted group.

    DIR is the group's fit, and DATA are the person's own trials.
    """
    from ..analyses.place import place

    table = place(group, data, **options)
    print_table(table)
    sys.exit(0 if table["converged"].all() else 3)
