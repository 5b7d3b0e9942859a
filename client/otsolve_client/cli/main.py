"""The ``otsolve`` script: finding a command, and how errors become exit statuses."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from otsolve.runtime.errors import OtsolveError, suggestion
from otsolve_client.cli.status import Status, complain

_SECTIONS = {
    "Rankings": ["ranking"],
    "Typologies": ["typology"],
    "Mixtures": ["mixture", "simulate"],
    "Weights and lexicons": ["maxent", "ur"],
    "Files": ["convert", "report"],
}
"""The modules of ``commands``, under their headings in the help."""
_MODULES = [module for section in _SECTIONS.values() for module in section]


def _commands_in(*modules: str) -> dict[str, click.Command]:
    groups = (import_module(f"otsolve_client.cli.commands.{module}").commands for module in modules)
    return {name: command for group in groups for name, command in group.commands.items()}


class _Commands(click.Group):
    """Imports modules only until it finds a command, which keeps a small job quick to start."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_commands_in(*_MODULES))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        for module in [cmd_name] if cmd_name in _MODULES else _MODULES:
            if command := _commands_in(module).get(cmd_name):
                return command
        nearest = suggestion(cmd_name, self.list_commands(ctx))
        raise click.UsageError(f'there is no command "{cmd_name}"{nearest}')

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, modules in _SECTIONS.items():
            commands = _commands_in(*modules).items()
            with formatter.section(title):
                formatter.write_dl([(name, each.get_short_help_str(66)) for name, each in commands])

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
