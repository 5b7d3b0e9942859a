"""``otsolve stochastic``: grammars that vary. Each module here adds its own subcommands."""

from importlib import import_module
from pkgutil import iter_modules

from otsolve_client.cli.commands.stochastic.group import commands as commands

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
