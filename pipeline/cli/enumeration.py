"""The `clm` command."""

import sys
import warnings
from typing import Any

import click

from numerosity.cli.reading import data_argument, reading_options
from numerosity.cli.shared import out_option
from numerosity.errors import ConvergenceWarning


@click.command()
@data_argument
@out_option
@click.option(
    "--thresholds",
    type=click.Choice(["fixed", "equidistant", "flexible"]),
    help="Where one answer gives way to the next; fixed is midway. The test is the same for all.  [default: fixed]",
)
@click.option("--numerosities", metavar="1-8", help="Test only these numerosities.  [default: all]")
@click.option("--responses", metavar="1-9", help="The answers that were possible: 1-9, or 10,20,30.")
@click.option(
    "--pool",
    multiple=True,
    type=click.Choice(["participants", "durations"]),
    help="Ignore the differences between these. Pooling people who differ gives false alarms.",
)
@click.option("--seed", type=int, help="The seed of the p-value's random draws.  [default: 0]")
@reading_options
def clm(data: tuple[str, ...], out: str, **options: Any) -> None:
    """Estimate perceived numerosity, and test for one process or several.

    Fits Cate's cumulative link model to the estimation trials in DATA, one curve for each duration, and
    writes report.html, percepts.csv and clm.json.
    """
    import numerosity
    from numerosity.messages import say

    # The result's own notes already say so, in the user's terms.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        found = numerosity.clm(data, out, **options)
    say(f"Open report.html in {'each folder of ' if isinstance(found, dict) else ''}{out}")
    if not all(result.converged for result in (found.values() if isinstance(found, dict) else [found])):
        sys.exit(3)
