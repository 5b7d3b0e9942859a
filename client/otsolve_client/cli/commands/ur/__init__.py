"""``otsolve ur``. Each module here declares some of its commands, in a group ``commands``."""

from importlib import import_module
from pkgutil import iter_modules

from otsolve_client.cli.options import Commands

commands = Commands()


@commands.group()
def ur() -> None:
    """Learn underlying representations, and the grammar that pronounces them."""


for module in iter_modules(__path__):
    ur.commands.update(import_module(f"{__name__}.{module.name}").commands.commands)
