"""Tables on standard output."""

import io
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd


def print_table(table: "pd.DataFrame", *, simulated: bool = False) -> None:
    from ..support.outputs import write_csv

    text = io.StringIO()
    write_csv(table, text, simulated=simulated)
    # As bytes, so that the file is UTF-8 whatever the terminal's encoding.
    click.echo(text.getvalue().encode(), nl=False)
