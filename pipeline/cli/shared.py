"""Options that several commands take."""

import io
from collections.abc import Callable
from typing import Any

import click

import numerosity


def _together(*options: Any) -> Callable[[Any], Any]:
    def add(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def _flag(name: str, help: str) -> Any:
    """A flag that is None when absent, so that a settings file's value stands."""
    return click.option(name, is_flag=True, default=None, help=help)


out_option = click.option("--out", required=True, type=click.Path(), metavar="DIR", help="The folder for the results.")
seed_option = click.option("--seed", type=int, help="The same seed gives the same results.  [default: 1]")
observer_option = click.option(
    "--observer",
    multiple=True,
    metavar="FILE.py",
    expose_value=False,
    callback=lambda context, option, files: [numerosity.register(file) for file in files],
    help="A file with your own observer.",
)
scene_options = _together(
    click.option("--cells", type=int, help="Cells in the grid, up to 400.  [default: 49]"),
    click.option("--loss", type=click.Choice(["proportion", "absolute"]), help="[default: proportion]"),
    click.option("--prior-exponent", type=float, help="A count c has prior c^-exponent.  [default: 2]"),
)
observer_options = _together(
    scene_options,
    click.option("--guess", type=click.Choice(["prior", "uniform"]), help="Guessed estimates.  [default: prior]"),
    click.option("--fix", multiple=True, metavar="NAME=VALUE", help="Hold a parameter: alpha=0.5, bias=0."),
    click.option("--responses", metavar="1-9", help="The answers that were possible: 1-9, or 10,20,30."),
    _flag("--known-standard", "In discrimination, numerosity_2 is known exactly."),
)
model_options = _together(
    click.option("--model", help="A name from `numerosity models`, or your own FILE.py.  [default: scene]"),
    observer_options,
    _flag("--guess-by-duration", "Let the rate of guessing depend on exposure."),
    click.option("--effect", multiple=True, metavar="FORMULA", help="Predict a parameter: 'a ~ load + group + age'."),
    click.option("--prior", multiple=True, metavar="NAME=PRIOR", help="Change a prior: 'mu_a=Normal(30, 10)'."),
    click.option("--settings", type=click.Path(), metavar="FILE.toml", help="Read options from a file; others win."),
)
sampler_options = _together(
    click.option("--sampler", type=click.Choice(["blocked", "nuts", "metropolis"]), help="[default: blocked]"),
    click.option("--budget", type=int, help="The most steps that a chain may take.  [default: 300000 for blocked]"),
)
experiment_argument = click.argument(
    "experiment",
    metavar="EXPERIMENT",
    type=click.Choice(["exp1", "exp2", "exp3", "estimation", "localization", "discrimination"]),
)
design_options = _together(
    click.option("--numerosities", metavar="1-15", help="The numerosities shown.  [default: 1-15]"),
    click.option("--durations-ms", metavar="50,150", help="The exposures.  [default: 50,150,450]"),
    click.option("--standard", type=int, help="In discrimination, the other display.  [default: 8]"),
    click.option("--standard-ms", type=float, help="Its exposure, if it has its own."),
    click.option("--within", multiple=True, metavar="NAME=A,B", help="A condition that everyone does."),
    click.option("--between", multiple=True, metavar="NAME=A,B", help="Groups of participants."),
    click.option("--truth", multiple=True, metavar="NAME=VALUE", help="A true group value: mu_a=30, beta_a=-4."),
)
size_options = _together(
    click.option("--participants", type=int, help="How many people take part."),
    click.option("--repeats", type=int, help="Trials of each stimulus for each person."),
)
study_options = _together(
    seed_option,
    click.option("--workers", type=int, help="Local processes.  [default: one a core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
)


def print_table(table: Any, *, simulated: bool = False) -> None:
    from numerosity.outputs import write_csv

    text = io.StringIO()
    write_csv(table, text, simulated=simulated)
    # As bytes, so that the file is UTF-8 whatever the terminal's encoding.
    click.echo(text.getvalue().encode(), nl=False)
