"""The ``otsolve`` script: finding a command, and how errors become exit statuses."""

import errno
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from otsolve.runtime.errors import OtsolveError, suggestion
from otsolve_client.cli.status import Status, complain, say
from otsolve_client.cli.watchdog import job_left_running

_SECTIONS = {
    "Rankings": ["ranking"],
    "Typologies": ["evaluate", "typology", "audit"],
    "Mixtures": ["mixture", "simulate"],
    "Weights and lexicons": ["maxent", "ur"],
    "Variation": ["stochastic"],
    "Files": ["constraints", "convert", "report", "examples"],
}
"""The modules of ``commands``, under their headings in the help."""
_MODULES = [module for section in _SECTIONS.values() for module in section]
_CLOSED_PIPE = errno.EINVAL if sys.platform == "win32" else errno.EPIPE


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
        except KeyboardInterrupt:
            say("interrupted")
            ctx.exit(Status.INTERRUPTED)
        except (OtsolveError, click.UsageError, MemoryError, OSError) as error:
            if isinstance(error, OSError) and error.errno == _CLOSED_PIPE:
                os._exit(Status.ANSWERED)  # the reader, such as head, has all that it wants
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
    try:
        cli(windows_expand_args=False)  # "*Coda" is a constraint, and no pattern of file names
    except SystemExit as end:
        if job_left_running():  # an orderly exit would wait for the solver
            os._exit(int(end.code or 0))
        raise
