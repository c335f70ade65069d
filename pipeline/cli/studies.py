"""Simulation studies of hierarchical fits: `calibrate` and `design`."""

from typing import Any

import click

import numerosity
from numerosity.cli import shared


@click.command()
@shared.experiment_argument
@shared.out_option
@click.option("--fits", default=200, show_default=True, help="How many experiments to simulate and fit.")
@click.option("--count-twice", is_flag=True, help="Spoil the likelihood on purpose, to see a failure.")
@shared.size_options
@shared.design_options
@shared.model_options
@shared.sampler_options
@shared.study_options
def calibrate(**options: Any) -> None:
    """Check by simulation that intervals hold the truth as often as they claim.

    EXPERIMENT is as for `simulate`, with 20 participants by default.
    """
    shared.print_table(numerosity.calibrate(**options).table, simulated=True)


@click.command()
@shared.experiment_argument
@shared.out_option
@click.option("--participants", metavar="10,20,40", help="The sizes of group to try.  [default: 20]")
@click.option("--repeats", metavar="1,2,4", help="The trials of each stimulus to try, for each person.")
@click.option("--fits", default=50, show_default=True, help="How many experiments to simulate at each size.")
@shared.design_options
@shared.model_options
@shared.sampler_options
@shared.study_options
def design(**options: Any) -> None:
    """Find the precision and power of an experiment before running it.

    EXPERIMENT is as for `simulate`. State an effect like this:

    \b
    --within load=high,low --effect 'a ~ load' --truth beta_a=4
    """
    shared.print_table(numerosity.design(**options))
