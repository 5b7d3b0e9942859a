"""The ``otsolve`` script: its table of commands, and how errors become exit statuses."""

import io
import os
import sys
from pkgutil import resolve_name
from typing import Any

import click

from otsolve.runtime.errors import OtsolveError, suggestion
from otsolve_client.cli.status import Status, complain

_SECTIONS = {
    "Rankings": {
        "check": "ranking:check",
        "rank": "ranking:rank",
        "basis": "ranking:basis",
        "dominations": "ranking:dominations",
        "rankings": "ranking:rankings",
        "count": "ranking:count",
        "sample": "ranking:sample",
        "compare": "ranking:compare",
        "repair": "ranking:repair",
        "predict": "ranking:predict",
    },
    "Typologies": {
        "evaluate": "typology:evaluate",
        "contenders": "typology:contenders",
        "typology": "typology:typology",
        "t-order": "typology:t_order",
        "hg": "typology:hg",
    },
    "Mixtures": {
        "mixture": "mixture:mixture",
        "fewest": "mixture:fewest",
        "graph": "mixture:graph",
        "simulate": "simulate:simulate",
        "syllables": "simulate:syllables",
    },
    "Weights and lexicons": {"maxent": "maxent:maxent", "ur": "ur:ur"},
    "Files": {"convert": "convert:convert", "report": "report:report"},
}
_COMMANDS = {name: where for section in _SECTIONS.values() for name, where in section.items()}


class _Commands(click.Group):
    """Imports a command only when it is called, which keeps a small job quick to start."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            ctx.fail(f'there is no command "{cmd_name}"{suggestion(cmd_name, _COMMANDS)}')
        command: click.Command = resolve_name(f"otsolve_client.cli.commands.{_COMMANDS[cmd_name]}")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name, self.get_command(ctx, name).get_short_help_str(66)) for name in names]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.exceptions.NoArgsIsHelpError:
            raise
        except BrokenPipeError:  # the reader, such as head, has all that it wants
            os._exit(Status.ANSWERED)
        except (OtsolveError, click.UsageError, MemoryError, OSError) as error:
            ctx.exit(complain(error))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="otsolve")
def cli() -> None:
    """Grammar inference for Optimality Theory, Harmonic Grammar and MaxEnt.

    Exit status: 0 answered, 1 inconsistent data, 2 bad input, 3 stopped at a limit, 4 the server
    is unreachable or failed.
    """


def main() -> None:
    """Run the command line. Output is UTF-8 wherever it goes, since labels are IPA."""
    # Starting BLAS threads costs a small job more than they save a large one.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # After Ctrl-C, the process that tidies up behind a pool would warn of having to.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    cli()
