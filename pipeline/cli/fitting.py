"""Commands that make and use hierarchical fits: `fit`, `report`, `compare` and `place`."""

import sys
import warnings
from typing import Any

import click

import numerosity
from numerosity.cli import shared
from numerosity.cli.reading import data_argument, reading_options
from numerosity.errors import ConvergenceWarning


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """Leave out flags that were not typed, so that a settings file's values stand."""
    return {name: value for name, value in options.items() if value is not False}


@click.command()
@click.argument("data", nargs=-1, type=click.Path())
@shared.out_option
@shared.model_options
@shared.sampler_options
@shared.seed_option
@click.option("--no-report", is_flag=True, help="Write the results without report.html.")
@reading_options
def fit(data: tuple[str, ...], out: str, no_report: bool, **options: Any) -> None:
    """Fit a hierarchical model to trials, and write a report.

    DATA are files or folders, which a settings file can name instead.
    """
    from numerosity.messages import say

    warnings.simplefilter("ignore", ConvergenceWarning)
    result = numerosity.fit(data, out, report=not no_report, **_given(options))
    fits = result if isinstance(result, dict) else {"": result}
    failed = {group: one for group, one in fits.items() if not one.converged}
    for group, one in failed.items():
        say(f"Group {group}: {one.verdict}" if group else one.verdict)
    sys.exit(3 if failed else 0)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path())
@shared.observer_option
def report(folder: str) -> None:
    """Write a fit's report again, from its trace.nc."""
    numerosity.report(folder)


@click.command()
@click.argument("fits", metavar="DIR...", nargs=-1, required=True, type=click.Path())
@click.option("--out", type=click.Path(), metavar="DIR", help="Also write tables and a report here.")
@shared.observer_option
def compare(fits: tuple[str, ...], out: str | None) -> None:
    """Rank fits of the same trials by leave-one-trial-out prediction."""
    result = numerosity.compare(fits, out)
    shared.print_table(result.table, simulated=result.simulated)


@click.command()
@click.argument("group", metavar="DIR", type=click.Path())
@data_argument
@shared.seed_option
@shared.observer_option
@reading_options
def place(group: str, data: tuple[str, ...], **options: Any) -> None:
    """Place a person, such as a patient, against a fitted group.

    DIR is the group's fit, and DATA are the person's own trials.
    """
    table = numerosity.place(group, data, **_given(options))
    shared.print_table(table)
    sys.exit(0 if table["converged"].all() else 3)
