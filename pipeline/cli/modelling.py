"""Commands that need no trials: `models`, `predict`, `precompute` and `simulate`."""

from typing import Any

import click

import numerosity
from numerosity.cli import shared

_numerosities = click.option("--numerosities", metavar="1-15", help="A range or a list.  [default: 1-15]")


@click.command()
@shared.observer_option
def models() -> None:
    """List the models that can be fitted."""
    shared.print_table(numerosity.list_models())


@click.command()
@click.option("--bits", type=float, required=True, help="The information bound.")
@click.option("--alpha", type=float, required=True, help="The weight of misses against false alarms, from 0 to 1.")
@_numerosities
@shared.scene_options
def predict(**options: Any) -> None:
    """Print the scene model's exact predictions, without guessing."""
    shared.print_table(numerosity.predict(**options))


@click.command()
@_numerosities
@shared.scene_options
def precompute(**options: Any) -> None:
    """Build the cache of predictions, and print its files."""
    for path in numerosity.precompute(**options):
        click.echo(path)


@click.command()
@shared.experiment_argument
@click.option("--out", required=True, type=click.Path(), metavar="FILE.csv", help="Where the trials go.")
@shared.size_options
@shared.seed_option
@shared.design_options
@shared.model_options
def simulate(**options: Any) -> None:
    """Simulate trials, with the true parameters beside them.

    EXPERIMENT is a published one (exp1, exp2, exp3) or a task (estimation, localization, discrimination).
    """
    numerosity.simulate(**options)
