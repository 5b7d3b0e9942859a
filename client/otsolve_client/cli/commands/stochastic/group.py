"""The ``stochastic`` command, to which the modules beside this one add their subcommands."""

from otsolve_client.cli.options import Commands

commands = Commands()


@commands.group()
def stochastic() -> None:
    """Fit, use and compare Stochastic OT and Noisy HG grammars."""
