"""Building blocks for options."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from inspect import signature
from itertools import permutations
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click

from otsolve.model.errors import InputError

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def stack(*decorators: Decorator) -> Decorator:
    """One decorator that does what these would do if written above a function in this order."""
    return lambda function: reduce(lambda inner, outer: outer(inner), decorators[::-1], function)


def option_of(operation: Callable[..., Any], name: str, *flags: str, **settings: Any) -> Decorator:
    """The option for an operation's parameter, with the library's default and choices."""
    parameter = signature(operation).parameters[name]
    inferred = {"default": parameter.default, "show_default": parameter.default is not False}
    if get_origin(parameter.annotation) is Literal:
        inferred["type"] = click.Choice(get_args(parameter.annotation), case_sensitive=False)
    elif parameter.annotation is bool:
        inferred["is_flag"] = True
    return click.option(*(flags or [f"--{name.replace('_', '-')}"]), name, **inferred | settings)


TO_WRITE = click.Path(dir_okay=False, writable=True, path_type=Path)
"""The type of a file that a command writes, which ``protect_inputs`` knows it by."""


def protect_inputs(context: click.Context) -> None:
    """Refuse to write over a file that the same command line also names for another purpose."""
    named = [
        (parameter, value)
        for parameter in context.command.params
        for given in [context.params.get(parameter.name or "")]
        for value in (given if isinstance(given, tuple) else [given])
        if isinstance(value, str | Path)
    ]
    for (parameter, written), (_, other) in permutations(named, 2):
        with suppress(OSError):  # one of the two is not a file
            if parameter.type is TO_WRITE and Path(written).samefile(other):
                raise InputError(f"{written}: this is an input (choose another name)")


limit_option = click.option("--limit", type=click.IntRange(0), help="Stop after this many.")
workers_option = click.option(
    "--workers", type=click.IntRange(1), help="Processes to use here.  [default: every core]"
)


class Assignment(click.ParamType[tuple[str, Any]]):
    """``NAME=VALUE``, as a pair. The name may itself contain ``=``."""

    name = "assignment"

    def __init__(self, value_type: click.ParamType[Any]) -> None:
        self._value_type = value_type

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Split at the last equals sign."""
        name, _, given = value.rpartition("=")
        if not name:
            self.fail(f'"{value}" is not NAME=VALUE', param, ctx)
        return name.strip(), self._value_type.convert(given, param, ctx)


def weights_option(help: str = "A weight, which overrides the grammar's.") -> Decorator:
    """``--weight NAME=X``, any number of times."""
    kind = Assignment(click.FLOAT)
    return click.option(
        "--weight", "weights", type=kind, multiple=True, metavar="NAME=X", help=help
    )
