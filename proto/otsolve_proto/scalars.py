"""Converters for values that travel as one number, string or enum value."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any, Literal, get_args, get_origin

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor

from otsolve.model.erc import Erc
from otsolve.model.results.outcome import BigInt
from otsolve.render.digits import to_decimal
from otsolve.runtime.errors import InputError, require_choice
from otsolve_proto.converter import Converter, MismatchError

_PLAIN = {
    FieldDescriptor.TYPE_BOOL: bool,
    FieldDescriptor.TYPE_BYTES: bytes,
    FieldDescriptor.TYPE_DOUBLE: float,
    FieldDescriptor.TYPE_INT32: int,
    FieldDescriptor.TYPE_INT64: int,
    FieldDescriptor.TYPE_SINT32: int,
    FieldDescriptor.TYPE_SINT64: int,
    FieldDescriptor.TYPE_STRING: str,
    FieldDescriptor.TYPE_UINT32: int,
    FieldDescriptor.TYPE_UINT64: int,
}


def scalar(kind: Any, field: FieldDescriptor) -> Converter:
    """The converter between ``kind`` and one value of a field that is not a message."""
    plain = _PLAIN.get(field.type)
    if kind is plain:
        return Converter(None, None)
    if kind is Erc and plain is str:
        return Converter(str, partial(_without_field, Erc.parse))
    if kind == BigInt and plain is str:
        # By way of Decimal, since int and str refuse a numeral of more than 4,300 digits.
        return Converter(lambda number: str(to_decimal(number)), lambda text: int(Decimal(text)))
    if get_origin(kind) is Literal and field.enum_type:
        return _choice(kind, field.enum_type, field.name)
    raise MismatchError(f"{field.full_name} cannot hold {kind}")


def _choice(kind: Any, enum: EnumDescriptor, name: str) -> Converter:
    """``"cp-sat"`` is ``ENGINE_CP_SAT``, if the zero value is ``ENGINE_UNSPECIFIED``."""
    zero, *values = enum.values
    prefix = zero.name.removesuffix("UNSPECIFIED")
    spelled = {prefix + re.sub(r"\W", "_", choice).upper(): choice for choice in get_args(kind)}
    if spelled.keys() != {value.name for value in values}:
        raise MismatchError(f"{enum.full_name} must have the values {', '.join(spelled)}")
    choices = {value.number: spelled[value.name] for value in values}
    numbers = {choice: number for number, choice in choices.items()}

    def write(choice: str) -> int:
        _without_field(require_choice, choice, kind, name)
        return numbers[choice]

    def read(number: int) -> Any:
        if number not in choices:
            raise InputError(f"{name} must be one of {', '.join(spelled)}, not {number}")
        return choices[number]

    return Converter(write, read)


def _without_field(function: Callable[..., Any], *arguments: object) -> Any:
    """Call a library check on a scalar, whose path is whole without the field that it blames."""
    try:
        return function(*arguments)
    except InputError as error:
        raise InputError(str(error)) from None
