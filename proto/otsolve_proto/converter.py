"""What the codec is built from: a two-way conversion, and errors that know their field's path."""

from collections.abc import Callable
from typing import Any, NamedTuple

from otsolve.runtime.errors import InputError


class Converter(NamedTuple):
    """Between a library value and what a message holds.

    ``write(message, value)`` fills in a message, and ``read(message)`` returns its value. For a
    scalar, each takes one value and returns the other, or is None if there is nothing to change.
    """

    write: Any
    read: Any


class MismatchError(TypeError):
    """A library type and its message disagree, which is a fault in otsolve itself."""


def within(step: str, error: InputError) -> InputError:
    """``error`` as it is seen from one step further out in a message.

    >>> within("erc_set", within("ercs", within("[2]", InputError("not an ERC")))).field
    'erc_set.ercs[2]'
    """
    dot = "." if step and error.field and not error.field.startswith("[") else ""
    return InputError(str(error), f"{step}{dot}{error.field}")


def at(step: str, function: Callable[..., Any], *arguments: object) -> Any:
    """Call ``function`` on the part of a message that lies ``step`` further in."""
    try:
        return function(*arguments)
    except InputError as error:
        raise within(step, error) from None
