"""Commands that need no trials: `models`, `predict`, `precompute` and `simulate`."""

from typing import Any

import click

from ..analyses.options import PrecomputeOptions, PredictOptions, SimulateOptions
from ..registry.options import OwnCode
from .flags import flags_of
from .printing import print_table


@click.command("models")
@flags_of(OwnCode)
def models_command(**options: Any) -> None:
    """List the models that can be fitted."""
    from ..analyses.models import list_models

    print_table(list_models(**options))


@click.command("predict")
@flags_of(PredictOptions)
def predict_command(**options: Any) -> None:
    """Print the scene model's exact predictions, without guessing."""
    from ..analyses.predict import predict

    print_table(predict(**options))


@click.command("precompute")
@flags_of(PrecomputeOptions)
def precompute_command(**options: Any) -> None:
    """Build the cache of predictions, and print its files."""
    from ..analyses.predict import precompute

    for path in precompute(**options):
        click.echo(path)


@click.command("simulate")
@click.option("--out", required=True, type=click.Path(), metavar="FILE.csv", help="Where the trials go.")
@flags_of(SimulateOptions)
def simulate_command(**options: Any) -> None:
    """Simulate trials, with the true parameters beside them.

    EXPERIMENT is a published one (exp1, exp2, exp3) or a task (estimation, localization, discrimination, or
    your own).
    """
    from ..analyses.simulate import simulate

    simulate(**options)
