"""The commands that repeat the paper's analyses: `mle`, `recover` and `reproduce`."""

import sys
import warnings
from typing import Any

import click

from ..analyses.options import MleOptions, RecoverOptions, ReproduceOptions
from ..support.errors import ConvergenceWarning
from .flags import data_argument, flags_of, out_option
from .printing import point_to_report, print_table


@click.command("mle")
@data_argument
@out_option
@flags_of(MleOptions)
def mle_command(data: tuple[str, ...], out: str, **options: Any) -> None:
    """Fit each participant by maximum likelihood, and compare models by AIC.

    Without --model, these are the paper's: the scene model with alpha free and fixed at 0.5 and, for estimation,
    weber and weber-time, each with guessing (fair) and without (as published). Prints the summed AIC, and writes
    participants.csv, aic.csv and report.html.
    """
    import pandas as pd

    from ..analyses.mle.run import mle

    found = mle(data, out, **options)
    if isinstance(found, dict):
        table = pd.concat({value: result.aic for value, result in found.items()}, names=["group"])
        print_table(table.reset_index("group").round(2), simulated=any(result.simulated for result in found.values()))
    else:
        print_table(found.aic.round(2), simulated=found.simulated)
    point_to_report(out, has_groups=isinstance(found, dict))


@click.command("recover")
@out_option
@flags_of(RecoverOptions)
def recover_command(out: str, **options: Any) -> None:
    """Repeat the supplement's study of parameter recovery.

    Simulates people with known a, k and alpha on Experiment 3's trials, and estimates them from each task alone.
    Prints the correlations of true and recovered values, and writes report.html.
    """
    from ..analyses.studies.recover import recover

    print_table(recover(out, **options).summary.round(3), simulated=True)
    point_to_report(out)


@click.command("reproduce")
@out_option
@click.option("--data", multiple=True, type=click.Path(), metavar="FILE...", help="One file for each experiment.")
@click.argument("more_data", nargs=-1, type=click.Path(), metavar="")
@flags_of(ReproduceOptions)
def reproduce_command(out: str, data: tuple[str, ...], more_data: tuple[str, ...], **options: Any) -> None:
    """Redraw the paper's figures, and check its numbers.

    Draws Figures 2, 3 and S1 to S8 of Cheyette, Wu & Piantadosi (2024) and the human means under the model's
    curves. Prints each published value beside ours, and writes report.html. Rows that need the authors' trials
    are computed from --data.
    """
    from ..analyses.paper.run import reproduce
    from ..analyses.paper.with_trials import NOT_CONVERGED

    # The table says so itself.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        table = reproduce(out, data=data + more_data, **options)
    print_table(table.round(4))
    point_to_report(out)
    if (table["agrees"] == NOT_CONVERGED).any():
        sys.exit(3)
