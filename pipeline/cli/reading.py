"""The `check` command, and the options of every command that reads trials."""

from collections.abc import Callable
from typing import Any

import click

from numerosity.cli.shared import print_table

data_argument = click.argument("data", nargs=-1, required=True, type=click.Path())

_READING_OPTIONS = [
    click.option("--column", multiple=True, metavar="NAME=YOURS", help="Which of your columns holds NAME."),
    click.option("--set", multiple=True, metavar="NAME=VALUE", help="One value for all trials: duration_ms=150."),
    click.option("--keep", multiple=True, metavar="TEST", help="Use only some rows: block=main, 'numerosity<=15'."),
    click.option("--no-header", is_flag=True, help="The files have no header; columns are then 1, 2, ..."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook that holds the trials."),
    click.option("--encoding", metavar="NAME", help="The files' text encoding, such as cp1251, if names look wrong."),
    click.option("--one-trial-per", metavar="COLUMN,COLUMN", help="Rows that agree in these columns are one trial."),
    click.option("--rows-are-trials", is_flag=True, help="Every row is a trial, even where rows seem to repeat one."),
    click.option("--allow-missing", is_flag=True, help="Go on although over 5% of trials have no response."),
    click.option(
        "--exclude",
        type=click.Choice(["none", "published", "auto"]),
        help="Apply the paper's exclusions and winsorizing; auto does so only for the authors' own files.",
    ),
    click.option("--by", metavar="COLUMN", help="A separate analysis for each value of this column."),
]


def reading_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add the fields of ReadOptions to a command."""
    for option in reversed(_READING_OPTIONS):
        command = option(command)
    return command


@click.command()
@data_argument
@click.option("--tidy", is_flag=True, help="Write the trials as CSV to standard output.")
@click.option("--cells", type=int, help="Cells in the grid.  [default: 49]")
@click.option("--responses", metavar="1-9", help="The answers that were possible: 1-9, or 10,20,30.")
@reading_options
def check(data: tuple[str, ...], tidy: bool, **options: Any) -> None:
    """Show how files of trials are read.

    DATA are files or folders: CSV, TSV, xlsx, xls, Parquet or jsPsych JSON.
    """
    import numerosity
    from numerosity.messages import say

    result = numerosity.check(data, **options)
    if not tidy:
        click.echo(str(result))
        return
    for note in result.trials.notes:
        say(note)
    print_table(result.tidy, simulated=result.trials.simulated)
