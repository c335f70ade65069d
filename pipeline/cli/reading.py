"""The `check` command."""

from typing import Any

import click

from ..analyses.options import CheckOptions
from .flags import data_argument, flags_of
from .printing import print_table


@click.command("check")
@data_argument
@click.option("--tidy", is_flag=True, help="Write the trials as CSV to standard output.")
@flags_of(CheckOptions)
def check_command(data: tuple[str, ...], tidy: bool, **options: Any) -> None:
    """Show how files of trials are read.

    DATA are files or folders: CSV, TSV, xlsx, xls, Parquet or jsPsych JSON.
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
