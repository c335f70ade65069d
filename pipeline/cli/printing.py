"""What commands print: tables on standard output, and where their report is."""

import io
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd


def print_table(table: pd.DataFrame, *, simulated: bool = False) -> None:
    from ..support.outputs import write_csv

    text = io.StringIO()
    write_csv(table, text, simulated=simulated)
    # As bytes, so that the file is UTF-8 whatever the terminal's encoding.
    click.echo(text.getvalue().encode(), nl=False)


def point_to_report(out: str, *, has_groups: bool = False) -> None:
    from ..support.messages import say

    say(f"Open report.html in each folder of {out}" if has_groups else f"Open report.html in {out}")
