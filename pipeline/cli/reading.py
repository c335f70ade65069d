"""The commands that need no model: `check` and `describe`."""

from typing import Any

import click

from ..analyses.options import CheckOptions, DescribeOptions
from .flags import data_argument, flags_of
from .printing import print_table


@click.command("check")
@data_argument
@click.option("--tidy", is_flag=True, help="Write the trials as CSV to standard output.")
@flags_of(CheckOptions)
def check_command(data: tuple[str, ...], tidy: bool, **options: Any) -> None:
    """Show how files of trials are read.

    DATA are files or folders: CSV, TSV, xlsx, xls, ods, Parquet or jsPsych JSON.
    """
    from ..analyses.check import check
    from ..support.caution import say_cautions
    from ..support.messages import say

    result = check(data, **options)
    if not tidy:
        click.echo(str(result))
        return
    for note in result.trials.notes:
        say(note)
    say_cautions(result.trials.cautions)
    print_table(result.tidy, simulated=result.trials.simulated)


@click.command("describe")
@data_argument
@click.option("--out", type=click.Path(), metavar="FILE.csv", help="Where the table goes, if not to standard output.")
@flags_of(DescribeOptions)
def describe_command(data: tuple[str, ...], out: str | None, **options: Any) -> None:
    """Give measures that need no model, as CSV.

    Accuracy, signed error, the coefficient of variation and the rate of underestimation, for each participant,
    exposure, condition, and numerosity or ratio.
    """
    from ..analyses.describe.run import describe

    table = describe(data, out, **options)
    if out is None:
        print_table(table)
