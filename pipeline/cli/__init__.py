"""The command line. Commands import their work when they run, so that --help answers at once."""

import sys
from importlib import import_module
from typing import Any

import click

from numerosity import __version__
from numerosity.errors import InputError

_HOMES = {
    "check": "reading",
    "fit": "fitting",
    "report": "fitting",
    "compare": "fitting",
    "place": "fitting",
    "models": "modelling",
    "predict": "modelling",
    "precompute": "modelling",
    "simulate": "modelling",
    "calibrate": "studies",
    "design": "studies",
    "clm": "enumeration",
    "mle": "paper",
    "recover": "paper",
    "reproduce": "paper",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_HOMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{_HOMES[cmd_name]}"), cmd_name) if cmd_name in _HOMES else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            from numerosity.messages import say

            say(f"Error: {error}")
            sys.exit(2)
        except KeyboardInterrupt:
            click.echo("\nInterrupted. Earlier results are as they were.", err=True)
            sys.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def main() -> None:
    """Fit models of visual number perception to trials.

    Exit status: 0 done, 2 bad input or usage, 3 not converged.
    """
