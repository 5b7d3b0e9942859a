"""Building blocks for options."""

import re
from collections.abc import Callable
from functools import reduce
from inspect import signature
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import click

from otsolve.runtime.errors import InputError

T = TypeVar("T")
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def stack(*decorators: Decorator) -> Decorator:
    """One decorator that does what these would do if written above a function in this order."""
    return lambda function: reduce(lambda inner, outer: outer(inner), decorators[::-1], function)


def gathered(kind: type[T], options: dict[str, Any]) -> T:
    """A dataclass made of the options that are named like its fields, which are taken out."""
    return kind(**{name: options.pop(name) for name in signature(kind).parameters})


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
"""The type of a file that a command writes, which ``files_to_write`` knows it by."""


def files_to_write(context: click.Context) -> list[Path]:
    """The files that a command will write, checked before any work is done for them."""
    given = (context.params[p.name or ""] for p in context.command.params if p.type is TO_WRITE)
    paths: list[Path] = list(filter(None, given))
    for path in paths:
        if not path.parent.is_dir():
            raise InputError(f"{path}: its folder does not exist (create it first)")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(f"{paths[0]}: two results would go to this file (give each its own)")
    return paths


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
        if not name or re.search(r"=\s*[-+.\d]+\s*,", name):
            self.fail(f'"{value}" is not one NAME=VALUE; repeat the option for more', param, ctx)
        return name.strip(), self._value_type.convert(given, param, ctx)


def weights_option(help: str = "A weight, which overrides the grammar's.") -> Decorator:
    """``--weight NAME=X``, any number of times."""
    kind = Assignment(click.FLOAT)
    return click.option(
        "--weight", "weights", type=kind, multiple=True, metavar="NAME=X", help=help
    )
